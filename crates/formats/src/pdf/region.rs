//! What spans are grouped into on their way to blocks.

use super::page::{Rect, Span, bounds};
use citelet_document::BlockKind;

/// Lines that follow each other downward: a cell, or a stretch of a column.
pub type Stack = Vec<Span>;

/// One stack of running text, or several that form a table's row.
pub struct Region {
    pub cells: Vec<Stack>,
    pub rect: Rect,
}

impl Region {
    pub fn new(cells: Vec<Stack>) -> Self {
        Self { rect: bounds(cells.iter().flatten()), cells }
    }
}

/// A block whose lines are not yet joined. Only a table's row has several cells.
pub struct Draft {
    pub kind: BlockKind,
    pub level: u8,
    pub cells: Vec<Stack>,
    /// Each cell's column in its table, where that is clear.
    pub columns: Vec<usize>,
    /// The edges of the column that it stands in.
    pub column: Rect,
}

impl Draft {
    pub fn new(kind: BlockKind, cells: Vec<Stack>, column: Rect) -> Self {
        let level = u8::from(kind == BlockKind::ListItem);
        Self { kind, level, cells, columns: Vec::new(), column }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.cells.iter().flatten()
    }

    pub fn lines(&self) -> &[Span] {
        &self.cells[0]
    }

    pub fn first(&self) -> &Span {
        &self.lines()[0]
    }

    pub fn last(&self) -> &Span {
        &self.lines()[self.lines().len() - 1]
    }

    pub fn is_prose(&self) -> bool {
        matches!(self.kind, BlockKind::Paragraph | BlockKind::ListItem)
    }
}
