//! Search by meaning with no model: a vector for each word, and a short code for each chunk, in one
//! space. Both are in small blobs, so that a visitor fetches only what a query needs.
//!
//! They are an addition to a published library, and fit only the segments that they were made for.
//! No export has them, and the next commit drops them.

mod basis;
mod rounding;
mod stored;
mod write;

pub use basis::add_to;
pub use rounding::{DIMENSIONS, Point, dot, to_unit_length};
pub use stored::{Codes, WordVectors};
pub use write::{MAX_CHUNKS, Writer};
