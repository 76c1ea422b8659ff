//! Finds a table's header, which may have several rows, and names each column by all of them.

use super::{
    cells::{could_be_header, is_numeric, repeatable},
    grid::Grid,
};
use std::{collections::HashSet, ops::Range};

const MOST_ROWS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    /// The file marks the rows before this number as the header.
    Marked(u32),
    /// A table in running text, whose first row may be a header.
    Guessed,
    /// A sheet, which may have titles and several tables, and whose rows are cited by number.
    Sheet,
}

impl Header {
    /// For a table whose rows are numbered from 0, and of which the file marks so many, if any.
    pub fn marked(rows: usize) -> Self {
        if rows == 0 { Self::Guessed } else { Self::Marked(rows as u32) }
    }
}

/// Whether it is a date or a year, perhaps with a note's mark, as in `2023/24` and `2022⁽¹⁾`.
fn is_period(cell: &str) -> bool {
    let is_year = |(year, rest): (&str, &str)| {
        year.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
            && !rest.starts_with(|c: char| c.is_ascii_digit() || ".,%".contains(c))
    };
    is_numeric(cell)
        && (cell.matches(['-', '/']).count() == 2 || cell.split_at_checked(4).is_some_and(is_year))
}

impl Grid {
    /// Where the header ends that starts with `rows`. That is their start if there is none.
    pub(super) fn header_end(&self, rows: Range<usize>, header: Header, width: usize) -> usize {
        let is_marked = |row| matches!(header, Header::Marked(end) if self.number(row) < end);
        let last = rows.end.saturating_sub(1).min(rows.start + MOST_ROWS);
        // Some programs mark every row.
        let is_overmarked = last > rows.start && is_marked(last);
        let mut end = rows.start;
        while end < last {
            let belongs = if end == rows.start {
                is_marked(end)
                    || (self.could_name_columns(end)
                        && (self.row(end).len() >= width.min(2)
                            || (end + 1 < last && self.groups_next_row(end))))
                    || self.heads_figures(end..rows.end)
            } else {
                (is_marked(end) && !is_overmarked)
                    || self.groups_next_row(end - 1)
                    || (!self.follows_gap(end) && self.heads_figures(end..rows.end))
            };
            if !belongs {
                break;
            }
            end += 1;
        }
        end
    }

    fn could_name_columns(&self, row: usize) -> bool {
        // A label with a colon names the value beside it.
        let is_pair = self.row(row).len() == 2
            && self.texts(row).map(|cell| cell.ends_with(':')).eq([true, false]);
        !is_pair && could_be_header(self.texts(row)) && !self.has_measures(row)
    }

    /// Whether the first of `rows` names only the columns of figures below it, and not their labels,
    /// as each line of a statement's header does. Above the labels it may state the units.
    fn heads_figures(&self, rows: Range<usize>) -> bool {
        let has_figures = |&row: &usize| {
            let mut cells = self.texts(row);
            cells.next().is_some_and(|label| label.contains(char::is_alphabetic))
                && cells.any(|cell| is_numeric(cell) && !is_period(cell))
        };
        let below = rows.clone().skip(1).take(MOST_ROWS).find(has_figures);
        let Some((labels, _)) = below.and_then(|row| self.row(row).next()) else { return false };
        let is_units = |cell: &str| cell.starts_with('(') && cell.ends_with(')') && cell.len() > 4;
        let is_name = |cell: &str| {
            is_period(cell)
                || (could_be_header([cell].into_iter()) && cell.chars().count() > 1)
                || matches!(cell, "%" | "$" | "€" | "£" | "#" | "m" | "g" | "s")
        };
        let fits = |(column, cell)| if column <= labels { is_units(cell) } else { is_name(cell) };
        self.row(rows.start).any(|(column, _)| column > labels) && self.row(rows.start).all(fits)
    }

    /// Whether a cell of this row stands above several names in the next, as `2024` above `Q1` and `Q2`.
    pub(super) fn groups_next_row(&self, row: usize) -> bool {
        let names = || self.texts(row + 1).filter(|cell| !is_period(cell));
        if self.follows_gap(row + 1) || !could_be_header(names()) || self.has_measures(row + 1) {
            return false;
        }
        let below: Vec<u32> = self.row(row + 1).map(|(column, _)| column).collect();
        let covered = |column, last| {
            below.partition_point(|&own| own <= last) - below.partition_point(|&own| own < column)
        };
        let spans = |(column, _)| covered(column, self.reach(row, column).1) > 1;
        (self.row(row).any(spans) || self.groups_without_merges(row)) && !self.recurs(row + 1)
    }

    /// Whether half of a row's cells come again in their columns, as `Yes` and `No` do and names
    /// do not. A row that comes again whole is a header that was printed twice.
    fn recurs(&self, row: usize) -> bool {
        const SAMPLE_ROWS: usize = 20;
        let below: HashSet<_> = (row + 1..self.row_count())
            .take(SAMPLE_ROWS)
            .filter(|&other| !self.row(other).eq(self.row(row)))
            .flat_map(|other| self.row(other))
            .collect();
        self.row(row).filter(|cell| below.contains(cell)).count() * 2 >= self.row(row).len()
    }

    /// A CSV file has no merged cells. There, names that recur show what the gaps above them mean.
    fn groups_without_merges(&self, row: usize) -> bool {
        let distinct: HashSet<_> = self.texts(row + 1).collect();
        let (above, below) = (self.row(row).len(), self.row(row + 1).len());
        (2..below).contains(&above)
            && distinct.len() + 2 <= below
            && row + 2 < self.row_count()
            && self.texts(row + 2).filter(|cell| is_numeric(cell)).count() * 2 >= below
            && self.row(row).all(|(column, _)| self.reach(row, column).1 == column)
    }

    /// The name of each of `columns`: the cells of the header that stand above it, from the top.
    pub(super) fn column_names(&self, header: Range<usize>, columns: &[u32]) -> Vec<String> {
        let mut names = vec![String::new(); columns.len()];
        for row in header.clone() {
            let fills_gaps = row + 1 < header.end && self.groups_without_merges(row);
            let mut cells = self.row(row).peekable();
            while let Some((column, text)) = cells.next() {
                let before_next = cells.peek().map_or(u32::MAX, |next| next.0.saturating_sub(1));
                let last = if fills_gaps { u32::MAX } else { self.reach(row, column).1 };
                let start = columns.partition_point(|&used| used < column);
                let end = columns.partition_point(|&used| used <= last.min(before_next));
                let covered = names.iter_mut().take(end.max(start + 1)).skip(start);
                for (count, name) in covered.enumerate() {
                    if name != text {
                        name.push_str(if name.is_empty() { "" } else { " " });
                        name.push_str(&if count == 0 { text.into() } else { repeatable(text) });
                    }
                }
            }
        }
        names
    }
}
