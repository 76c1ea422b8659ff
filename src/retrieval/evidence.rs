//! Judges whether the passages found can answer the question.

use super::{
    Evidence, Hit, Scope, Scored, Verdict,
    keyword::Matches,
    verdict::{self, Features},
};
use crate::{host::Thresholds, text::Language};
use serde_json::{Value, json};

/// Scores lie between 0 and 1, so a lead of a tenth makes a passage e times as likely.
const SOFTMAX_TEMPERATURE: f32 = 0.1;
/// Many of a question's pairs of characters span two words, and are in no passage. Set on XQuAD.
const UNMATCHABLE_PAIRS: f32 = 0.15;
/// Beyond these sizes there is too little data, and a trend carried on to a million passages would
/// refuse everything.
const FEW_CHUNKS: usize = 10;
const MANY_CHUNKS: usize = 500;
/// A lone hit is no better for having no rival.
const MOST_MARGIN: f32 = 0.4;

/// A model's score.
#[derive(Clone, Copy)]
pub struct Signal {
    pub own: f32,
    /// On the scale of the default model.
    pub usual: f32,
}

/// What a reranker makes of the shortlist.
#[derive(Clone, Copy)]
pub struct Reranked {
    pub best: Signal,
    /// By how much it prefers the passage that comes first to any other. It may be negative.
    pub lead: f32,
}

/// Whether the question and the leading passages are all English, as far as can be told.
pub fn is_english(scope: &Scope, ranking: &[Scored], question: Language) -> bool {
    question.may_be_english()
        && ranking.iter().take(3).all(|scored| scope.language_of(scored.at).may_be_english())
}

/// Each is the best over the leading passages.
pub struct Signals {
    pub similarity: Option<Signal>,
    pub reranked: Option<Reranked>,
    /// How surely the question names a document.
    pub named: f32,
    /// The question points at the document, or at a place that was found.
    pub is_in_place: bool,
    /// It asks for all that is in that place.
    pub is_the_place: bool,
    /// The share of the question's words in one passage, by IDF.
    coverage: f32,
    is_in_pairs: bool,
    /// Of the first passage's score over the second's.
    margin: f32,
    chunks: usize,
    has_passages: bool,
    /// Missing words then prove nothing.
    crosses_languages: bool,
    pub needs_multilingual_model: bool,
}

impl Signals {
    /// Those that need no model.
    pub fn read(scope: &Scope, best: &[Scored], matches: &Matches, question: Language) -> Self {
        let score = |rank: usize| best.get(rank).map_or(0.0, |scored| scored.score);
        let differs = |passage: Language| {
            passage.kin() != question && !(passage.may_be_english() && question.may_be_english())
        };
        Self {
            similarity: None,
            reranked: None,
            named: 0.0,
            is_in_place: false,
            is_the_place: false,
            coverage: best
                .iter()
                .map(|scored| matches.coverage(scope, scored.at))
                .fold(0.0, f32::max),
            is_in_pairs: matches!(question.code(), "zh" | "ja" | "ko"),
            margin: (score(0) - score(1)).min(MOST_MARGIN),
            chunks: scope.admitted_chunks(),
            has_passages: !best.is_empty(),
            crosses_languages: best.iter().any(|scored| differs(scope.language_of(scored.at))),
            needs_multilingual_model: !is_english(scope, best, question)
                && best.iter().any(|scored| scope.has_english_only_model(scored.at)),
        }
    }

    /// The question as it was asked has the words that chose the documents, and may fit better.
    pub fn with(self, as_asked: Self) -> Self {
        let similarities = self.similarity.into_iter().chain(as_asked.similarity);
        Self {
            similarity: similarities.max_by(|a, b| a.usual.total_cmp(&b.usual)),
            coverage: self.coverage.max(as_asked.coverage),
            chunks: as_asked.chunks,
            ..self
        }
    }

    fn features(&self) -> Features {
        let is_discounted = self.is_in_pairs && self.coverage > 0.0;
        Features {
            logit: self.reranked.map(|reranked| reranked.best.usual),
            cosine: self
                .similarity
                .filter(|_| !self.needs_multilingual_model)
                .map(|cosine| cosine.usual),
            coverage: (self.coverage + if is_discounted { UNMATCHABLE_PAIRS } else { 0.0 })
                .min(1.0),
            size: (self.chunks.clamp(FEW_CHUNKS, MANY_CHUNKS) as f32).ln(),
            named: self.named,
            margin: self.margin,
            lead: self.reranked.map_or(0.0, |reranked| reranked.lead),
        }
    }

    pub fn judge(&self) -> Evidence {
        let features = self.features();
        let (basis, score) =
            match (self.reranked, self.similarity.filter(|_| features.cosine.is_some())) {
                (Some(reranked), _) => ("reranker", reranked.best.own),
                (None, Some(cosine)) => ("similarity", cosine.own),
                (None, None) => ("keywords", self.coverage),
            };
        let (verdict, confidence) = verdict::judge(&features);
        // A refusal takes agreement: every word, or the reranker, is enough to speak against it. Nor
        // may words deny a passage in another language.
        let is_undeniable = self.coverage >= 1.0
            || self.is_in_place
            || features.logit.is_some_and(|logit| logit >= Thresholds::LOGIT.weak)
            || (self.crosses_languages
                && features.cosine.is_none_or(|cosine| cosine >= Thresholds::COSINE.weak));
        let (verdict, confidence) = match () {
            () if !self.has_passages => (Verdict::None, 0.0),
            () if self.is_the_place => (Verdict::Strong, 1.0),
            () if is_undeniable => (verdict.max(Verdict::Weak), confidence.max(0.5)),
            () => (verdict, confidence),
        };
        Evidence { verdict, basis: basis.to_owned(), score, confidence }
    }

    pub fn detail(&self) -> Value {
        let mut detail = json!({
            "coverage": self.coverage,
            "features": self.features(),
            "isInPlace": self.is_in_place,
            "hasPassages": self.has_passages,
            "crossesLanguages": self.crosses_languages,
            "needsMultilingualModel": self.needs_multilingual_model,
        });
        for (name, signal) in
            [("cosine", self.similarity), ("logit", self.reranked.map(|it| it.best))]
        {
            if let Some(signal) = signal {
                detail[name] = signal.own.into();
            }
        }
        detail
    }
}

/// Sets each hit's weight to the softmax of the scores.
pub fn weigh(hits: &mut [Hit]) {
    let best = hits.iter().map(|hit| hit.score).fold(f32::MIN, f32::max);
    let odds = |hit: &Hit| ((hit.score - best) / SOFTMAX_TEMPERATURE).exp();
    let total: f32 = hits.iter().map(odds).sum();
    hits.iter_mut().for_each(|hit| hit.weight = odds(hit) / total);
}
