//! The first-stage searches, whose rankings are fused.

mod bm25;
mod dense;
mod sparse;

use super::stage::Retriever;

/// The first leads where another does not read the language.
pub const RETRIEVERS: &[&dyn Retriever] = &[&bm25::Bm25, &dense::Dense, &sparse::Sparse];
