//! Texts in, vectors and relevance scores out.
//!
//! An [`Embedder`] tokenizes and pools around any [`Runtime`]. [`Encoder`] is the fused runtime for
//! BERT models. [`Reranker`], [`SparseEncoder`] and [`LateInteraction`] put other heads on it.

mod config;
mod dense;
mod embedder;
mod encoder;
mod errors;
mod gpu;
mod late_interaction;
mod layers;
mod memory;
mod reranker;
mod runtime;
mod sparse;
mod tokenizer;
mod weights;

pub use dense::{Activation, Dense};
pub use embedder::{Embedder, Pooling};
pub use encoder::Encoder;
pub use gpu::GpuModel;
pub use late_interaction::{Alignment, LateInteraction, Markers, TokenMatch};
pub use reranker::Reranker;
pub use runtime::Runtime;
pub use sparse::SparseEncoder;
pub use tokenizer::{AnyTokenizer, BertTokenizer, Input, Template, Tokenizer};
pub use weights::{Format, HIDDEN_STATES, Weights, external_files, quantize, with_external_data};
