//! Reads a question's wording, and knows nothing of a library. Every rule that depends on how
//! people phrase things in English is here. For other languages, answering has a model translate
//! the question first, where there is one.

pub mod details;
pub mod place;
pub mod table;
