//! Combines rankings. Every result is scaled so that scores lie between about 0 and 1.

use super::{Scope, Scored, request::Fusion};
use rustc_hash::FxHashMap;

impl Fusion {
    /// What each chunk of one ranking brings to a fusion, from 0 to 1.
    pub fn shares(
        self,
        ranking: &[Scored],
        depth: usize,
        rrf_constant: f32,
    ) -> FxHashMap<u32, f32> {
        let (Some(best), Some(worst)) = (ranking.first(), ranking.last()) else {
            return FxHashMap::default();
        };
        // A short list has left nothing out, and its last entry may be nearly as good as its first.
        let floor = if ranking.len() < depth { worst.score.min(0.0) } else { worst.score };
        let share = |rank: usize, score: f32| match self {
            Self::Rrf => (rrf_constant + 1.0) / (rrf_constant + 1.0 + rank as f32),
            Self::Blend if best.score > floor => (score - floor) / (best.score - floor),
            Self::Blend => 1.0,
        };
        ranking
            .iter()
            .enumerate()
            .map(|(rank, scored)| (scored.at, share(rank, scored.score)))
            .collect()
    }
}

/// The weighted sum of two searches' shares. A chunk that is not embedded yet is judged by its
/// keywords alone, so that it is not penalised.
pub fn fuse(
    scope: &Scope,
    keyword: &FxHashMap<u32, f32>,
    vector: &FxHashMap<u32, f32>,
    unembedded: &[u32],
    keyword_weight: f32,
) -> Vec<Scored> {
    let score = |at: &u32| {
        let share = |shares: &FxHashMap<u32, f32>| shares.get(at).copied().unwrap_or(0.0);
        let by_vector = share(if unembedded.contains(at) { keyword } else { vector });
        Scored {
            at: *at,
            score: keyword_weight * share(keyword) + (1.0 - keyword_weight) * by_vector,
        }
    };
    let all = keyword.keys().chain(vector.keys().filter(|at| !keyword.contains_key(at)));
    scope.best(all.map(score), keyword.len() + vector.len())
}

/// The mean of each chunk's scores over the rankings of several wordings.
pub fn mean(scope: &Scope, rankings: &[Vec<Scored>]) -> Vec<Scored> {
    let mut sums = FxHashMap::<u32, f32>::default();
    for scored in rankings.iter().flatten() {
        *sums.entry(scored.at).or_default() += scored.score / rankings.len() as f32;
    }
    let count = sums.len();
    scope.best(sums.into_iter().map(|(at, score)| Scored { at, score }), count)
}
