//! What spans are grouped into on their way to blocks.

use super::{
    page::{Rect, Slot, Span, bounds, is_same_size},
    prose,
};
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

/// A block whose lines are not yet joined, or a whole table. Only that has several cells.
pub struct Draft {
    pub kind: BlockKind,
    pub level: u8,
    pub cells: Vec<Stack>,
    /// For a table: each cell's place in it, row by row.
    pub slots: Vec<Slot>,
    /// The edges of the column that it stands in.
    pub column: Rect,
    pub is_hidden: bool,
}

impl Draft {
    pub fn new(kind: BlockKind, cells: Vec<Stack>, column: Rect) -> Self {
        let level = u8::from(kind == BlockKind::ListItem);
        Self { kind, level, cells, slots: Vec::new(), column, is_hidden: false }
    }

    /// The cells come row by row, from the left.
    pub fn table(cells: Vec<(Slot, Stack)>) -> Self {
        let (slots, cells): (_, Vec<Stack>) = cells.into_iter().unzip();
        let column = bounds(cells.iter().flatten());
        Self { slots, ..Self::new(BlockKind::TableRow, cells, column) }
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

    pub fn is_table(&self) -> bool {
        !self.slots.is_empty()
    }
}

/// Whether `later` could go on where `draft` breaks off, with figures and notes between them.
pub fn could_follow(draft: &Draft, later: &Draft) -> bool {
    later.kind == BlockKind::Heading
        || (later.is_prose()
            && later.is_hidden == draft.is_hidden
            && is_same_size(draft.last().size, later.first().size)
            && !prose::is_caption(&later.first().text))
}

/// Where among `drafts` something belongs that stands at `own`. `rect_of` gives a line's like rectangle.
pub fn position(drafts: &[Draft], own: Rect, rect_of: impl Fn(&Span) -> Rect) -> usize {
    /// In lines. Text so near above introduces it.
    const LEAD_IN: f32 = 3.0;
    let rects = drafts.iter().map(|draft| Rect::around(draft.spans().map(&rect_of))).enumerate();
    let (mut above, mut below) = (None::<(usize, Rect)>, None);
    for (at, rect) in rects.filter(|(_, rect)| rect.shared_width(own) > 0.0) {
        if rect.middle() > own.top {
            below = below.or(Some(at));
        } else if above.is_none_or(|(_, nearest)| rect.bottom >= nearest.bottom) {
            above = Some((at, rect));
        }
    }
    let is_near = |&(at, rect): &(usize, Rect)| {
        below.is_none() || own.top - rect.bottom < LEAD_IN * rect_of(drafts[at].last()).height()
    };
    let later = || drafts.iter().position(|draft| rect_of(draft.first()).top > own.top);
    above.filter(is_near).map(|(at, _)| at + 1).or(below).or_else(later).unwrap_or(drafts.len())
}
