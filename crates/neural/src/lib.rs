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
pub use tokenizer::{AnyTokenizer, BertTokenizer, Input, Template, Tokenizer};
pub use weights::{Format, Weights, quantize};

use citelet_document::{Error, Result};

/// Makes room for many small allocations at once. Left to itself, a wasm heap grows by 64 KiB at a
/// time, and each step is slow: a large vocabulary then takes seven times as long to load.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    let _ = room.try_reserve_exact(bytes);
    std::hint::black_box(room);
}

/// The model's files are damaged, or disagree with each other.
fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new("model-invalid", cause.to_string())
}

/// The model may be sound, but the fused encoder does not run it.
fn unsupported(cause: impl std::fmt::Display) -> Error {
    Error::new("model-unsupported", cause.to_string())
}
