//! A table's columns and rows, and its cells as numbers and dates.

use super::{
    date::{self, When},
    number::{self, Quantity},
    row::Row,
    words::{is_blank, key},
};
use crate::text::fold;
use rustc_hash::FxHashSet;

/// The rows, spread over the table, from which a column's kind is told.
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Date,
}

#[derive(Debug)]
pub struct Column {
    /// Unlike `header`, never empty and never another column's.
    pub name: String,
    pub header: String,
    pub kind: Kind,
}

#[derive(Debug, Default)]
pub struct Table {
    /// The nearest heading above, and the caption.
    pub titles: Vec<String>,
    pub header: Option<Row>,
    pub columns: Vec<Column>,
    /// Never empty in a table that was read.
    pub rows: Vec<Row>,
    /// How many of the table's own totals were taken out of `rows`.
    pub totals: usize,
    /// How many rows were taken out of `rows` for being struck out.
    pub struck: usize,
    /// Lines between the rows that were not read as rows.
    pub stray_lines: usize,
    /// The decimal mark for a column that does not show its own.
    mark: Option<char>,
}

pub struct Dates {
    /// One for each row.
    pub cells: Vec<Option<When>>,
    pub is_day_first: bool,
    /// No cell shows whether the day or the month comes first, and it matters.
    pub is_order_assumed: bool,
}

pub fn kind_of(cell: &str) -> Kind {
    if !cell.bytes().any(|byte| byte.is_ascii_digit()) {
        Kind::Text
    } else if Quantity::parse(cell, '.').is_some_and(|number| number.unit.is_empty()) {
        Kind::Number
    } else if When::of_cell(cell, true).or(When::of_cell(cell, false)).is_some() {
        Kind::Date
    } else if Quantity::of_cell(cell, '.').is_some() {
        Kind::Number
    } else {
        Kind::Text
    }
}

impl Table {
    /// Names the columns and tells their kinds, once all rows are there.
    pub fn lay_out(&mut self, width: usize) {
        let mut names = FxHashSet::default();
        for index in 0..width {
            let header = self.header.as_ref().map_or("", |header| header.cell(index)).to_owned();
            let name = match &*header {
                "" => format!("Column {}", index + 1),
                _ if !names.insert(fold(&header)) => format!("{header} (column {})", index + 1),
                _ => header.clone(),
            };
            let kinds: Vec<Kind> = self.sample(index).map(kind_of).collect();
            let is_usual =
                |kind: &Kind| kinds.iter().filter(|own| *own == kind).count() * 2 > kinds.len();
            let kind = [Kind::Date, Kind::Number].into_iter().find(is_usual).unwrap_or(Kind::Text);
            self.columns.push(Column { name, header, kind });
        }
        self.mark = number::decimal_mark(self.of_kind(Kind::Number).flat_map(|at| self.sample(at)));
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&column| self.columns[column].kind == kind)
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// Some of a column's filled cells, from all over the table.
    pub fn sample(&self, column: usize) -> impl Iterator<Item = &str> {
        let filled = move || self.cells(column).filter(|cell| !is_blank(cell));
        // An odd step does not fall in with rows that alternate.
        filled().step_by((filled().count() / SAMPLE_ROWS) | 1)
    }

    /// A column's different values, in the order in which they first come.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        let mut seen = FxHashSet::default();
        self.cells(column).filter(move |cell| !is_blank(cell) && seen.insert(*cell))
    }

    pub fn find(&self, name: &str) -> Result<usize, String> {
        let named = |same: &dyn Fn(&str) -> bool| self.columns.iter().position(|it| same(&it.name));
        named(&|own| own == name)
            .or_else(|| named(&|own| key(own) == key(name)))
            .ok_or_else(|| format!("The table has no column “{name}”."))
    }

    /// One for each row.
    pub fn numbers(&self, column: usize) -> Vec<Option<Quantity>> {
        let mark = number::decimal_mark(self.sample(column)).or(self.mark).unwrap_or('.');
        self.cells(column).map(|cell| Quantity::of_cell(cell, mark)).collect()
    }

    /// For each row, the row in which its cell starts. That is another one under a merged amount.
    pub fn first_rows(&self, column: usize) -> Vec<usize> {
        let mut first = 0;
        let start = |(index, row): (usize, &Row)| {
            let top = &self.rows[first];
            let is_below = row.is_shared(column) && top.cell(column) == row.cell(column);
            // Rows that each merge the same amount sideways share nothing with each other.
            let is_beside = || {
                let mut left = (0..column).rev().take_while(|&at| row.cell(at) == row.cell(column));
                top.is_shared(column) && left.any(|at| !row.is_shared(at))
            };
            if !is_below || is_beside() {
                first = index;
            }
            first
        };
        self.rows.iter().enumerate().map(start).collect()
    }

    pub fn dates(&self, column: usize) -> Dates {
        let is_open = |cell: &str| When::of_cell(cell, true) != When::of_cell(cell, false);
        let is_open = self.sample(column).any(is_open);
        let shown = is_open.then(|| date::is_day_first(self.cells(column))).flatten();
        let has_dollars = || self.rows.iter().take(SAMPLE_ROWS).any(|row| row.text.contains('$'));
        let is_day_first = shown.unwrap_or_else(|| !has_dollars());
        let cells = self.cells(column).map(|cell| When::of_cell(cell, is_day_first)).collect();
        Dates { cells, is_day_first, is_order_assumed: is_open && shown.is_none() }
    }

    /// Whether a column of numbers holds years.
    pub fn has_years(&self, column: usize) -> bool {
        let is_year = |cell: &str| cell.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        self.columns[column].kind == Kind::Number && self.sample(column).all(is_year)
    }

    /// Rows with more cells than the header, whose values may stand in the wrong columns.
    pub fn ragged_rows(&self) -> usize {
        let width = self.header.as_ref().map_or(usize::MAX, Row::width);
        self.rows.iter().filter(|row| row.width() > width).count()
    }
}
