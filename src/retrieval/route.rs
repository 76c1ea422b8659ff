//! Finds the documents that a question names, by their paths, titles, dates and openings.

use super::{
    Scope, Scored,
    keyword::{Matches, in_titles},
};
use crate::{
    Result,
    question::documents::{extensions_of_kind, is_kind_of_document},
    text::{NameKey, fold, name_keys},
    tune,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A shorter document is found by its title and opening anyway, since they are most of it.
const LONG_DOCUMENT_CHUNKS: usize = 8;
const OPENING_CHUNKS: u32 = 2;
/// A pasted page names no document.
const MAX_QUESTION_BYTES: usize = 1000;
/// Matches are scored in the units of IDF. These weights are judgements; docs/retrieval.md has
/// what the stage gains.
const NAME: f32 = 1.5;
const COMMON_WORD: f32 = 0.6;
const IN_TITLE: f32 = 0.7;
const IN_OPENING: f32 = 0.5;
/// Years are too common for their IDF to mean much, and a name must outweigh one.
const YEAR: f32 = 0.8;
/// A report for the later of two years has the earlier one's figures too.
const EARLIER_YEAR: f32 = 0.5;
/// Below this score, nothing is named.
const LEAST_SCORE: f32 = 0.4;
const LEAST_AFFINITY: f32 = 0.3;
const STRENGTH_PER_SCORE: f32 = 0.2;
/// Another document keeps a chance, since a name can mislead.
const MAX_STRENGTH: f32 = 0.6;

pub struct Named {
    pub chunks: Range<u32>,
    /// 1 for the document that fits best.
    pub affinity: f32,
}

pub struct Route {
    /// Best first.
    pub documents: Vec<Named>,
    /// Admits those alone.
    pub scope: Scope,
    /// The words of the question that only chose the documents, and say little within them.
    pub labels: Vec<String>,
    /// The share of its score that a passage of any other document loses.
    pub strength: f32,
}

/// A part of the question that fits a document.
struct Match {
    span: Range<usize>,
    score: f32,
    is_label: bool,
    is_year: bool,
}

/// By a document's first chunk.
type Matched = FxHashMap<u32, Vec<Match>>;

pub async fn find(question: &str, scope: &Scope, matches: &Matches) -> Result<Option<Route>> {
    let (in_scope, long) = documents(scope);
    if in_scope < 2 || question.len() > MAX_QUESTION_BYTES {
        return Ok(None);
    }
    let keys = name_keys(question);
    let latest = keys.iter().filter_map(NameKey::year).max();
    let has_capitals = question.chars().skip(1).any(char::is_uppercase);
    let mut matched = Matched::default();
    for key in &keys {
        let typed = &question[key.range.clone()];
        let (folded, year) = (fold(typed), key.year());
        let is_name = typed.contains(char::is_uppercase) && !typed.ends_with(char::is_lowercase)
            || typed.split(' ').all(|word| word.starts_with(char::is_uppercase));
        let mut add = |documents: Vec<u32>, weight: f32, is_label: bool| {
            let idf = ((in_scope as f32 + 0.5) / (documents.len() as f32 + 0.5)).ln();
            let score = weight
                * match year {
                    Some(_) => YEAR.min(idf) * if year == latest { 1.0 } else { EARLIER_YEAR },
                    None if typed.parse::<u32>().is_ok() => YEAR.min(idf) * EARLIER_YEAR,
                    None if is_name => idf * NAME,
                    None if !has_capitals => idf,
                    None => idf * COMMON_WORD,
                };
            let is_label = is_label && (is_name || year.is_some());
            for first in documents {
                let span = key.range.clone();
                matched.entry(first).or_default().push(Match { span, score, is_label, is_year: year.is_some() });
            }
        };
        add(with_path(scope, &key.text).await?, 1.0, true);
        let word = matches.words.iter().find(|word| word.word.folded == folded);
        if let Some(word) = word.filter(|_| !long.is_empty()) {
            let titled = in_titles(scope, &word.exact).await?;
            add(long.iter().copied().filter(|&first| titled.contains(first)).collect(), IN_TITLE, true);
            if is_name || year.is_some() || is_kind_of_document(&folded) {
                let opens = |&first: &u32| (first..first + OPENING_CHUNKS).any(|at| word.exact.contains(at));
                add(long.iter().copied().filter(opens).collect(), tune("OPEN", IN_OPENING), false);
            }
        }
        let mut of_kind = Vec::new();
        for extension in extensions_of_kind(&folded) {
            of_kind.extend(with_path(scope, &format!(".{extension}")).await?);
        }
        add(of_kind, IN_OPENING, false);
        if year.is_some() && (!long.is_empty() || !matched.is_empty()) {
            for first in dated(scope, &key.text).await? {
                let (span, score) = (key.range.clone(), YEAR * IN_OPENING * EARLIER_YEAR);
                matched.entry(first).or_default().push(Match { span, score, is_label: false, is_year: true });
            }
        }
    }
    Ok(Route::of(question, &keys, scope, matched, in_scope))
}

impl Route {
    fn of(question: &str, keys: &[NameKey], scope: &Scope, matched: Matched, in_scope: usize) -> Option<Self> {
        let matched: FxHashMap<_, _> = matched.into_iter().map(|(first, all)| (first, disjoint(all))).collect();
        let total = |(&at, own): (&u32, &Vec<Match>)| Scored { at, score: own.iter().map(|one| one.score).sum() };
        let ranking = scope.best(matched.iter().map(total), matched.len());
        let best = ranking.first().filter(|best| best.score >= LEAST_SCORE)?;
        let named = |scored: &Scored| Named {
            chunks: scope.chunks_of_document(scored.at),
            affinity: ((scored.score - best.score) * tune("SHARP", 1.0)).exp(),
        };
        let documents: Vec<_> = ranking.iter().map(named).take_while(|one| one.affinity >= tune("LEAST", LEAST_AFFINITY)).collect();
        if documents.len() == in_scope && documents.iter().all(|one| one.affinity == 1.0) {
            return None;
        }
        let own = || matched[&best.at].iter().filter(|one| one.is_label);
        // Where one year chose the document, the others are its columns.
        let years = keys.iter().filter(|key| key.year().is_some() && own().any(|one| one.is_year));
        let spans = own().map(|one| &one.span).chain(years.map(|key| &key.range));
        let mut labels: Vec<String> = spans.map(|span| whole_words(question, span).into()).collect();
        labels.sort();
        labels.dedup();
        let mut is_named = vec![false; scope.chunks as usize];
        for Named { chunks, .. } in &documents {
            is_named[chunks.start as usize..chunks.end as usize].fill(true);
        }
        let strength = (best.score * tune("SLOPE", STRENGTH_PER_SCORE)).min(tune("MOST", MAX_STRENGTH));
        Some(Self { documents, scope: scope.narrowed(|at| is_named[at as usize]), labels, strength })
    }

    /// Joins the ranking within the named documents to what the whole scope gave elsewhere.
    pub fn merge(&self, scope: &Scope, within: &[Scored], anywhere: &[Scored]) -> Vec<Scored> {
        let affinities: FxHashMap<u32, f32> =
            self.documents.iter().map(|one| (scope.document_of(one.chunks.start), one.affinity)).collect();
        let affinity = |scored: &Scored| affinities.get(&scope.document_of(scored.at)).copied();
        let elsewhere = anywhere.iter().filter(|scored| affinity(scored).is_none());
        let weighed = |scored: &Scored| Scored {
            score: scored.score * (1.0 - self.strength * (1.0 - affinity(scored).unwrap_or(0.0))),
            ..*scored
        };
        scope.best(within.iter().chain(elsewhere).map(weighed), within.len().max(anywhere.len()))
    }
}

/// "FY2022" for "2022".
fn whole_words<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    let start = text[..span.start].trim_end_matches(char::is_alphanumeric).len();
    &text[start..text.len() - text[span.end..].trim_start_matches(char::is_alphanumeric).len()]
}

