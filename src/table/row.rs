//! A row's cells, as they are written and as they count.

use super::marks;
use crate::Place;
use std::ops::Range;

const SEPARATOR: &str = " | ";

#[derive(Debug)]
pub struct Row {
    pub text: String,
    /// Where the row starts in the document's text, in UTF-16 units.
    pub start: u32,
    pub place: Place,
    /// The file holds the row and does not show it.
    pub is_hidden: bool,
    cells: Vec<Range<u32>>,
    /// The cells without their notations. Empty if they have none.
    values: Box<[String]>,
}

impl Row {
    pub fn new(text: String, start: u32, place: Place) -> Self {
        let visible = text.strip_suffix(marks::HIDDEN).filter(|rest| rest.ends_with(SEPARATOR));
        let own = visible.map_or(&*text, |rest| rest.trim_end_matches(SEPARATOR));
        let mut at = 0;
        let range = |cell: &str| {
            let range = at..at + cell.len() as u32;
            at = range.end + SEPARATOR.len() as u32;
            range
        };
        let cells = own.split(SEPARATOR).map(range).collect();
        let values = match marks::are_in(own) {
            true => own.split(SEPARATOR).map(marks::value).collect(),
            false => Box::default(),
        };
        Self { is_hidden: visible.is_some(), cells, values, text, start, place }
    }

    /// Empty cells at the end are not stored, and do not count.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// What is compared and added.
    pub fn cell(&self, column: usize) -> &str {
        self.values.get(column).map_or_else(|| self.written(column), String::as_str)
    }

    /// What is shown to whoever asked.
    pub fn written(&self, column: usize) -> &str {
        let range = self.cells.get(column);
        range.map_or("", |range| self.text[range.start as usize..range.end as usize].trim())
    }

    pub fn is_shared(&self, column: usize) -> bool {
        !self.values.is_empty() && marks::is_shared(self.written(column))
    }

    pub fn has_struck_text(&self, column: usize) -> bool {
        !self.values.is_empty() && marks::has_struck_text(self.written(column))
    }

    /// Whether the row is crossed out as a whole. People often miss a cell, such as its number.
    pub fn is_struck(&self) -> bool {
        let filled = (0..self.values.len()).filter(|&at| !self.written(at).is_empty());
        let (struck, kept): (Vec<_>, Vec<_>) =
            filled.partition(|&at| self.has_struck_text(at) && self.cell(at).is_empty());
        struck.len() > kept.len()
    }
}
