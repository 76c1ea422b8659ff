//! What the readers of spreadsheets and charts share: how a cell looks, and what it then says.

pub mod binary;
mod cells;
mod chart;
pub mod excel_xml;
mod hyperlinks;
pub mod numbers;
mod sheet;
mod styles;

pub use cells::{Text, Value};
pub use chart::{Chart, Points};
pub use hyperlinks::{Hyperlink, address, with_place};
pub use sheet::{Area, Sheet, write_sheet};
pub use styles::Styles;
