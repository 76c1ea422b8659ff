//! Tables whose rows state only where their cells end, as those of RTF and of old Word files do.

use super::{ContinuedCells, Continues, grid::Grid};
use citelet_document::Result;

/// In twentieths of a point. Edges that are nearer to each other are one line to the eye.
const TOLERANCE: i32 = 120;

pub struct EdgedCell {
    pub right: i32,
    pub continues: Continues,
    pub text: String,
}

pub struct EdgedRow {
    pub left: i32,
    pub cells: Vec<EdgedCell>,
}

/// The columns are those of the fullest row. Another row's cell covers those that it lies under.
pub fn grid_by_edges(rows: &[EdgedRow]) -> Result<Grid> {
    let fullest = rows.iter().max_by_key(|row| row.cells.len()).map_or(&[][..], |row| &row.cells);
    // How many columns end at an edge or before it.
    let ended =
        |edge: i32| fullest.partition_point(|cell| cell.right <= edge.saturating_add(TOLERANCE));
    let mut cells = ContinuedCells::default();
    for (number, row) in (0..).zip(rows) {
        let mut column = ended(row.left).min(fullest.len() - row.cells.len());
        for (index, cell) in row.cells.iter().enumerate() {
            let room = fullest.len() - (row.cells.len() - index - 1);
            let end = ended(cell.right).clamp(column + 1, room);
            cells.add(number, column as u32..=end as u32 - 1, cell.continues, &cell.text)?;
            column = end;
        }
    }
    Ok(cells.grid)
}
