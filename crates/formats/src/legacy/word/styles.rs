//! A Word file's styles and fonts.

use super::{
    file::{File, Table},
    formatting::{Formatting, character_style},
    paragraphs::Properties,
    text::Applied,
};
use crate::{
    ole::bytes::{Bytes, Fields, utf16},
    runs::Font,
};

/// Bounds the work for each run in a character style. Real ones have a few dozen bytes.
const LONGEST_LIST_BYTES: usize = 256;
const MOST_ANCESTORS: usize = 12;

/// What a paragraph style is for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Text,
    Title,
    Heading(u8),
    /// A line of the table of contents, which only repeats a heading.
    Contents,
    Caption,
    List,
    Code,
}

#[derive(Clone, Copy, Default)]
pub struct ParagraphStyle<'a> {
    pub role: Role,
    pub properties: Properties<'a>,
    pub formatting: Formatting,
}

#[derive(Default)]
struct Stated<'a> {
    role: Role,
    base: usize,
    paragraph: &'a [u8],
    characters: &'a [u8],
}

pub struct Styles<'a> {
    stated: Vec<Stated<'a>>,
    resolved: Vec<ParagraphStyle<'a>>,
    pub fonts: Vec<Font>,
}

/// Built-in styles have the same number in every language.
fn role(built_in: u16, name: &str) -> Role {
    match built_in {
        1..=9 => Role::Heading(built_in as u8),
        19..=27 => Role::Contents,
        34 => Role::Caption,
        48 | 49 | 54..=61 => Role::List,
        62 => Role::Title,
        _ if name == "caption" || name == "table caption" => Role::Caption,
        _ if name.ends_with("code") || name.contains("preformatted") => Role::Code,
        _ => Role::Text,
    }
}

fn stated(style: &[u8], header_size: usize) -> Stated<'_> {
    let mut fields = Fields(style.after(header_size));
    let name = utf16(fields.counted(2)).to_lowercase();
    fields.u16();
    let mut next_list = || {
        let list = fields.counted(1);
        fields.take(list.len() % 2);
        list
    };
    let (paragraph, characters) = match style.u16_at(2) & 15 {
        1 => (next_list().after(2), next_list()),
        2 => (&[][..], next_list().part(0, LONGEST_LIST_BYTES)),
        _ => return Stated { base: usize::MAX, ..Stated::default() },
    };
    let base = usize::from(style.u16_at(2) >> 4);
    Stated { role: role(style.u16_at(0) & 0xfff, &name), base, paragraph, characters }
}

impl<'a> Styles<'a> {
    pub fn new(file: &'a File) -> Self {
        let mut fields = Fields(file.table(Table::Styles));
        let header = fields.counted(1);
        let count = header.u16_at(0).min(0xfff);
        let stated = (0..count).map(|_| stated(fields.counted(1), header.u16_at(2).into()));
        let mut styles =
            Self { stated: stated.collect(), resolved: Vec::new(), fonts: fonts(file) };
        let resolve = |number| {
            styles.lineage(number).fold(ParagraphStyle::default(), |base, own| ParagraphStyle {
                role: own.role,
                properties: base.properties.with(own.paragraph),
                formatting: base.formatting.with(own.characters, base.formatting),
            })
        };
        styles.resolved = (0..count).map(resolve).collect();
        styles
    }

    /// The styles that one is based on, and last itself. A damaged file may have them in a circle.
    fn lineage(&self, number: u16) -> impl Iterator<Item = &Stated<'a>> {
        let own = self.stated.get(usize::from(number));
        let upward = std::iter::successors(own, |style| self.stated.get(style.base));
        Vec::from_iter(upward.take(MOST_ANCESTORS)).into_iter().rev()
    }

    pub fn paragraph(&self, number: u16) -> ParagraphStyle<'a> {
        self.resolved.get(usize::from(number)).copied().unwrap_or_default()
    }

    /// The formatting of a run in a paragraph that has `below`.
    pub fn formatting(&self, run: &Applied, below: Formatting) -> Formatting {
        let style = character_style(run.changes).or_else(|| character_style(run.filed));
        let styles = style.into_iter().flat_map(|number| self.lineage(number));
        let styled = styles.fold(below, |base, own| base.with(own.characters, base));
        styled.with(run.filed, styled).with(run.changes, styled)
    }
}

fn fonts(file: &File) -> Vec<Font> {
    let mut fields = Fields(file.table(Table::Fonts));
    let count = fields.take(4).u16_at(0);
    let font = |_| {
        let length = fields.u8().into();
        Font::named(&utf16(fields.take(length).after(39)))
    };
    (0..count).map(font).collect()
}
