//! Reads a question's wording, and knows nothing of a library. Every rule that depends on how
//! people phrase things in English is here. For other languages, answering has a model translate
//! the question first, where there is one.

pub mod changes;
pub mod details;
pub mod documents;
pub mod expected;
pub mod focus;
pub mod parts;
pub mod place;
pub mod reference;
pub mod table;
pub mod turn;
mod words;

pub use words::{without, without_words};
