//! Which units to quote.

use super::{units::Unit, wanted::Wanted};
use crate::{
    host::{Reranker, Thresholds},
    retrieval::{Corpus, Hit, vector::cosine},
    sort::Order,
    text::{Language, terms},
};
use std::collections::{HashMap, HashSet};

/// The weights in this file were set on the questions in docs/questions.md.
const UNITS_JUDGED: usize = 10;
/// A further unit is quoted if it scores this share of the best.
const NEARLY_AS_GOOD: f32 = 0.6;
/// The same after a model has spread the scores.
const NEARLY_AS_GOOD_JUDGED: f32 = 0.4;
/// What counts as much as a factor of e in the word match.
const LOGITS_PER_MATCH: f32 = 5.0;
const COSINE_PER_MATCH: f32 = 0.25;
/// What a unit with none of the words scores, where one with all scores 1 more.
const WITHOUT_WORDS: f32 = 0.4;
/// The factor for having a figure or a name, where the question asks for one.
const OF_KIND: f32 = 1.3;
/// The power of its passage's weight.
const TRUST_IN_SEARCH: f32 = 1.0;
/// What a word counts that only an earlier turn has.
const SUBJECT_WEIGHT: f32 = 0.5;

/// The model that picks among the units. Beside the reranker, the embedder gains nothing.
#[derive(Clone, Copy)]
pub enum Judge<'a> {
    Reranker(&'a dyn Reranker),
    Embedder(&'a dyn Corpus),
    None,
}

impl Judge<'_> {
    /// The logarithm of a factor for each unit. If the model fails, the order by words stands.
    async fn opinions<'a>(
        self,
        question: &str,
        units: impl Iterator<Item = &'a Unit<'a>>,
    ) -> Option<Vec<f32>> {
        match self {
            Self::Reranker(reranker) => {
                let logits =
                    reranker.score(question, &Vec::from_iter(units.map(in_context))).await.ok()?;
                let usual = |own| reranker.thresholds().rescale(own, Thresholds::LOGIT);
                Some(logits.into_iter().map(|own| usual(own) / LOGITS_PER_MATCH).collect())
            }
            Self::Embedder(corpus) => {
                let texts: Vec<String> =
                    [question.into()].into_iter().chain(units.map(as_read)).collect();
                let vectors = corpus.embed(&texts).await?.vectors;
                let (question, units) = vectors.split_first()?;
                Some(
                    units
                        .iter()
                        .map(|unit| cosine(question, unit).max(0.0) / COSINE_PER_MATCH)
                        .collect(),
                )
            }
            Self::None => None,
        }
    }
}

struct Candidate<'a> {
    unit: Unit<'a>,
    terms: HashSet<String>,
    score: f32,
}

/// Also gives in how many of the units each term occurs.
fn analysed(
    units: Vec<Unit<'_>>,
    language: Language,
) -> (Vec<Candidate<'_>>, HashMap<String, f32>) {
    let mut frequencies = HashMap::new();
    let terms_of = |unit: &Unit| -> HashSet<String> {
        unit.lead.into_iter().chain([unit.text()]).flat_map(|text| terms(text, language)).collect()
    };
    let all: Vec<_> = units
        .into_iter()
        .map(|unit| Candidate { terms: terms_of(&unit), unit, score: 0.0 })
        .collect();
    for term in all.iter().flat_map(|one| &one.terms) {
        *frequencies.entry(term.clone()).or_default() += 1.0;
    }
    (all, frequencies)
}

fn best_first(candidates: &mut [Candidate]) {
    candidates.order_by(|a, b| b.score.total_cmp(&a.score));
}

/// By the share of the question's words that a unit has, rare ones first, by its passage's weight,
/// by whether it has the kind of thing that is asked for, and by the models.
pub async fn best<'a>(
    units: Vec<Unit<'a>>,
    hits: &[Hit],
    wanted: &Wanted,
    judge: Judge<'_>,
) -> Vec<Unit<'a>> {
    let (mut all, frequencies) = analysed(units, wanted.language);
    let count = all.len() as f32;
    let weighted = wanted
        .terms
        .iter()
        .map(|term| (term, 1.0))
        .chain(wanted.subject_terms.iter().map(|term| (term, SUBJECT_WEIGHT)));
    let idf = |term: &String| {
        frequencies.get(term).map_or(0.0, |frequency| (1.0 + count / frequency).ln())
    };
    let weights: Vec<(&String, f32)> =
        weighted.map(|(term, weight)| (term, weight * idf(term))).collect();
    let total = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::EPSILON);
    for Candidate { unit, terms, score } in &mut all {
        let matched: f32 = weights
            .iter()
            .filter(|(term, _)| terms.contains(*term))
            .map(|(_, weight)| weight)
            .sum();
        let of_kind = if wanted.answers_in(unit.text()).is_empty() { 1.0 } else { OF_KIND };
        *score = of_kind
            * (WITHOUT_WORDS + matched / total)
            * odds_of_passage(unit, hits).powf(TRUST_IN_SEARCH);
    }
    all.retain(|one| one.score > 0.0);
    best_first(&mut all);
    all.truncate(UNITS_JUDGED);
    let mut share = NEARLY_AS_GOOD;
    if all.len() > 1
        && let Some(opinions) =
            judge.opinions(&wanted.question, all.iter().map(|one| &one.unit)).await
    {
        all.iter_mut().zip(opinions).for_each(|(one, opinion)| one.score *= opinion.exp());
        best_first(&mut all);
        share = NEARLY_AS_GOOD_JUDGED;
    }
    let least = all.first().map_or(0.0, |best| best.score * share);
    all.into_iter().take_while(|one| one.score >= least).map(|one| one.unit).collect()
}

/// The weight of the best hit that has part of the unit. A neighbour that only completes one has none.
fn odds_of_passage(unit: &Unit, hits: &[Hit]) -> f32 {
    let own = unit.source.locate(unit.range.clone());
    let has_it = |hit: &&Hit| {
        unit.source.chunks.contains(&hit.id) && hit.start < own.end && own.start < hit.end
    };
    hits.iter().filter(has_it).map(|hit| hit.weight.max(f32::MIN_POSITIVE)).fold(0.0, f32::max)
}

fn as_read(unit: &Unit) -> String {
    match unit.cells() {
        Some(cells) => cells.iter().map(|(name, cell)| format!("{name} {cell}; ")).collect(),
        None => format!("{} {}", unit.lead.unwrap_or_default(), unit.text()),
    }
}

fn in_context(unit: &Unit) -> String {
    format!(
        "{}: {}",
        unit.source.headings.last().unwrap_or(&unit.source.title),
        as_read(unit).trim()
    )
}

/// From each of `count` stretches, the unit that has most of the words that recur in all.
pub fn typical(units: Vec<Unit<'_>>, language: Language, count: usize) -> Vec<Unit<'_>> {
    let (mut all, frequencies) = analysed(units, language);
    for one in &mut all {
        let recurrence: u32 = one.terms.iter().map(|term| (frequencies[term] as u32).ilog2()).sum();
        one.score = recurrence as f32 / (one.terms.len() as f32 + 8.0);
    }
    let stretch = all.len().div_ceil(count).max(1);
    all.chunks_mut(stretch).for_each(best_first);
    all.into_iter().step_by(stretch).map(|one| one.unit).collect()
}
