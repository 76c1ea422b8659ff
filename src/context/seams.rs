//! Where a table runs on from one chunk into the next.

use super::cuts::{Cut, cut_between};
use crate::retrieval::Hit;
use rustc_hash::FxHashMap;

/// By a chunk's id, the chunks into which a table of it runs on.
#[derive(Default)]
pub struct Seams(FxHashMap<String, Vec<String>>);

impl Seams {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, chunk: &str) -> &[String] {
        self.0.get(chunk).map_or(&[], Vec::as_slice)
    }

    /// From passages in reading order.
    pub fn learn(&mut self, passages: &[Hit]) {
        for (first, next) in passages.iter().zip(passages.iter().skip(1)) {
            if next.position == first.position + 1
                && next.source == first.source
                && cut_between(first, next) == Some(Cut::Table)
            {
                self.0.entry(first.id.clone()).or_default().push(next.id.clone());
                self.0.entry(next.id.clone()).or_default().push(first.id.clone());
            }
        }
    }
}
