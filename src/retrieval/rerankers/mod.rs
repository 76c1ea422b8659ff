//! The stages that reorder the best passages with a slower, better model.

mod cross_encoder;
mod excerpts;

use super::stage::Rescorer;

/// They run in this order. The verdict takes the opinion of the last that has one.
pub const RERANKERS: &[&dyn Rescorer] = &[&excerpts::Excerpts, &cross_encoder::CrossEncoder];
