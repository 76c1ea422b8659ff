//! What the file readers hand to the core. A crate of its own, so that an edit to the core
//! never rebuilds the readers.

mod document;
mod error;

pub use document::{Block, BlockKind, Document, Place, TextBox, Warning};
pub use error::{Error, Result};
