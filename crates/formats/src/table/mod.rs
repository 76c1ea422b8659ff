//! Tables from any format: their cells, their titles and their headers.

mod cells;
mod columns;
mod continued;
pub mod csv;
mod edges;
mod grid;
mod header;
mod lines;
mod sections;
mod sheet;

pub use cells::{could_be_header, is_numeric, join};
pub use continued::{ContinuedCells, Continues};
pub use edges::{EdgedCell, EdgedRow, grid_by_edges};
pub use grid::Grid;
pub use header::Header;
pub use sheet::{end_sheet, start_sheet};
