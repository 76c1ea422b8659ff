//! Texts in, vectors and relevance scores out.
//!
//! An [`Embedder`] tokenizes and pools around any [`Runtime`]. [`Encoder`] is the fused runtime for
//! BERT models, and [`Reranker`] puts a classifier on top of it.

mod config;
mod embedder;
mod encoder;
mod errors;
mod memory;
mod reranker;
mod tokenizer;
mod weights;

pub use embedder::{Embedder, Pooling, Runtime};
pub use encoder::Encoder;
pub use reranker::Reranker;
pub use tokenizer::{AnyTokenizer, BertTokenizer, Input, Template, Tokenizer};
pub use weights::{Format, Weights, quantize};
