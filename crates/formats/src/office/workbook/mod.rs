//! Excel's workbooks. Each reader fills the sheets of [`crate::spreadsheet`].

mod binary;
mod comments;
mod controls;
mod objects;
mod styles;
pub mod xls;
pub mod xlsb;
pub mod xlsx;
mod xlsx_text;
