//! The places that a question names, such as "page 12".

use std::ops::Range;

/// The bytes of the question that name a place, and so are not words to search for.
pub fn spans(_question: &str) -> Vec<Range<usize>> {
    Vec::new()
}
