//! Weighs the signs that passages support a claim, with one small logistic model for the embedder,
//! one for the reranker and one for words alone.

use serde::Serialize;

/// What the words say.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overlap {
    /// The most of the claim's terms that two neighbouring sentences have, over the square root of
    /// their number. A plain share would wrong long claims, and a plain count short ones.
    pub together: f32,
    /// How many of the claim's pairs of neighbouring terms the passages have.
    pub pairs: usize,
    pub missing_names: usize,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Signals {
    #[serde(flatten)]
    pub overlap: Overlap,
    /// Of the claim and the nearest of its best sentences, under [`FITTED_EMBEDDER`].
    pub cosine: Option<f32>,
    /// The reranker's, for the claim and those sentences together. Beside a cosine it gains nothing.
    pub logit: Option<f32>,
}

/// Another embedder's cosines lie on another scale.
pub const FITTED_EMBEDDER: &str = "all-MiniLM-L6-v2";
/// A list of names is not as many reasons for doubt.
const MOST_NAMES: usize = 2;

/// Of a logistic model. They were fitted on ExpertQA and MTRAG-UN, as docs/citations.md describes.
struct Weights {
    /// Set so that about one in twelve of ExpertQA's supported claims gets a flag of any kind.
    constant: f32,
    /// For the strongest sign at hand: the cosine, the logit, or else `together`.
    likeness: f32,
    pairs: f32,
    names: f32,
}

const BY_EMBEDDER: Weights = Weights { constant: 2.58, likeness: -5.81, pairs: -0.48, names: 0.51 };
const BY_RERANKER: Weights =
    Weights { constant: -0.99, likeness: -0.22, pairs: -0.24, names: 0.61 };
const BY_WORDS: Weights = Weights { constant: 0.51, likeness: -0.76, pairs: -0.9, names: 0.83 };

impl Signals {
    /// In log odds, shifted so that a claim is flagged above zero.
    pub fn doubt(&self) -> f32 {
        let Overlap { together, pairs, missing_names } = self.overlap;
        let (weights, likeness) = match (self.cosine, self.logit) {
            (Some(cosine), _) => (BY_EMBEDDER, cosine),
            (None, Some(logit)) => (BY_RERANKER, logit),
            (None, None) => (BY_WORDS, together),
        };
        weights.constant
            + weights.likeness * likeness
            + weights.pairs * (pairs as f32).ln_1p()
            + weights.names * missing_names.min(MOST_NAMES) as f32
    }
}
