//! Which units to quote.

use super::{units::Unit, wanted::Wanted};
use crate::{host::Reranker, text::{Language, terms}, tune};
use std::collections::{HashMap, HashSet};

const UNITS_RERANKED: usize = 8;
/// A further unit is quoted if it scores this share of the best.
const NEARLY_AS_GOOD: f32 = 0.6;
/// The same after reranking, which spreads the scores.
const NEARLY_AS_GOOD_RERANKED: f32 = 0.25;
/// How many of the reranker's logits count as much as a factor of e in the word match.
const LOGITS_PER_MATCH: f32 = 2.5;
/// What a word counts that only an earlier turn has.
const SUBJECT_WEIGHT: f32 = 0.5;

struct Candidate<'a> {
    unit: Unit<'a>,
    terms: HashSet<String>,
    score: f32,
}

/// Also gives in how many of the units each term occurs.
fn analysed(units: Vec<Unit<'_>>, language: Language) -> (Vec<Candidate<'_>>, HashMap<String, f32>) {
    let mut frequencies = HashMap::new();
    let candidate = |unit: Unit<'_>| -> HashSet<String> {
        unit.lead.into_iter().chain([unit.text()]).flat_map(|text| terms(text, language)).collect()
    };
    let all: Vec<_> = units.into_iter().map(|unit| Candidate { terms: candidate(unit.clone()), unit, score: 0.0 }).collect();
    for term in all.iter().flat_map(|one| &one.terms) {
        *frequencies.entry(term.clone()).or_default() += 1.0;
    }
    (all, frequencies)
}

fn best_first(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// By the share of the question's words that a unit has, rare ones first, by its passage's rank,
/// by whether it has the kind of thing that is asked for, and by the reranker.
pub async fn best<'a>(units: Vec<Unit<'a>>, wanted: &Wanted, reranker: Option<&dyn Reranker>) -> Vec<Unit<'a>> {
    let (mut all, frequencies) = analysed(units, wanted.language);
    let count = all.len() as f32;
    let weighted = wanted.terms.iter().map(|term| (term, 1.0)).chain(wanted.subject_terms.iter().map(|term| (term, SUBJECT_WEIGHT)));
    let idf = |term: &String| frequencies.get(term).map_or(0.0, |frequency| (1.0 + count / frequency).ln());
    let weights: Vec<(&String, f32)> = weighted.map(|(term, weight)| (term, weight * idf(term))).collect();
    let total = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::EPSILON);
    for Candidate { unit, terms, score } in &mut all {
        let matched: f32 = weights.iter().filter(|(term, _)| terms.contains(*term)).map(|(_, weight)| weight).sum();
        let of_kind = if wanted.answers_in(unit.text()).is_empty() { 1.0 } else { tune("KIND", 1.3) };
        let r = tune("QR", 0.3);
        *score = of_kind * (tune("QB", 0.1) + matched / total) / (1.0 - r + r * unit.source.id as f32);
    }
    best_first(&mut all);
    all.truncate(tune("QN", UNITS_RERANKED as f32) as usize);
    let mut share = NEARLY_AS_GOOD;
    if let Some(reranker) = reranker.filter(|_| all.len() > 1) {
        let texts: Vec<String> = all.iter().map(|one| in_context(&one.unit)).collect();
        // If this fails, the order by words stands.
        if let Ok(logits) = reranker.score(&wanted.question, &texts).await {
            for (one, logit) in all.iter_mut().zip(logits) {
                one.score *= (logit / tune("QL", LOGITS_PER_MATCH)).exp();
            }
            best_first(&mut all);
            share = NEARLY_AS_GOOD_RERANKED;
        }
    }
    let least = all.first().map_or(0.0, |best| best.score * share);
    all.into_iter().take_while(|one| one.score >= least).map(|one| one.unit).collect()
}

fn in_context(unit: &Unit) -> String {
    let topic = unit.source.headings.last().unwrap_or(&unit.source.title);
    match unit.cells() {
        Some(cells) => cells.iter().fold(format!("{topic}:"), |text, (name, cell)| format!("{text} {name} {cell};")),
        None => format!("{topic}: {} {}", unit.lead.unwrap_or_default(), unit.text()),
    }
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
