//! Turns text into words, terms and sentences. One analyser serves both index and query.

mod sentences;
mod size;

pub use sentences::sentences;
pub use size::{utf16_len, word_pieces};
