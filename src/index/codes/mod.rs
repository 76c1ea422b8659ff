//! A large batch of vectors, in three tiers. Each is coded as its part along the nearest of some
//! centroids, and a rotated residual, as in RaBitQ (Gao and Long, 2024).
//!
//! 1. The residual's signs, one bit for each dimension, are held in memory and scanned.
//! 2. Two more bits for each dimension, in pages, reorder the best few hundred.
//! 3. The int8 vectors, in pages, give the best few their true scores.
//!
//! The middle tier is there because a read from IndexedDB costs as much as scanning tens of
//! thousands of codes, and the int8 vectors of a large library do not fit in memory.

mod clusters;
mod estimate;
mod nearest;
mod rotation;
mod stored;
#[cfg(test)]
mod tests;
mod write;

pub use nearest::{Neighbour, Target, nearest};
pub(super) use rotation::Rotation;
pub use stored::{Codes, MAX_ROWS};
pub use write::write;
