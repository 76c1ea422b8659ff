//! Texts in, vectors and relevance scores out.
//!
//! An [`Embedder`] tokenizes and pools around any [`Runtime`]. [`Encoder`] is the fused runtime for
//! BERT models, and [`Reranker`] puts a classifier on top of it.

mod config;
mod embedder;
mod encoder;
mod reranker;
mod tokenizer;
mod weights;

pub use embedder::{Embedder, Pooling, Runtime};
pub use encoder::Encoder;
pub use reranker::Reranker;
pub use tokenizer::{Input, Tokenizer};
pub use weights::{Format, Weights, quantize};

use citelet_document::{Error, Result};

/// The model's files are damaged, or disagree with each other.
fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new("model-invalid", cause.to_string())
}

/// The model may be sound, but the fused encoder does not run it.
fn unsupported(cause: impl std::fmt::Display) -> Error {
    Error::new("model-unsupported", cause.to_string())
}
