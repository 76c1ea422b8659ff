//! Two small logistic models: whether passages bear on a question, and whether the first answers
//! it. bench/verdict.js fits their weights, and docs/retrieval.md says on what.

use super::Verdict;
use serde::Serialize;

/// Models' scores are on the default models' scales, and absent where the model had no say.
#[derive(Serialize)]
pub struct Features {
    pub logit: Option<f32>,
    pub cosine: Option<f32>,
    pub coverage: f32,
    /// The logarithm of the number of passages searched. Among more, one is close by chance.
    pub size: f32,
    pub margin: f32,
    pub lead: f32,
}

/// For a constant, and then the features in their order.
type Weights = [f32; 7];

struct Model {
    bears: Weights,
    answers: Weights,
}

const WITH_BOTH: Model = Model { bears: [3.0, 0.9, 6.9, 0.9, 0.0, 0.0, 0.0], answers: [-2.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0] };
const WITH_RERANKER: Model = WITH_BOTH;
const WITH_EMBEDDER: Model = WITH_BOTH;
const WITH_WORDS: Model = WITH_BOTH;

/// The verdict, and the probability that the passages bear on the question.
pub fn judge(features: &Features) -> (Verdict, f32) {
    let Features { logit, cosine, coverage, size, margin, lead } = *features;
    let Model { bears, answers } = match (logit, cosine) {
        (Some(_), Some(_)) => WITH_BOTH,
        (Some(_), None) => WITH_RERANKER,
        (None, Some(_)) => WITH_EMBEDDER,
        (None, None) => WITH_WORDS,
    };
    let values = [1.0, logit.unwrap_or(0.0), cosine.unwrap_or(0.0), coverage, size, margin, lead];
    let log_odds = |weights: Weights| weights.iter().zip(values).map(|(a, b)| a * b).sum::<f32>();
    let verdict = match (log_odds(bears) >= 0.0, log_odds(answers) >= 0.0) {
        (false, _) => Verdict::None,
        (true, false) => Verdict::Weak,
        (true, true) => Verdict::Strong,
    };
    (verdict, 1.0 / (1.0 + (-log_odds(bears)).exp()))
}
