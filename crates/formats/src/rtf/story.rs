//! One flow of paragraphs and tables: the body, a note, a header or a text box.

use super::items::{Item, Role, Row, RowShape};
use crate::runs::{Font, Runs, fields::Field, meaningful_bullet};

#[derive(Default)]
struct OpenTable {
    rows: Vec<Row>,
    cells: Vec<Vec<Item>>,
    cell: Vec<Item>,
    /// Those of the outermost table follow it.
    notes: Vec<Item>,
}

impl OpenTable {
    fn end_row(&mut self, shape: &RowShape) {
        if !self.cell.is_empty() {
            self.cells.push(std::mem::take(&mut self.cell));
        }
        if !self.cells.is_empty() {
            let cells = std::mem::take(&mut self.cells);
            let edges = shape.cells.iter().take(cells.len()).copied().collect();
            self.rows.push(Row { shape: RowShape { cells: edges, ..*shape }, cells });
        }
    }
}

#[derive(Default)]
pub struct Story {
    pub runs: Runs,
    /// The number or bullet of the paragraph being read.
    pub label: Option<String>,
    pub fields: Vec<Field>,
    /// Text boxes and pictures, which follow the paragraph, as its notes do.
    pub floating: Vec<Item>,
    pub notes: Vec<Item>,
    /// From the outermost.
    tables: Vec<OpenTable>,
    items: Vec<Item>,
}

impl Story {
    /// `depth` is the number of tables that the paragraph lies in.
    pub fn end_paragraph(&mut self, role: Role, depth: usize) {
        let label = self.label.take().filter(|_| !self.runs.is_blank()).unwrap_or_default();
        let text = shown_label(&label) + " " + &std::mem::take(&mut self.runs).finish();
        // Some programs mark only a cell's last paragraph.
        let is_in_row = self.tables.first().is_some_and(|table| !table.cells.is_empty());
        self.go_to(depth.max(is_in_row.into()));
        let target = self.tables.last_mut().map_or(&mut self.items, |table| &mut table.cell);
        if !text.trim().is_empty() {
            target.push(Item::Paragraph(role, text));
        }
        target.append(&mut self.floating);
        self.tables
            .first_mut()
            .map_or(&mut self.items, |table| &mut table.notes)
            .append(&mut self.notes);
    }

    pub fn end_cell(&mut self) {
        if let Some(table) = self.tables.last_mut() {
            table.cells.push(std::mem::take(&mut table.cell));
        }
    }

    pub fn end_row(&mut self, shape: &RowShape, is_nested: bool) {
        if !is_nested {
            self.go_to(1);
        }
        if let Some(table) = self.tables.last_mut() {
            table.end_row(shape);
        }
    }

    /// Its last paragraph must have been ended.
    pub fn finish(mut self) -> Vec<Item> {
        self.go_to(0);
        self.items
    }

    fn go_to(&mut self, depth: usize) {
        while self.tables.len() > depth
            && let Some(mut table) = self.tables.pop()
        {
            table.end_row(&RowShape::default());
            let target = self.tables.last_mut().map_or(&mut self.items, |outer| &mut outer.cell);
            target.push(Item::Table(table.rows));
            target.append(&mut table.notes);
        }
        self.tables.resize_with(depth, OpenTable::default);
    }
}

/// A list item's number, or its bullet if that says something. Word's second bullet is an `o`.
fn shown_label(label: &str) -> String {
    match label.trim() {
        number if number != "o" && number.contains(char::is_alphanumeric) => number.into(),
        bullet => meaningful_bullet(bullet, Font::Text),
    }
}
