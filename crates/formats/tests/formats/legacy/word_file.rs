//! Writes Word 97 files.

use super::{longs, shorts, wide};
use crate::support::Parts;

pub const BOLD: &[u8] = &[0x35, 0x08, 1];
pub const STRUCK: &[u8] = &[0x37, 0x08, 1];
pub const HIDDEN: &[u8] = &[0x3c, 0x08, 1];
pub const DELETED: &[u8] = &[0x00, 0x08, 1];
pub const RAISED: &[u8] = &[0x48, 0x2a, 1];
pub const LOWERED: &[u8] = &[0x48, 0x2a, 2];
pub const WHITE: &[u8] = &[0x42, 0x2a, 8];
pub const IN_SYMBOL: &[u8] = &[0x4f, 0x4a, 1, 0];
/// The numbers of the styles that each file has.
pub const HEADING: u16 = 1;
pub const CONTENTS: u16 = 2;
pub const ANSWER: u16 = 3;
pub const CAPTION: u16 = 4;
pub const HIDDEN_CHARACTERS: u16 = 5;
const TEXT_START: usize = 1024;

/// Runs with their modifiers, of which the last is the mark; and the style and modifiers of the whole.
#[derive(Clone)]
pub struct Paragraph(pub Vec<(String, Vec<u8>)>, pub Vec<u8>);

pub fn runs(all: &[(&str, &[u8])]) -> Paragraph {
    let all = all.iter().copied().chain([("\r", &[][..])]);
    Paragraph(all.map(|(text, list)| (text.into(), list.into())).collect(), vec![0, 0])
}

pub fn plain(text: &str) -> Paragraph {
    runs(&[(text, &[])])
}

/// Says where the data of a picture or a form field is, or which object this is.
pub fn located(at: usize) -> Vec<u8> {
    [vec![0x03, 0x6a], longs(&[at as u32])].concat()
}

impl Paragraph {
    pub fn styled(mut self, style: u16) -> Self {
        self.1[0] = style as u8;
        self
    }

    pub fn with(mut self, modifiers: &[u8]) -> Self {
        self.1.extend(modifiers);
        self
    }

    pub fn marked(mut self, mark: &str, modifiers: &[u8]) -> Self {
        *self.0.last_mut().unwrap() = (mark.into(), modifiers.into());
        self
    }

    pub fn listed(self, list: u8, level: u8) -> Self {
        self.with(&[0x0b, 0x46, list, 0, 0x0a, 0x26, level])
    }

    pub fn in_table(self, depth: u8) -> Self {
        self.with(&[0x16, 0x24, 1, 0x49, 0x66, depth, 0, 0, 0])
    }

    pub fn ending_cell(self, depth: u8) -> Self {
        let own = self.in_table(depth);
        if depth == 1 { own.marked("\x07", &[]) } else { own.with(&[0x4b, 0x24, 1]) }
    }
}

/// The end of a row whose cells have these right edges and flags.
pub fn row_end(depth: u8, cells: &[(u16, u16)]) -> Paragraph {
    let edges = cells.iter().flat_map(|cell| shorts(&[cell.0]));
    let flags = cells.iter().flat_map(|cell| [shorts(&[cell.1]), vec![0; 18]].concat());
    let layout = Vec::from_iter([cells.len() as u8, 0, 0].into_iter().chain(edges).chain(flags));
    let end = runs(&[]).ending_cell(depth).with(&[if depth == 1 { 0x17 } else { 0x4c }, 0x24, 1]);
    end.with(&[shorts(&[0xd608, layout.len() as u16 + 1]), layout].concat())
}

/// Each cell has its text, its right edge and its flags.
pub fn row(depth: u8, cells: &[(&str, u16, u16)]) -> Vec<Paragraph> {
    let end = row_end(depth, &Vec::from_iter(cells.iter().map(|cell| (cell.1, cell.2))));
    cells.iter().map(|cell| plain(cell.0).ending_cell(depth)).chain([end]).collect()
}

#[derive(Default)]
pub struct File {
    /// Body, footnotes, margins, nothing, comments, endnotes and text boxes.
    pub stories: [Vec<Paragraph>; 7],
    /// By their number in the header.
    pub tables: Vec<(usize, Vec<u8>)>,
    pub data: Vec<u8>,
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&shorts(&[bytes.len() as u16]), bytes, &vec![0; bytes.len() % 2]].concat()
}

