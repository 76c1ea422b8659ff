//! The stages that reorder the best passages with a slower, better model.

mod cross_encoder;
mod excerpts;
mod late_interaction;
mod shortlist;

use super::stage::Rescorer;

/// They run in this order. The verdict takes the opinion of the last that has one.
pub const RERANKERS: &[&dyn Rescorer] =
    &[&excerpts::Excerpts, &cross_encoder::CrossEncoder, &late_interaction::LateInteraction];
