//! Judges whether the passages found can answer the question.

use super::{Evidence, Hit, Scope, Scored, Verdict, keyword::Matches};
use crate::{host::Thresholds, text::Language};
use serde_json::{Value, json};

/// Scores lie between 0 and 1, so a lead of a tenth makes a passage e times as likely.
const SOFTMAX_TEMPERATURE: f32 = 0.1;
/// Set on XQuAD in five languages; see docs/retrieval.md.
const COVERAGE: Thresholds = Thresholds { weak: 0.25, strong: 0.7 };
/// Many of a question's pairs of characters span two words, and are in no passage.
const COVERAGE_OF_PAIRS: Thresholds = Thresholds { weak: 0.1, strong: 0.6 };

/// One measure of how well the best passage fits the question.
#[derive(Clone, Copy)]
pub struct Signal {
    /// Its key in the trace.
    name: &'static str,
    basis: &'static str,
    pub score: f32,
    pub verdict: Verdict,
}

impl Signal {
    pub fn new(name: &'static str, basis: &'static str, score: f32, least: Thresholds) -> Self {
        let verdict = match score {
            _ if score >= least.strong => Verdict::Strong,
            _ if score >= least.weak => Verdict::Weak,
            _ => Verdict::None,
        };
        Self { name, basis, score, verdict }
    }
}

/// Whether the question and the leading passages are all English, as far as can be told.
pub fn is_english(scope: &Scope, ranking: &[Scored], question: Language) -> bool {
    question.may_be_english()
        && ranking.iter().take(3).all(|scored| scope.language_of(scored.at).may_be_english())
}

/// Each is the best over the leading passages.
pub struct Signals {
    pub of_retrievers: Vec<Signal>,
    pub of_reranker: Option<Signal>,
    /// The share of the question's words in one passage, by IDF.
    coverage: Signal,
    has_passages: bool,
    /// Missing words then prove nothing.
    crosses_languages: bool,
    pub needs_multilingual_model: bool,
}

impl Signals {
    /// Those that need no model.
    pub fn read(scope: &Scope, best: &[Scored], matches: &Matches, question: Language) -> Self {
        let is_in_pairs = matches!(question.code(), "zh" | "ja" | "ko");
        let least = if is_in_pairs { COVERAGE_OF_PAIRS } else { COVERAGE };
        let share =
            best.iter().map(|scored| matches.coverage(scope, scored.at)).fold(0.0, f32::max);
        let differs = |passage: Language| {
            passage.kin() != question && !(passage.may_be_english() && question.may_be_english())
        };
        Self {
            of_retrievers: Vec::new(),
            of_reranker: None,
            coverage: Signal::new("coverage", "keywords", share, least),
            has_passages: !best.is_empty(),
            crosses_languages: best.iter().any(|scored| differs(scope.language_of(scored.at))),
            needs_multilingual_model: !is_english(scope, best, question)
                && best.iter().any(|scored| scope.has_english_only_model(scored.at)),
        }
    }

    /// By the reranker if it ran, else by the kindest of the others.
    pub fn judge(&self) -> Evidence {
        let of_models = self.of_retrievers.iter().filter(|_| !self.needs_multilingual_model);
        let kindest =
            of_models.fold(self.coverage, |a, &b| if b.verdict >= a.verdict { b } else { a });
        let Signal { basis, score, verdict, .. } = self.of_reranker.unwrap_or(kindest);
        // No model may deny a passage that has every word, nor words deny one in another language.
        let is_undeniable =
            self.coverage.score >= 1.0 || (self.crosses_languages && basis == self.coverage.basis);
        let floor = if self.has_passages && is_undeniable { Verdict::Weak } else { Verdict::None };
        Evidence { verdict: verdict.max(floor), basis: basis.to_owned(), score }
    }

    pub fn detail(&self) -> Value {
        let mut detail = json!({
            "hasPassages": self.has_passages,
            "crossesLanguages": self.crosses_languages,
            "needsMultilingualModel": self.needs_multilingual_model,
        });
        for signal in self.of_retrievers.iter().chain(&self.of_reranker).chain([&self.coverage]) {
            detail[signal.name] = signal.score.into();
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