fn styles() -> Vec<u8> {
    let style = |built_in, is_of_paragraphs: bool, characters: &[u8]| {
        let kind = if is_of_paragraphs { 0xfff1 } else { 0xfff2 };
        let paragraph = if is_of_paragraphs { counted(&[0, 0]) } else { Vec::new() };
        counted(
            &[shorts(&[built_in, kind, 0, 0, 0, 1, 65, 0]), paragraph, counted(characters)]
                .concat(),
        )
    };
    let all = [(0, true, &[][..]), (1, true, BOLD), (19, true, &[]), (4094, true, HIDDEN)];
    let all = all.into_iter().chain([(34, true, BOLD), (4094, false, HIDDEN)]);
    [counted(&shorts(&[6, 10])), all.flat_map(|own| style(own.0, own.1, own.2)).collect()].concat()
}

fn fonts() -> Vec<u8> {
    let font = |name| [vec![39 + wide(name).len() as u8], vec![0; 39], wide(name)].concat();
    [shorts(&[2, 0]), font("Arial"), font("Symbol")].concat()
}

/// Files each list of modifiers on a page of its own, and returns the table of those.
fn filed(main: &mut Vec<u8>, lists: Vec<(u32, u32, Vec<u8>)>) -> Vec<u8> {
    let (mut starts, mut pages) = (Vec::new(), Vec::new());
    for (start, end, list) in lists {
        main.resize(main.len().next_multiple_of(512), 0);
        starts.push(start);
        pages.push(main.len() as u32 / 512);
        let mut page = [longs(&[start, end]), vec![12], vec![0; 15], list].concat();
        page.resize(511, 0);
        main.extend(page.into_iter().chain([1]));
    }
    longs(&[starts, vec![u32::MAX], pages].concat())
}

impl File {
    pub fn of(body: &[Paragraph]) -> Self {
        let mut file = Self::default();
        file.stories[0] = body.into();
        file
    }

    /// Where in the body a character first stands.
    pub fn position(&self, wanted: char) -> u32 {
        let text = self.stories[0].iter().flat_map(|own| &own.0).flat_map(|run| run.0.chars());
        text.take_while(|&own| own != wanted).count() as u32
    }

    pub fn streams(&self) -> Parts {
        let (mut main, mut lengths) = (vec![0; TEXT_START], Vec::new());
        let (mut characters, mut paragraphs) = (Vec::new(), Vec::new());
        for story in &self.stories {
            let story_start = main.len();
            for Paragraph(runs, own) in story {
                let paragraph_start = main.len() as u32;
                for (text, list) in runs {
                    let start = main.len() as u32;
                    main.extend(wide(text));
                    let list =
                        (!list.is_empty()).then(|| [&[list.len() as u8], &list[..]].concat());
                    characters.extend(list.map(|list| (start, main.len() as u32, list)));
                }
                let list = [&[0, own.len().div_ceil(2) as u8], &own[..]].concat();
                paragraphs.push((paragraph_start, main.len() as u32, list));
            }
            lengths.push((main.len() - story_start) as u32 / 2);
        }
        let piece = [
            longs(&[0, lengths.iter().sum()]),
            vec![0; 2],
            longs(&[TEXT_START as u32]),
            vec![0; 2],
        ];
        let own = [
            (1, styles()),
            (12, filed(&mut main, characters)),
            (13, filed(&mut main, paragraphs)),
            (15, fonts()),
            (33, [vec![2], longs(&[16]), piece.concat()].concat()),
        ];
        let mut put =
            |at: usize, bytes: Vec<u8>| main[at..at + bytes.len()].copy_from_slice(&bytes);
        put(0, shorts(&[0xa5ec, 0xc1, 0, 0, 0, 0x200]));
        [(32, 14), (62, 22), (152, 93)]
            .into_iter()
            .for_each(|(at, count)| put(at, shorts(&[count])));
        put(76, longs(&lengths));
        let mut tables = Vec::new();
        for (number, table) in own.iter().chain(&self.tables) {
            put(154 + 8 * number, longs(&[tables.len() as u32, table.len() as u32]));
            tables.extend(table);
        }
        vec![
            ("WordDocument".into(), main),
            ("1Table".into(), tables),
            ("Data".into(), self.data.clone()),
        ]
    }
}
