//! Resolves the places that a question names to ranges of chunks, and ranks those first.
//!
//! The counts and shares in this folder are judgements, not fits to data.

mod findings;
mod outline;
mod resolve;
mod sections;
mod stage;

pub use findings::Findings;
pub use resolve::{Resolved, fit, opening, resolve};
pub use sections::name_words;
pub(super) use stage::{Places, find};
