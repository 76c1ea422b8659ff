//! Writes PowerPoint 97 files.

use super::{longs, record, shape_properties, shorts, stored_picture, wide};
use crate::support::Parts;

pub const TITLE: u32 = 0;
pub const BODY: u32 = 1;
pub const NOTES: u32 = 2;
pub const OTHER: u32 = 4;
const MASTER: u32 = 0x8000_0000;

pub fn string(instance: u16, text: &str) -> Vec<u8> {
    record(4026, instance, &[wide(text)])
}

pub fn text(kind: u32, text: &str) -> Vec<u8> {
    [record(3999, 0, &[longs(&[kind])]), record(4000, 0, &[wide(text)])].concat()
}

/// What a later version of PowerPoint added.
pub fn extension(name: &str, records: &[Vec<u8>]) -> Vec<u8> {
    record(5000, 0, &[record(5002, 0, &[string(0, name), record(5003, 0, records)])])
}

/// A shape that stands so far down the slide.
pub fn shape(top: i16, records: &[Vec<u8>]) -> Vec<u8> {
    let place = record(0xf010, 0, &[shorts(&[top, 100, 3000, top + 400].map(|edge| edge as u16))]);
    record(0xf004, 0, &[place, records.concat()])
}

pub fn text_box(records: &[Vec<u8>]) -> Vec<u8> {
    record(0xf00d, 0, records)
}

pub fn label(top: i16, kind: u32, own: &str) -> Vec<u8> {
    shape(top, &[text_box(&[text(kind, own)])])
}

/// Each cell has its left, top, right and bottom edge.
pub fn table(cells: &[(&str, [u32; 4])]) -> Vec<u8> {
    let cell = |(own, edges): &(&str, [u32; 4])| {
        let place = record(0xf00f, 0, &[longs(&edges.map(|edge| edge * 100))]);
        record(0xf004, 0, &[place, text_box(&[text(OTHER, own)])])
    };
    let group = shape(900, &[shape_properties(&[(0x39f, 1)], "")]);
    record(0xf003, 0, &[group, cells.iter().flat_map(cell).collect()])
}

pub fn drawing(shapes: &[Vec<u8>]) -> Vec<u8> {
    let group = record(0xf003, 0, &[record(0xf004, 0, &[]), shapes.concat()]);
    record(1036, 0, &[record(0xf002, 0, &[group])])
}

/// A slide whose notes have this id.
pub fn slide(notes: u32, records: &[Vec<u8>]) -> Vec<u8> {
    record(1006, 0, &[record(1007, 0, &[longs(&[0, 0, 0, MASTER, notes])]), records.concat()])
}

#[derive(Default)]
pub struct File {
    /// The pages and objects, numbered from 3. That is also the id of each.
    pub stored: Vec<Vec<u8>>,
    /// The numbers of the slides, each with the texts that the outline has.
    pub slides: Vec<(u32, Vec<u8>)>,
    pub notes: Vec<u32>,
    /// More records for the presentation itself.
    pub shared: Vec<Vec<u8>>,
    /// What a quick save replaced: the number, and the new record.
    pub edits: Vec<(u32, Vec<u8>)>,
}

impl File {
    pub fn of(shapes: &[Vec<u8>]) -> Self {
        Self {
            stored: vec![slide(0, &[drawing(shapes)])],
            slides: vec![(3, Vec::new())],
            ..Self::default()
        }
    }

    fn document(&self) -> Vec<u8> {
        let listed = |number, id| record(1011, 0, &[longs(&[number, 0, 0, id, 0])]);
        let slides =
            self.slides.iter().map(|(own, texts)| [listed(*own, *own), texts.clone()].concat());
        let fonts = [record(4023, 0, &[wide("Arial")]), record(4023, 1, &[wide("Symbol")])];
        let all = [
            record(1001, 1, &[longs(&[5760, 4320])]),
            record(1010, 0, &[record(2005, 0, &fonts)]),
            record(1035, 0, &[record(0xf000, 0, &[record(0xf001, 1, &[stored_picture()])])]),
            record(4080, 1, &[listed(2, MASTER)]),
            record(4080, 0, &Vec::from_iter(slides)),
            record(4080, 2, &Vec::from_iter(self.notes.iter().map(|&own| listed(own, own)))),
            self.shared.concat(),
        ];
        record(1000, 0, &all)
    }

    pub fn streams(&self) -> Parts {
        let bulleted = record(4003, BODY as u16, &[shorts(&[2, 1, 0, 1]), longs(&[0, 0, 0])]);
        let first =
            [self.document(), record(1016, 0, &[bulleted])].into_iter().chain(self.stored.clone());
        let (mut stream, mut latest) = (Vec::new(), 0);
        for saved in [(1..).zip(first).collect(), self.edits.clone()] {
            let mut directory = Vec::new();
            for (number, own) in saved {
                directory.extend([1 << 20 | number, stream.len() as u32]);
                stream.extend(own);
            }
            let at = stream.len() as u32;
            stream.extend(record(6002, 0, &[longs(&directory)]));
            let edit = record(4085, 0, &[longs(&[0, 0, latest, at, 1, 0, 0])]);
            latest = stream.len() as u32;
            stream.extend(edit);
        }
        let user = record(4086, 0, &[longs(&[20, 0xe391_c05f, latest])]);
        vec![("PowerPoint Document".into(), stream), ("Current User".into(), user)]
    }
}
