//! What can be said of documents without a question or a model: how two differ, what one is about,
//! and which belong together.
//!
//! The counts, sizes and shares in this folder are judgements, not fits to data.

mod compare;
pub(crate) mod groups;
pub(crate) mod phrases;
pub(crate) mod questions;
pub(crate) mod shingles;
pub(crate) mod summary;
mod text;

pub use compare::{Change, ChangeKind, Comparison, Version};
pub(crate) use {
    compare::{compare, expect_comparable},
    text::Text,
};
