//! The columns of a table that has no lines between them.

use crate::pdf::page::Rect;

/// Narrower than the space between columns. A dash and a number may sit so far apart in one.
const LEAST_GAP: f32 = 1.2;
/// Bounds the quadratic search. With more, the table is a chart's labels or noise.
const MOST_COLUMNS: usize = 200;

/// Each column's left and right edge, from the left.
pub struct Columns(pub Vec<Rect>);

impl Columns {
    /// The fullest rows say where the columns are. A cell that reaches over several widens none.
    pub fn of(rows: &[Vec<Rect>], size: f32) -> Self {
        let mut fullest: Vec<_> = rows.iter().collect();
        fullest.sort_by_key(|row| std::cmp::Reverse(row.len()));
        let mut columns = Self(Vec::new());
        for &cell in fullest.into_iter().flatten() {
            let touched = columns.touched(cell);
            match touched.len() {
                0 if columns.0.len() < MOST_COLUMNS => columns.0.insert(touched.start, cell),
                1 => columns.0[touched.start] = Rect::around([columns.0[touched.start], cell]),
                _ => {}
            }
        }
        // Neighbours that no row fills both of are one column: indented labels, or centred dashes.
        for at in (1..columns.0.len()).rev() {
            let (left, right) = (columns.0[at - 1], columns.0[at]);
            let fills =
                |row: &Vec<Rect>, own: usize| row.iter().any(|&cell| columns.nearest(cell) == own);
            if right.left - left.right < LEAST_GAP * size
                && !rows.iter().any(|row| fills(row, at - 1) && fills(row, at))
            {
                columns.0[at - 1] = Rect::around([left, columns.0.remove(at)]);
            }
        }
        columns
    }

    pub fn touched(&self, cell: Rect) -> std::ops::Range<usize> {
        let start = self.0.partition_point(|column| column.right <= cell.left);
        start..start + self.0[start..].partition_point(|column| column.left < cell.right)
    }

    /// The column that the cell overlaps most, or else lies nearest to.
    pub fn nearest(&self, cell: Rect) -> usize {
        let touched = self.touched(cell);
        let around = touched.start.saturating_sub(1)..self.0.len().min(touched.end + 1);
        let overlap = |at: &usize| self.0[*at].shared_width(cell);
        around.rev().max_by(|a, b| overlap(a).total_cmp(&overlap(b))).unwrap_or(0)
    }

    /// The column of a cell of words, which may run on to the right.
    pub fn first(&self, cell: Rect) -> usize {
        self.touched(cell).next().unwrap_or_else(|| self.nearest(cell))
    }

    pub fn around(&self, first: usize, last: usize) -> Rect {
        Rect::around([self.0[first], self.0[last]])
    }
}
