//! Tables from any format: their cells, their titles and their headers.

mod cells;
pub mod csv;
mod grid;
mod sheet;

pub use cells::{could_be_header, is_numeric, join};
pub use grid::{Grid, Header};
pub use sheet::{end_sheet, start_sheet};
