//! Writes a table as lines that each make sense with the header alone.

use super::{
    cells::{could_be_header, is_numeric, repeatable},
    grid::Grid,
    header::Header,
    measures::is_measure,
};
use crate::{errors::check_size, limits, runs::HIDDEN, writer::Writer};
use citelet_document::{BlockKind, Result};
use std::{borrow::Cow, collections::BTreeMap, ops::Range};

/// A longer first row is a remark, not a title.
const TITLE_BYTES: usize = 150;
/// Past this, neighbouring rows share a block, since a block costs more memory than a short row.
const ROW_BLOCKS: usize = 2_000_000;

/// A block of a table: a title or remark above it, its header, or a row.
pub struct Line {
    pub kind: BlockKind,
    /// The numbers of its first and last row.
    pub rows: (u32, u32),
    pub text: String,
}

impl Grid {
    pub fn write(&self, header: Header, out: &mut Writer) -> Result<()> {
        if header != Header::Sheet {
            return self.write_placed(header, out, |_, _| {});
        }
        self.write_placed(header, out, |out, rows| out.place.rows = Some(rows))?;
        out.place.rows = None;
        Ok(())
    }

    /// `place` is told the rows of each block before that is written.
    pub fn write_placed(
        &self,
        header: Header,
        out: &mut Writer,
        mut place: impl FnMut(&mut Writer, (u32, u32)),
    ) -> Result<()> {
        out.document.blocks.reserve(self.row_count().min(ROW_BLOCKS));
        self.lines(header, &mut |Line { kind, rows, text }| {
            place(out, rows);
            match kind {
                BlockKind::Heading => out.heading(2, &text),
                BlockKind::Paragraph if header != Header::Sheet => out.caption(&text),
                _ => out.push_cleaned(kind, 0, text),
            }
        })
    }

    pub fn lines(&self, header: Header, take: &mut dyn FnMut(Line)) -> Result<()> {
        if header != Header::Sheet {
            let joined = self.with_columns_joined()?;
            let grid = joined.as_ref().unwrap_or(self);
            return grid.table_lines(0..grid.row_count(), header, take);
        }
        let mut start = 0;
        for next in 1..self.row_count() {
            if next > start + 1 && self.starts_another_table(next) {
                self.table_lines(start..next, header, take)?;
                start = next;
            }
        }
        self.table_lines(start..self.row_count(), header, take)
    }

    /// The first row after the titles and remarks.
    fn table_start(&self, rows: Range<usize>, header: Header) -> usize {
        let Some(left) =
            rows.clone().filter_map(|row| self.row(row).next()).map(|cell| cell.0).min()
        else {
            return rows.start;
        };
        let starts_left = |row| self.row(row).next().is_some_and(|(column, _)| column == left);
        if header != Header::Sheet {
            let is_title = |&row: &usize| {
                self.row(row).len() == 1 && starts_left(row) && self.reach(row, left).1 > left
            };
            let start = rows.clone().find(|row| !is_title(row));
            let has_header = |&row: &usize| self.header_end(row..rows.end, header, 2) > row;
            return start.filter(has_header).unwrap_or(rows.start);
        }
        let mut start = self.first_full_row(rows.clone());
        let is_group =
            |row| (self.row(row).len() > 1 || !starts_left(row)) && self.groups_next_row(row);
        while start > rows.start && is_group(start - 1) && could_be_header(self.texts(start - 1)) {
            start -= 1;
        }
        start
    }

    fn table_lines(
        &self,
        rows: Range<usize>,
        header: Header,
        take: &mut dyn FnMut(Line),
    ) -> Result<()> {
        let mut emit = |kind, rows: Range<usize>, text| {
            take(Line { kind, rows: (self.number(rows.start), self.number(rows.end - 1)), text })
        };
        let start = self.table_start(rows.clone(), header);
        for row in rows.start..start {
            let mark = self.hidden_rows.contains(&self.number(row)).then_some(HIDDEN);
            let text = mark.into_iter().chain(self.texts(row)).collect::<Vec<_>>().join(" ");
            let is_title = header == Header::Sheet
                && (row, self.row(row).len()) == (rows.start, 1)
                && text.len() <= TITLE_BYTES
                && !text.starts_with('#');
            emit(
                if is_title { BlockKind::Heading } else { BlockKind::Paragraph },
                row..row + 1,
                text,
            );
        }
        let columns = self.columns(start..rows.end);
        let body = self.header_end(start..rows.end, header, columns.len());
        let mut writer = Rows::new(self, &columns);
        if body > start {
            emit(BlockKind::TableHeader, start..body, writer.header(start..body));
        }
        let (step, mut written) = (1 + self.row_count() / ROW_BLOCKS, 0);
        for first in (body..rows.end).step_by(step) {
            let end = (first + step).min(rows.end);
            let mut text = writer.row(first);
            for row in first + 1..end {
                text.push('\n');
                text.push_str(&writer.row(row));
            }
            written += text.len() as u64;
            check_size("The text of a table", written, limits::TABLE_BYTES)?;
            emit(BlockKind::TableRow, first..end, text);
        }
        Ok(())
    }
}

