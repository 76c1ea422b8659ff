use super::cells::cell_text;
use crate::{errors::check_size, limits};
use citelet_document::Result;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

/// The filled cells of a table, stored compactly: a sheet may be huge, or nearly all empty.
///
/// A reader states what its file holds, and leaves repeating and joining to the writing.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Each cell's column, and where its text starts.
    cells: Vec<(u32, u32)>,
    /// Each row's number, and its first cell.
    rows: Vec<(u32, u32)>,
    /// The last row and column of each merged cell, by its first.
    pub(super) merges: BTreeMap<(u32, u32), (u32, u32)>,
    pub(super) hidden_rows: BTreeSet<u32>,
    pub(super) hidden_columns: Vec<RangeInclusive<u32>>,
}

impl Grid {
    /// With room for so much text. Growing by doubling would take up to three times the memory.
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), ..Self::default() }
    }

    /// Adds a cell. Cells come row by row, from left to right.
    pub fn set(&mut self, row: u32, column: u32, text: &str) -> Result<()> {
        let text = cell_text(text);
        if text.is_empty() {
            return Ok(());
        }
        let joined = self.text.len() + text.len() + " | ".len() * self.cells.len();
        check_size("The text of a table", joined as u64, limits::TABLE_BYTES)?;
        if self.rows.last().is_none_or(|&(last, _)| last != row) {
            self.rows.push((row, self.cells.len() as u32));
        }
        self.cells.push((column, self.text.len() as u32));
        self.text.push_str(&text);
        Ok(())
    }

    /// Says that the first of these cells covers the others. Said again of a cell, the later counts.
    pub fn merge(&mut self, rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) {
        let (first, last) = ((*rows.start(), *columns.start()), (*rows.end(), *columns.end()));
        if first != last && !rows.is_empty() && !columns.is_empty() {
            self.merges.insert(first, last);
        }
    }

    pub fn hide_row(&mut self, row: u32) {
        self.hidden_rows.insert(row);
    }

    pub fn hide_columns(&mut self, columns: RangeInclusive<u32>) {
        self.hidden_columns.push(columns);
    }

    /// The text of a cell that has been set.
    pub fn get(&self, row: u32, column: u32) -> Option<&str> {
        let index = self.rows.binary_search_by_key(&row, |own| own.0).ok()?;
        let start = self.rows[index].1 as usize;
        let cells = &self.cells[start..start + self.row(index).len()];
        Some(self.cell(start + cells.binary_search_by_key(&column, |own| own.0).ok()?).1)
    }

    fn cell(&self, cell: usize) -> (u32, &str) {
        let (column, start) = self.cells[cell];
        let end = self.cells.get(cell + 1).map_or(self.text.len(), |next| next.1 as usize);
        (column, &self.text[start as usize..end])
    }

    /// How many rows have text. An `index` counts only those.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn number(&self, index: usize) -> u32 {
        self.rows[index].0
    }

    pub(super) fn follows_gap(&self, index: usize) -> bool {
        self.number(index) > self.number(index - 1).saturating_add(1)
    }

    pub(super) fn row(&self, index: usize) -> impl ExactSizeIterator<Item = (u32, &str)> {
        let end = self.rows.get(index + 1).map_or(self.cells.len(), |row| row.1 as usize);
        (self.rows[index].1 as usize..end).map(|cell| self.cell(cell))
    }

    pub(super) fn texts(&self, index: usize) -> impl Iterator<Item = &str> {
        self.row(index).map(|(_, text)| text)
    }

    /// The last row and column that a cell covers.
    pub(super) fn reach(&self, index: usize, column: u32) -> (u32, u32) {
        let first = (self.number(index), column);
        self.merges.get(&first).copied().unwrap_or(first)
    }

    /// The columns that have text in these rows, in order.
    pub(super) fn columns(&self, rows: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut used = BTreeSet::new();
        used.extend(rows.flat_map(|row| self.row(row)).map(|(column, _)| column));
        used.into_iter().collect()
    }
}
