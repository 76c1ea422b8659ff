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
    pub named: f32,
    pub margin: f32,
    pub lead: f32,
}

/// For a constant, and then the features in their order.
type Weights = [f32; 8];

struct Model {
    bears: Weights,
    answers: Weights,
}

const WITH_BOTH: Model = Model {
    bears: [7.38, 0.49, 11.16, 1.66, -1.64, 3.91, 0.00, 0.00],
    answers: [-0.05, 0.06, 0.00, 0.00, -0.25, 0.01, 0.21, 0.28],
};
const WITH_RERANKER: Model = Model {
    bears: [10.56, 0.73, 0.00, 1.84, -1.24, 7.17, 0.00, 0.00],
    answers: [-1.02, 0.12, 0.00, 0.39, -0.16, 0.13, 1.10, 0.21],
};
const WITH_EMBEDDER: Model = Model {
    bears: [0.44, 0.00, 14.72, 4.71, -1.33, 2.11, 0.00, 0.00],
    answers: [-0.65, 0.00, 0.01, 1.06, -0.23, 0.00, 3.03, 0.00],
};
const WITH_WORDS: Model = Model {
    bears: [-0.86, 0.00, 0.00, 9.90, -0.35, 4.96, 0.00, 0.00],
    answers: [-2.83, 0.00, 0.00, 2.14, -0.09, 0.00, 4.25, 0.00],
};

/// The verdict, and the probability that the passages bear on the question.
pub fn judge(features: &Features) -> (Verdict, f32) {
    let Features { logit, cosine, coverage, size, named, margin, lead } = *features;
    let Model { bears, answers } = match (logit, cosine) {
        (Some(_), Some(_)) => WITH_BOTH,
        (Some(_), None) => WITH_RERANKER,
        (None, Some(_)) => WITH_EMBEDDER,
        (None, None) => WITH_WORDS,
    };
    let values =
        [1.0, logit.unwrap_or(0.0), cosine.unwrap_or(0.0), coverage, size, named, margin, lead];
    let log_odds = |weights: Weights| weights.iter().zip(values).map(|(a, b)| a * b).sum::<f32>();
    let verdict = match (log_odds(bears) >= 0.0, log_odds(answers) >= 0.0) {
        (false, _) => Verdict::None,
        (true, false) => Verdict::Weak,
        (true, true) => Verdict::Strong,
    };
    (verdict, 1.0 / (1.0 + (-log_odds(bears)).exp()))
}
