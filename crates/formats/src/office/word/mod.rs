//! DOCX, read as if every tracked change were accepted.

mod formatting;
mod inline;
mod numbering;
mod reader;
mod styles;
mod tables;

pub use reader::write;