/// Each part of the question counts once, where it fits best, and only one year does.
fn disjoint(mut matches: Vec<Match>) -> Vec<Match> {
    matches.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.span.len().cmp(&a.span.len())));
    let mut kept: Vec<Match> = Vec::new();
    for next in matches {
        let is_apart = |one: &Match| one.span.end <= next.span.start || next.span.end <= one.span.start;
        if kept.iter().all(|one| is_apart(one) && !(one.is_year && next.is_year)) {
            kept.push(next);
        }
    }
    kept
}

/// How many documents may be results, and the first chunks of the long ones among them.
fn documents(scope: &Scope) -> (usize, Vec<u32>) {
    let (mut count, mut long) = (0, Vec::new());
    for part in &scope.parts {
        let all = (0..part.segment.documents()).map(|number| part.segment.chunks_of(number));
        for chunks in all.filter(|chunks| part.admits(chunks.start)) {
            count += 1;
            long.extend((chunks.len() >= LONG_DOCUMENT_CHUNKS).then_some(part.first_chunk + chunks.start));
        }
    }
    (count, long)
}

async fn with_path(scope: &Scope, key: &str) -> Result<Vec<u32>> {
    let mut found = Vec::new();
    for part in &scope.parts {
        let firsts = part.segment.documents_named(key).await?.map(|number| part.segment.chunks_of(number).start);
        found.extend(firsts.filter(|&first| part.admits(first)).map(|first| part.first_chunk + first));
    }
    Ok(found)
}

async fn dated(scope: &Scope, year: &str) -> Result<Vec<u32>> {
    let mut found = Vec::new();
    for part in &scope.parts {
        for (record, number) in part.segment.catalog().await?.iter().zip(0..) {
            let first = part.segment.chunks_of(number).start;
            if part.admits(first) && record.info.date.as_ref().is_some_and(|date| date.starts_with(year)) {
                found.push(part.first_chunk + first);
            }
        }
    }
    Ok(found)
}
