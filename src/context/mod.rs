//! From ranked hits to the passages of a prompt: repeats dropped, neighbours joined, all within a
//! token budget, and each wrapped so that its text stays data.
//!
//! The thresholds here are judgements, not fits to data; `tokens` says how its rates were checked.

pub(crate) mod cuts;
mod markup;
mod pack;
mod seams;
mod source;
mod tokens;

pub use markup::{Element, inert};
pub use pack::{Packed, hits_wanted, pack, strongest_at_both_ends};
pub(crate) use seams::Seams;
pub use source::Source;
pub use tokens::{clip, estimate_tokens};

pub use crate::text::reads_as_english;

#[cfg(test)]
mod tests;
