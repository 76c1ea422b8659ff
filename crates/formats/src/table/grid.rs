use super::cells::{cell_text, could_be_header, is_numeric};
use crate::{errors::check_size, limits, writer::Writer};
use citelet_document::{BlockKind, Result};
use std::{collections::BTreeSet, ops::Range};

/// The rows that may stand between the top of a sheet and its header.
const PREAMBLE_ROWS: usize = 12;
/// How far numbers are sought on each side of an empty row: past a few notes or titles.
const GAP_ROWS: usize = 6;
/// Enough rows to outvote a preamble on the table's width.
const SAMPLE_ROWS: usize = 200;
/// A longer first row is a remark, not a title.
const TITLE_BYTES: usize = 150;
/// Past this, neighbouring rows share a block, since a block costs more memory than a short row.
const ROW_BLOCKS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    /// The file marks the first row as the header.
    Marked,
    /// A table in running text, whose first row may be a header.
    Guessed,
    /// A sheet, which may have titles and several tables, and whose rows are cited by number.
    Sheet,
}

impl Header {
    pub fn marked_if(is_marked: bool) -> Self {
        if is_marked { Self::Marked } else { Self::Guessed }
    }
}

/// The filled cells of a table, stored compactly: a sheet may be huge, or nearly all empty.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Each cell's column, and where its text starts.
    cells: Vec<(u32, u32)>,
    /// Each row's number, and its first cell.
    rows: Vec<(u32, u32)>,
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

    /// How many rows have text.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    fn row(&self, index: usize) -> impl ExactSizeIterator<Item = (u32, &str)> {
        let end = self.rows.get(index + 1).map_or(self.cells.len(), |row| row.1 as usize);
        (self.rows[index].1 as usize..end).map(|cell| {
            let (column, start) = self.cells[cell];
            let end = self.cells.get(cell + 1).map_or(self.text.len(), |next| next.1 as usize);
            (column, &self.text[start as usize..end])
        })
    }

    fn texts(&self, index: usize) -> impl Iterator<Item = &str> {
        self.row(index).map(|(_, text)| text)
    }

    pub fn write(&self, header: Header, out: &mut Writer) {
        let mut start = 0;
        if header == Header::Sheet {
            for next in 1..self.rows.len() {
                if next > start + 1 && self.starts_another_table(next) {
                    self.write_table(start..next, header, out);
                    start = next;
                }
            }
        }
        self.write_table(start..self.rows.len(), header, out);
        if header == Header::Sheet {
            out.place.rows = None;
        }
    }

    /// After numbers and an empty row, a row of words above numbers starts a new table, as do its titles.
    fn starts_another_table(&self, index: usize) -> bool {
        let has_numbers = |row| row < self.rows.len() && self.texts(row).any(is_numeric);
        if self.rows[index].0 <= self.rows[index - 1].0.saturating_add(1)
            || !(index.saturating_sub(GAP_ROWS)..index).any(has_numbers)
        {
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
    fn first_full_row(&self, rows: Range<usize>) -> usize {
        let mut widths: Vec<_> =
            rows.clone().take(SAMPLE_ROWS).map(|row| self.row(row).len()).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() * 3 / 4).copied().unwrap_or(0);
        let is_full = |&row: &usize| self.row(row).len() >= usual.min(2).max(usual / 2 + usual % 2);
        let first = rows.clone().take(PREAMBLE_ROWS).find(is_full).unwrap_or(rows.start);
        // A remark of two cells, such as a date and its label, can fill half of a narrow table.
        let header = (first..rows.end).take(PREAMBLE_ROWS).find(|&row| self.row(row).len() > 2);
        let is_after_gap = |&row: &usize| {
            row > first
                && self.rows[row].0 > self.rows[row - 1].0.saturating_add(1)
                && could_be_header(self.texts(row))
        };
        header.filter(is_after_gap).unwrap_or(first)
    }

    fn write_table(&self, rows: Range<usize>, header: Header, out: &mut Writer) {
        let cite = |out: &mut Writer, first: usize, last: usize| {
            if header == Header::Sheet {
                out.place.rows = Some((self.rows[first].0, self.rows[last].0));
            }
        };
        let mut next = rows.start;
        if header == Header::Sheet {
            next = self.first_full_row(rows.clone());
            for row in rows.start..next {
                cite(out, row, row);
                let text = self.texts(row).collect::<Vec<_>>().join(" ");
                let is_alone_on_top = row == rows.start && self.row(row).len() == 1;
                if is_alone_on_top && text.len() <= TITLE_BYTES && !text.starts_with('#') {
                    out.heading(2, &text);
                } else {
                    out.paragraph(&text);
                }
            }
        }
        let mut used = BTreeSet::new();
        used.extend((next..rows.end).flat_map(|row| self.row(row)).map(|(column, _)| column));
        let columns: Vec<u32> = used.into_iter().collect();
        let is_header = rows.end > next + 1
            && (header == Header::Marked
                || (could_be_header(self.texts(next))
                    && self.row(next).len() >= columns.len().min(2)));
        if is_header {
            cite(out, next, next);
            out.push_cleaned(BlockKind::TableHeader, 0, self.joined(next, &columns));
            next += 1;
        }
        let step = 1 + self.rows.len() / ROW_BLOCKS;
        out.document.blocks.reserve((rows.end - next).div_ceil(step));
        for first in (next..rows.end).step_by(step) {
            let end = (first + step).min(rows.end);
            let mut text = self.joined(first, &columns);
            for row in first + 1..end {
                text.push('\n');
                text.push_str(&self.joined(row, &columns));
            }
            cite(out, first, end - 1);
            out.push_cleaned(BlockKind::TableRow, 0, text);
        }
    }

    /// Empty cells keep their place, so that a value can be counted off against the header.
    fn joined(&self, row: usize, columns: &[u32]) -> String {
        // Keeps a sparse sheet's rows from being mostly bars.
        const LONGEST_GAP: usize = 64;
        let mut text = String::with_capacity(self.texts(row).map(|cell| cell.len() + 3).sum());
        let mut position = 0;
        for (column, cell) in self.row(row) {
            let wanted = columns.partition_point(|&used| used < column);
            let least = usize::from(!text.is_empty());
            for _ in 0..wanted.saturating_sub(position).clamp(least, LONGEST_GAP) {
                text.push_str(" | ");
            }
            position = wanted;
            text.push_str(cell);
        }
        text
    }
}
