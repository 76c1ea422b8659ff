//! Judges whether the passages found can answer the question. docs/retrieval.md says on which
//! data the thresholds were set.

use super::{Evidence, Hit, Scope, Scored, Verdict, keyword::Matches, vector::QueryVectors};
use crate::{Result, text::Language};
use serde::Serialize;

pub const FOREIGN_KEYWORD_WEIGHT: f32 = 0.85;
/// Scores lie between 0 and 1, so a lead of a tenth makes a passage e times as likely.
const SOFTMAX_TEMPERATURE: f32 = 0.1;

/// The least value that is weak evidence, and the least that is strong.
struct Thresholds(f32, f32);

const LOGIT: Thresholds = Thresholds(-3.0, 2.0);
const COSINE: Thresholds = Thresholds(0.25, 0.5);
const COVERAGE: Thresholds = Thresholds(0.25, 0.7);
/// Many of a question's pairs of characters span two words, and are in no passage.
const COVERAGE_OF_PAIRS: Thresholds = Thresholds(0.1, 0.6);

impl Thresholds {
    fn judge(&self, value: f32) -> Verdict {
        match value {
            _ if value >= self.1 => Verdict::Strong,
            _ if value >= self.0 => Verdict::Weak,
            _ => Verdict::None,
        }
    }
}

fn may_be_english(language: Language) -> bool {
    [Language::ENGLISH, Language::UNKNOWN].contains(&language)
}

/// Whether the question and the leading passages are all English, as far as can be told.
fn is_english(scope: &Scope, ranking: &[Scored], question: Language) -> bool {
    may_be_english(question)
        && ranking.iter().take(3).all(|scored| may_be_english(scope.language_of(scored.at)))
}

/// A whole question and a passage with no English stop word between them are in a language that
/// the analyser does not know.
pub fn reranker_reads(
    scope: &Scope,
    ranking: &[Scored],
    question: &str,
    language: Language,
) -> bool {
    let is_unknown_language = language == Language::UNKNOWN
        && question.split_whitespace().count() >= 4
        && ranking.first().is_some_and(|best| scope.language_of(best.at) == Language::UNKNOWN);
    !is_unknown_language && is_english(scope, ranking, language)
}

pub fn embedder_reads(scope: &Scope, at: u32) -> bool {
    may_be_english(scope.language_of(at))
        || scope.locate(at).0.model.as_ref().is_none_or(|model| !model.english_only)
}

/// Each is the best over the leading passages.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Signals {
    logit: Option<f32>,
    cosine: Option<f32>,
    /// The share of the question's words in one passage, by IDF.
    coverage: f32,
    #[serde(skip)]
    is_in_pairs: bool,
    has_passages: bool,
    /// Missing words then prove nothing.
    crosses_languages: bool,
    pub needs_multilingual_model: bool,
}

impl Signals {
    pub async fn read(
        scope: &Scope,
        best: &[Scored],
        matches: &Matches,
        vectors: Option<&QueryVectors>,
        question: Language,
        logit: Option<f32>,
    ) -> Result<Self> {
        let mut signals = Self { logit, has_passages: !best.is_empty(), ..Self::default() };
        signals.is_in_pairs = matches!(question.code(), "zh" | "ja" | "ko");
        for scored in best {
            signals.coverage = signals.coverage.max(matches.coverage(scope, scored.at));
            let language = scope.language_of(scored.at);
            signals.crosses_languages |=
                language != question && !(may_be_english(language) && may_be_english(question));
            if let Some(vectors) = vectors
                && let Some(cosine) = vectors.cosine(scope, scored.at).await?
            {
                signals.cosine = Some(signals.cosine.map_or(cosine, |best| best.max(cosine)));
            }
        }
        let is_english_only = |scored: &Scored| {
            scope.locate(scored.at).0.model.as_ref().is_some_and(|model| model.english_only)
        };
        signals.needs_multilingual_model =
            !is_english(scope, best, question) && best.iter().any(is_english_only);
        Ok(signals)
    }

    pub fn judge(&self) -> Evidence {
        let thresholds = if self.is_in_pairs { COVERAGE_OF_PAIRS } else { COVERAGE };
        let by_keywords = thresholds.judge(self.coverage);
        let (basis, score, verdict) =
            match (self.logit, self.cosine.filter(|_| !self.needs_multilingual_model)) {
                (Some(logit), _) => ("reranker", logit, LOGIT.judge(logit)),
                (None, Some(cosine)) if COSINE.judge(cosine) >= by_keywords => {
                    ("similarity", cosine, COSINE.judge(cosine))
                }
                _ => ("keywords", self.coverage, by_keywords),
            };
        // No model may deny a passage that has every word, nor words deny one in another language.
        let is_undeniable = self.coverage >= 1.0 || (self.crosses_languages && basis == "keywords");
        let floor = if self.has_passages && is_undeniable { Verdict::Weak } else { Verdict::None };
        Evidence { verdict: verdict.max(floor), basis: basis.to_owned(), score }
    }
}

/// Sets each hit's weight to the softmax of the scores.
pub fn weigh(hits: &mut [Hit]) {
    let best = hits.iter().map(|hit| hit.score).fold(f32::MIN, f32::max);
    let odds = |hit: &Hit| ((hit.score - best) / SOFTMAX_TEMPERATURE).exp();
    let total: f32 = hits.iter().map(odds).sum();
    hits.iter_mut().for_each(|hit| hit.weight = odds(hit) / total);
}
