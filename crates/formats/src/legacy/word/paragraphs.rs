//! The properties of a paragraph. Those of a table's row are on an empty paragraph at its end.

use super::modifiers::{CELLS, is_shaded, modifiers};
use crate::ole::bytes::Bytes;

#[derive(Clone, Copy, Default)]
pub struct Properties<'a> {
    /// From 0 for the top. Body text has 9.
    pub outline_level: Option<u8>,
    /// The number of its list, from 1.
    pub list: u16,
    pub list_level: u8,
    pub is_shaded: bool,
    is_in_table: bool,
    depth: i32,
    pub ends_inner_cell: bool,
    pub ends_row: bool,
    pub is_header_row: bool,
    /// The edges and merges of a row's cells.
    pub cells: &'a [u8],
}

impl<'a> Properties<'a> {
    pub fn with(mut self, list: &'a [u8]) -> Self {
        for (code, value) in modifiers(list) {
            let is_on = value.u8_at(0) != 0;
            match code {
                0x2640 => self.outline_level = Some(value.u8_at(0)),
                // The negative of a list's number only says that the indent is the paragraph's own.
                0x460b => self.list = value.i16_at(0).unsigned_abs(),
                0x260a => self.list_level = value.u8_at(0),
                0x442d | 0xc64d => self.is_shaded = is_shaded(value),
                0x2416 => self.is_in_table = is_on,
                0x6649 => self.depth = value.u32_at(0) as i32,
                0x664a => self.depth = self.depth.saturating_add(value.u32_at(0) as i32),
                0x244b => self.ends_inner_cell = is_on,
                0x2417 | 0x244c => self.ends_row |= is_on,
                0x3404 => self.is_header_row = is_on,
                CELLS => self.cells = value,
                _ => {}
            }
        }
        self
    }

    /// In how many tables it lies.
    pub fn depth(&self) -> usize {
        self.depth.max(self.is_in_table.into()) as usize
    }
}

/// Where in the data stream the modifiers are, if they were too long for their page.
pub fn moved_to(list: &[u8]) -> Option<usize> {
    let (code, value) = modifiers(list).next()?;
    matches!(code, 0x6645 | 0x6646).then(|| value.size_at(0))
}

/// The style that a quick save gave a paragraph.
pub fn changed_style(changes: &[u8]) -> Option<u16> {
    modifiers(changes).find(|(code, _)| *code == 0x4600).map(|(_, value)| value.u16_at(0))
}
