//! XLSX and XLSB. Each reader fills the sheets of [`crate::spreadsheet`].

mod comments;
mod controls;
mod objects;
pub mod xlsb;
pub mod xlsx;
mod xlsx_text;