/// Writes the rows of one table, from the top.
struct Rows<'a> {
    grid: &'a Grid,
    columns: &'a [u32],
    /// By position: the hidden columns that no header has marked.
    unmarked: Vec<bool>,
    /// By column: the last row that a merged cell from above covers, and what it says there.
    from_above: BTreeMap<u32, (u32, Cow<'a, str>)>,
}

impl<'a> Rows<'a> {
    fn new(grid: &'a Grid, columns: &'a [u32]) -> Self {
        let mut hidden: Vec<_> = grid.hidden_columns.iter().collect();
        hidden.sort_unstable_by_key(|range| range.start());
        let (mut hidden, mut end) = (hidden.into_iter().peekable(), None);
        let is_hidden = |column: &u32| {
            while let Some(range) = hidden.next_if(|range| range.start() <= column) {
                end = end.max(Some(range.end()));
            }
            end >= Some(column)
        };
        let unmarked = columns.iter().map(is_hidden).collect();
        Self { grid, columns, unmarked, from_above: BTreeMap::new() }
    }

    fn header(&mut self, rows: Range<usize>) -> String {
        // What was taken for a header may be a first row whose label reaches further down.
        rows.clone().for_each(|row| drop(self.with_merged_cells(row)));
        let is_hidden =
            rows.clone().all(|row| self.grid.hidden_rows.contains(&self.grid.number(row)));
        let names = self.grid.column_names(rows, self.columns);
        let named = self.columns.iter().copied().zip(&names).zip(&self.unmarked);
        let named = named.filter(|((_, name), is_hidden)| !name.is_empty() || **is_hidden);
        let text = self.joined(named.map(|(cell, _)| cell), is_hidden);
        self.unmarked.fill(false);
        text
    }

    fn row(&mut self, index: usize) -> String {
        let is_hidden = self.grid.hidden_rows.contains(&self.grid.number(index));
        if self.grid.merges.is_empty() {
            return self.joined(self.grid.row(index), is_hidden);
        }
        let cells = self.with_merged_cells(index);
        self.joined(cells.into_iter(), is_hidden)
    }

    /// A row's own cells, and the merged ones that cover others of its columns.
    fn with_merged_cells(&mut self, index: usize) -> BTreeMap<u32, Cow<'a, str>> {
        let (grid, number) = (self.grid, self.grid.number(index));
        self.from_above.retain(|_, (last_row, _)| *last_row >= number);
        let above = self.from_above.iter().map(|(&column, (_, text))| (column, text.clone()));
        let mut cells: BTreeMap<_, _> = above.collect();
        let mut own = grid.row(index).peekable();
        while let Some((column, text)) = own.next() {
            let (last_row, last) = grid.reach(index, column);
            let position = self.columns.partition_point(|&used| used < column);
            // An amount that several rows or columns share is there once, and must not add up twice.
            let is_number = is_numeric(text) && !could_be_header([text].into_iter());
            let is_amount = position > 0 && (is_number || is_measure(text));
            let again =
                if is_amount { format!("{text} (shared)").into() } else { repeatable(text) };
            // A label that starts the row only takes room.
            let last = if position == 0 { column } else { last };
            let last = own.peek().map_or(last, |next| last.min(next.0.saturating_sub(1)));
            for &covered in self.columns[position..].iter().take_while(|&&used| used <= last) {
                cells.insert(covered, again.clone());
                if last_row > number {
                    self.from_above.insert(covered, (last_row, again.clone()));
                }
            }
            cells.insert(column, text.into());
        }
        cells
    }

    /// Empty cells keep their place, so that a value can be counted off against the header.
    fn joined(
        &self,
        cells: impl Iterator<Item = (u32, impl AsRef<str>)>,
        is_hidden: bool,
    ) -> String {
        // Keeps a sparse sheet's rows from being mostly bars.
        const LONGEST_GAP: usize = 64;
        let (mut text, mut position) = (String::new(), 0);
        let mut advance = |text: &mut String, wanted: usize| {
            let least = usize::from(!text.is_empty());
            let bars = wanted.saturating_sub(position).clamp(least, LONGEST_GAP);
            text.extend(std::iter::repeat_n(" | ", bars));
            position = wanted;
        };
        for (column, cell) in cells {
            let wanted = self.columns.partition_point(|&used| used < column);
            advance(&mut text, wanted);
            text.push_str(cell.as_ref());
            if self.unmarked.get(wanted) == Some(&true) {
                text.extend([if cell.as_ref().is_empty() { "" } else { " " }, HIDDEN]);
            }
        }
        // In a cell of its own, the mark leaves each value as it is.
        if is_hidden {
            advance(&mut text, self.columns.len());
            text.push_str(HIDDEN);
        }
        text.shrink_to_fit();
        text
    }
}
