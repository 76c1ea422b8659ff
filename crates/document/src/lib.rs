//! What the file readers hand to the core. A crate of its own, so that an edit to the core
//! never rebuilds the readers.

mod document;
mod error;
mod page_numbers;

pub use document::{Block, BlockKind, Document, Place, TextBox, Warning};
pub use error::{Error, Result};
pub use page_numbers::{PageLabel, PageRun, roman_value};
