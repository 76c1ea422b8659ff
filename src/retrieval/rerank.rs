//! Cross-encoder reranking of a shortlist.

use super::{Hit, Scope, Scored, error::QueryError};
use crate::{
    Result,
    host::{Clock, Reranker},
};

/// The time budget is checked between batches.
const BATCH: usize = 6;
/// How many logits are worth the whole range of first-stage scores.
const LOGIT_RANGE: f32 = 10.0;

/// The logits of as many passages, from the best on, as the budget allows.
pub async fn score(
    reranker: &dyn Reranker,
    clock: &dyn Clock,
    query: &str,
    passages: &[Hit],
    budget: Option<f64>,
) -> Result<Vec<f32>> {
    let start = clock.now();
    let mut logits = Vec::new();
    for batch in passages.chunks(if budget.is_some() { BATCH } else { passages.len().max(1) }) {
        let texts: Vec<String> = batch.iter().map(Hit::text_in_context).collect();
        let scores = reranker.score(query, &texts).await?;
        if scores.len() != texts.len() || scores.iter().any(|score| !score.is_finite()) {
            return Err(QueryError::BadLogits.into());
        }
        logits.extend(scores);
        if budget.is_some_and(|budget| clock.now() - start >= budget) {
            break;
        }
    }
    Ok(logits)
}

/// Softplus. Far below zero the model has only said "not this one", and its order there is noise.
fn relevance(logit: f32) -> f32 {
    logit.max(0.0) + (-logit.abs()).exp().ln_1p()
}

/// Mixes the logits into the first scores of `ranking`. What was not scored stays behind.
pub fn blend(scope: &Scope, ranking: &[Scored], logits: &[f32], weight: f32) -> Vec<Scored> {
    let best = relevance(logits.iter().copied().fold(f32::MIN, f32::max));
    let worst = logits.iter().copied().fold(f32::MAX, f32::min);
    let mixed = |(rank, scored): (usize, &Scored)| {
        let own = relevance(*logits.get(rank).unwrap_or(&worst));
        let by_reranker = 1.0 + (own - best) / LOGIT_RANGE;
        Scored { score: (1.0 - weight) * scored.score + weight * by_reranker, ..*scored }
    };
    let mut mixed: Vec<Scored> = ranking.iter().enumerate().map(mixed).collect();
    let rest = mixed.split_off(logits.len());
    [scope.best(mixed, logits.len()), rest].concat()
}
