//! How much of their text two documents share. Vectors cannot tell a copy from a contract of the
//! same kind.

use crate::{
    index::StoredChunk,
    text::{analyse::tokens, skip_utf16},
};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

const WORDS: usize = 4;
/// Changing one word in fifteen leaves about this much.
pub const NEAR_DUPLICATE: f32 = 0.75;

/// The hash of each run of four words.
pub struct Shingles(FxHashSet<u32>);

impl Shingles {
    pub fn of(passages: &[StoredChunk]) -> Self {
        let mut words = Vec::new();
        for passage in passages {
            tokens(skip_utf16(&passage.text, passage.lead), &mut |token| {
                words.extend(token.kind.is_primary().then(|| FxBuildHasher.hash_one(token.folded)));
            });
        }
        let runs = words.windows(WORDS.min(words.len()).max(1));
        Self(runs.map(|run| FxBuildHasher.hash_one(run) as u32).collect())
    }

    /// Dice's coefficient.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.0.intersection(&other.0).count();
        2.0 * shared as f32 / (self.0.len() + other.0.len()).max(1) as f32
    }
}
