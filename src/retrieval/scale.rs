//! Estimates the [`Thresholds`] of a model that brings none. Its scores for a few questions, with
//! their own passages and with the others', are compared with those of the default model.

use super::vector::cosine;
use crate::{
    Result,
    host::{Embedder, Model, Purpose, Reranker, Thresholds},
};

/// Model-written. The figures below must be measured again if these change.
const PROBES: [(&str, &str); 8] = [
    (
        "How long do I have to return something?",
        "Goods may be sent back within thirty days of delivery for a full refund, if they are unused and in their packaging.",
    ),
    (
        "Why do leaves change colour in autumn?",
        "As the days shorten, trees stop making chlorophyll, and the yellow and red pigments in their leaves begin to show.",
    ),
    (
        "Who pays when the boiler breaks?",
        "The landlord keeps the heating, the boiler and the roof in repair at their own cost. The tenant reports any fault within a week.",
    ),
    (
        "How do I undo my last commit?",
        "To take back the latest commit and keep its changes in the working tree, run git reset with the soft option.",
    ),
    (
        "What was the revenue last year?",
        "Net sales rose by eight per cent to 4.2 billion dollars in the past fiscal year, mostly through higher prices.",
    ),
    (
        "What are the side effects of the drug?",
        "The commonest adverse reactions to the medicine were nausea, headache and dizziness, each in about one patient in ten.",
    ),
    (
        "When did the western Roman empire end?",
        "The last emperor in the west, Romulus Augustulus, was deposed in 476, which is taken as the fall of Rome.",
    ),
    (
        "How long should bread dough rise?",
        "Cover the bowl and leave the dough in a warm place for about two hours, until it has doubled in size.",
    ),
];

/// A model's mean score for a question with another's passage, and with its own.
#[derive(Clone, Copy)]
struct Means {
    unrelated: f32,
    related: f32,
}

/// Of the default models. tests/node/models-own.test.js checks them.
const COSINES: Means = Means { unrelated: 0.048, related: 0.585 };
const LOGITS: Means = Means { unrelated: -11.2, related: -0.6 };

impl Means {
    /// Takes each score with whether it is of a question's own passage.
    fn of(scores: &[(bool, f32)]) -> Self {
        let mean = |is_own: bool| {
            let own = || scores.iter().filter(|score| score.0 == is_own).map(|score| score.1);
            own().sum::<f32>() / own().count() as f32
        };
        Self { unrelated: mean(false), related: mean(true) }
    }

    /// A model that cannot tell the probes apart is taken to have the usual scale.
    fn thresholds(self, default: Self, usual: Thresholds) -> Thresholds {
        let as_scale = |means: Self| Thresholds { weak: means.unrelated, strong: means.related };
        let moved = |score| as_scale(default).rescale(score, as_scale(self));
        let own = Thresholds { weak: moved(usual.weak), strong: moved(usual.strong) };
        if own.weak < own.strong && own.strong.is_finite() { own } else { usual }
    }
}

pub async fn of_embedder(embedder: &dyn Embedder, model: &Model) -> Result<Thresholds> {
    let (questions, passages): (Vec<_>, Vec<_>) =
        PROBES.iter().map(|&(question, passage)| (question.to_owned(), passage.to_owned())).unzip();
    let questions = embedder.embed(model, Purpose::Query, &questions).await?;
    let passages = embedder.embed_urgently(model, &passages).await?;
    let mut scores = Vec::new();
    for (own, question) in questions.iter().enumerate() {
        let all = passages.iter().enumerate();
        scores.extend(all.map(|(at, passage)| (at == own, cosine(question, passage))));
    }
    Ok(Means::of(&scores).thresholds(COSINES, Thresholds::COSINE))
}

pub async fn of_reranker(reranker: &dyn Reranker) -> Result<Thresholds> {
    let mut scores = Vec::new();
    for (at, (question, own)) in PROBES.iter().enumerate() {
        let passages = [own, &PROBES[(at + 1) % PROBES.len()].1].map(|text| text.to_string());
        scores.extend([true, false].into_iter().zip(reranker.score(question, &passages).await?));
    }
    Ok(Means::of(&scores).thresholds(LOGITS, Thresholds::LOGIT))
}
