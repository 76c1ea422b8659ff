//! The stages that reorder the best passages with a slower, better model.

mod cross_encoder;

use super::stage::Rescorer;

/// They run in this order. The last that runs gives the verdict.
pub const RERANKERS: &[&dyn Rescorer] = &[&cross_encoder::CrossEncoder];
