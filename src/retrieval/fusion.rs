//! Combines rankings. Every result is scaled so that scores lie between about 0 and 1.

use super::{
    Scope, Scored,
    request::{DEPTH, Fusion},
    scope::relative_to_best,
};
use rustc_hash::{FxHashMap, FxHashSet};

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

/// One search's part in a fusion.
pub struct Input {
    pub weight: f32,
    pub shares: FxHashMap<u32, f32>,
    /// The others' candidates that this search could not have found.
    pub unindexed: FxHashSet<u32>,
}

/// The weighted sum of the searches' shares. Where one could not have found a chunk, as before it
/// is embedded, the mean of the others stands in, so that the chunk is not penalised.
pub fn fuse(scope: &Scope, inputs: &[Input]) -> Vec<Scored> {
    let chunks: FxHashSet<u32> =
        inputs.iter().flat_map(|input| input.shares.keys()).copied().collect();
    let score = |at: &u32| {
        let share = |input: &Input| input.shares.get(at).copied().unwrap_or(0.0);
        let knows = |input: &&Input| !input.unindexed.contains(at);
        let mean =
            inputs.iter().map(share).sum::<f32>() / inputs.iter().filter(knows).count() as f32;
        let part = |input: &Input| input.weight * if knows(&input) { share(input) } else { mean };
        Scored { at: *at, score: inputs.iter().map(part).sum() }
    };
    scope.best(chunks.iter().map(score), chunks.len())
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

/// Adds to each chunk's score a share of its best score in the other rankings.
pub fn with_best_of(
    scope: &Scope,
    ranking: &[Scored],
    others: &[Vec<Scored>],
    weight: f32,
) -> Vec<Scored> {
    let mut scores = FxHashMap::<u32, f32>::default();
    for scored in others.iter().flat_map(|other| relative_to_best(other)) {
        let best = scores.entry(scored.at).or_default();
        *best = best.max(scored.score * weight);
    }
    for scored in ranking {
        *scores.entry(scored.at).or_default() += scored.score * (1.0 - weight);
    }
    scope.best(scores.into_iter().map(|(at, score)| Scored { at, score }), ranking.len().max(DEPTH))
}
