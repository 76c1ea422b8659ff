//! Where a sheet's tables start, among its titles and remarks.

use super::{
    cells::{could_be_header, is_numeric},
    grid::Grid,
    measures::is_measure,
};
use std::ops::Range;

/// The rows that may stand between the top of a sheet and its header.
const PREAMBLE_ROWS: usize = 12;
/// How far numbers are sought on each side of an empty row: past a few notes or titles.
const GAP_ROWS: usize = 6;
/// Enough rows to outvote a preamble on the table's width.
const SAMPLE_ROWS: usize = 200;

impl Grid {
    /// After numbers and an empty row, a row of words above numbers starts a new table, as do its titles.
    pub(super) fn starts_another_table(&self, index: usize) -> bool {
        let is_value = |cell| is_numeric(cell) || is_measure(cell);
        let has_numbers = |row| row < self.row_count() && self.texts(row).any(is_value);
        if !self.follows_gap(index) || !(index.saturating_sub(GAP_ROWS)..index).any(has_numbers) {
            return false;
        }
        let data = (index..index + GAP_ROWS).find(|&row| has_numbers(row));
        let Some(data) = data.filter(|&data| data > index) else { return false };
        let width = self.row(data - 1).len();
        width >= 2
            && width + 1 >= self.row(data).len()
            && (index..data - 1).all(|title| self.row(title).len() * 2 <= width)
    }

    /// The first row that is about as wide as the table. Those above it are titles and remarks.
    pub(super) fn first_full_row(&self, rows: Range<usize>) -> usize {
        let mut widths: Vec<_> =
            rows.clone().take(SAMPLE_ROWS).map(|row| self.row(row).len()).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() * 3 / 4).copied().unwrap_or(0);
        let is_full = |&row: &usize| self.row(row).len() >= usual.min(2).max(usual / 2 + usual % 2);
        let first = rows.clone().take(PREAMBLE_ROWS).find(is_full).unwrap_or(rows.start);
        // A remark of two cells, such as a date and its label, can fill half of a narrow table.
        let header = (first..rows.end).take(PREAMBLE_ROWS).find(|&row| self.row(row).len() > 2);
        let is_after_gap =
            |&row: &usize| row > first && self.follows_gap(row) && could_be_header(self.texts(row));
        header.filter(is_after_gap).unwrap_or(first)
    }
}
