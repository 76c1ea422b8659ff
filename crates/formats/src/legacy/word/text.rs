//! The characters of a Word file, and the modifiers that apply to each.
//!
//! The text is stored in pieces, in any order, and beside text that was edited away. Modifiers are
//! filed by where the bytes are stored, not by their position in the text.

use super::{
    file::{File, Story, Table, ranges},
    modifiers::abbreviated,
};
use crate::{
    errors::damaged,
    ole::bytes::{Bytes, Fields, units},
};
use citelet_document::Result;
use std::ops::Range;

pub const FIELD_START: u16 = 0x13;
pub const FIELD_RESULT: u16 = 0x14;
pub const FIELD_END: u16 = 0x15;
const PAGE_BYTES: usize = 512;
/// What a quick save adds to a piece. The longest that Word needs defines a row of 63 cells.
const LONGEST_CHANGE_BYTES: usize = 2048;

struct Piece<'a> {
    range: Range<usize>,
    offset: usize,
    /// The bytes of one character.
    width: usize,
    changes: &'a [u8],
    short_change: Option<[u8; 3]>,
}

/// A range of stored bytes, and its modifiers.
type Filed<'a> = (Range<usize>, &'a [u8]);

pub struct Text<'a> {
    pub units: Vec<u16>,
    pieces: Vec<Piece<'a>>,
    characters: Vec<Filed<'a>>,
    paragraphs: Vec<Filed<'a>>,
}

/// What applies at a position.
pub struct Applied<'a> {
    /// The position at which it ends.
    pub end: usize,
    pub filed: &'a [u8],
    /// Those of a quick save, which come on top.
    pub changes: &'a [u8],
}

/// The lists of modifiers that pieces refer to, and the table of pieces.
pub fn piece_table(table: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let (mut fields, mut changes) = (Fields(table), Vec::new());
    while fields.u8() == 1 {
        changes.push(fields.counted(1).part(0, LONGEST_CHANGE_BYTES));
    }
    (changes, fields.sized())
}

impl<'a> Text<'a> {
    pub fn new(file: &'a File) -> Result<Self> {
        const NARROW: usize = 1 << 30;
        let (changes, table) = piece_table(file.table(Table::Pieces));
        let (mut text, mut pieces) = (Vec::new(), Vec::new());
        for (range, entry) in ranges(table, 8) {
            let (place, change) = (entry.size_at(2), entry.u16_at(6));
            let (offset, width) =
                if place & NARROW == 0 { (place, 2) } else { (place % NARROW / 2, 1) };
            let bytes = file.main.part(offset, range.len().saturating_mul(width));
            if range.start != text.len() || range.end > file.main.len() {
                return Err(damaged("its text is out of order"));
            }
            match width {
                1 => text.extend(
                    encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16(),
                ),
                _ => text.extend(units(bytes)),
            }
            let is_listed = change & 1 == 1;
            let changes = changes.get(usize::from(change >> 1)).filter(|_| is_listed);
            let short_change = abbreviated(change).filter(|_| !is_listed);
            let (range, changes) = (range.start..text.len(), changes.copied().unwrap_or_default());
            pieces.push(Piece { range, offset, width, changes, short_change });
        }
        if text.is_empty() || text.len() < file.story(Story::Body).end {
            return Err(damaged("its text is missing or cut short"));
        }
        drop_unmatched_fields(&mut text);
        let characters =
            filed(file, Table::CharacterPages, 1, |list| list.part(1, list.u8_at(0).into()));
        let paragraphs = filed(file, Table::ParagraphPages, 13, |list| match list.u8_at(0) {
            0 => list.part(2, 2 * usize::from(list.u8_at(1))),
            words => list.part(1, 2 * usize::from(words) - 1),
        });
        Ok(Self { units: text, pieces, characters, paragraphs })
    }

    pub fn character_modifiers(&self, position: usize) -> Applied<'_> {
        self.applied(&self.characters, position)
    }

    /// `filed` starts with the number of the style. `position` is that of the paragraph's mark.
    pub fn paragraph_modifiers(&self, position: usize) -> Applied<'_> {
        self.applied(&self.paragraphs, position)
    }

    fn applied<'b>(&'b self, all: &'b [Filed], position: usize) -> Applied<'b> {
        let index = self.pieces.partition_point(|piece| piece.range.end <= position);
        let Some(piece) = self.pieces.get(index) else {
            return Applied { end: usize::MAX, filed: &[], changes: &[] };
        };
        let offset = piece.offset + (position - piece.range.start) * piece.width;
        let (end, filed) = match all.get(all.partition_point(|(range, _)| range.end <= offset)) {
            Some((range, filed)) if range.start <= offset => (range.end, *filed),
            Some((next, _)) => (next.start, &[][..]),
            None => (usize::MAX, &[][..]),
        };
        let length = end.saturating_sub(offset).div_ceil(piece.width).max(1);
        let changes = piece.short_change.as_ref().map_or(piece.changes, |short| short);
        Applied { end: position.saturating_add(length).min(piece.range.end), filed, changes }
    }
}

/// Reads the pages that a table lists. Each has ranges, and for each an offset to its modifiers.
fn filed<'a>(
    file: &'a File,
    table: Table,
    entry_size: usize,
    list_at: fn(&[u8]) -> &[u8],
) -> Vec<Filed<'a>> {
    let numbers = ranges(file.table(table), 4).take(file.main.len() / PAGE_BYTES);
    let pages = numbers.map(|(_, number)| {
        file.main.part((number.size_at(0) & 0x3f_ffff) * PAGE_BYTES, PAGE_BYTES)
    });
    let on_page = |page: &'a [u8]| {
        let length = 4 + usize::from(page.u8_at(PAGE_BYTES - 1)) * (4 + entry_size);
        ranges(page.part(0, length), entry_size).map(move |(range, entry)| match entry.u8_at(0) {
            0 => (range, &[][..]),
            words => (range, list_at(page.after(2 * usize::from(words)))),
        })
    };
    pages.flat_map(on_page).collect()
}

/// A field that never ends would take all the text after it for its instruction.
pub fn drop_unmatched_fields(text: &mut [u16]) {
    let mut open = Vec::new();
    for (position, &unit) in text.iter().enumerate() {
        match unit {
            FIELD_START => open.push(position),
            FIELD_END => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().for_each(|position| text[position] = 0);
}
