//! Finds the documents that a question names, by their paths, titles, dates and openings.

use super::{
    Scope, Scored,
    keyword::{Matches, in_titles},
};
use crate::{
    Result,
    index::{PostingList, StoredDocument, name_term, postings::Posting},
    question::documents::{extensions_of_kind, is_kind_of_document},
    sort::Order,
    text::{NameKey, fold, name_keys},
};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A shorter document is found by its title and opening anyway, since they are most of it.
const LONG_DOCUMENT_CHUNKS: usize = 12;
const OPENING_CHUNKS: u32 = 2;
/// A pasted page names no document.
const MAX_QUESTION_BYTES: usize = 1000;
/// Matches are scored in the units of IDF. These weights are judgements; docs/retrieval.md has
/// what the stage gains.
const NAME: f32 = 1.5;
const COMMON_WORD: f32 = 0.6;
/// Years are too common for their IDF to mean much, and a name must outweigh one.
const YEAR: f32 = 1.2;
/// A report for the later of two years has the earlier one's figures too.
const EARLIER_YEAR: f32 = 0.5;
/// Below this score, nothing is named.
const LEAST_SCORE: f32 = 0.4;
/// A document that scores one less than the best is e to this power times less likely.
const SHARPNESS: f32 = 2.0;
const LEAST_AFFINITY: f32 = 0.1;
const STRENGTH_PER_SCORE: f32 = 0.2;
/// Another document keeps a chance, since a name can mislead. It keeps more where the words that
/// fit are no names, and may be no more than the topic.
const MAX_STRENGTH: f32 = 0.6;
/// Times the strength, how much of the way to the best passage the named documents are lifted.
const LIFT: f32 = 0.5;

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

#[derive(Clone, Copy, PartialEq)]
enum Where {
    Path,
    Title,
    Opening,
    /// As "the spreadsheet" fits a file's extension.
    Kind,
    Date,
}

impl Where {
    fn weight(self) -> f32 {
        match self {
            Self::Path => 1.0,
            Self::Title => 0.7,
            Self::Opening | Self::Kind => 0.5,
            Self::Date => 0.25,
        }
    }
}

/// A part of the question that fits a document.
struct Match {
    span: Range<usize>,
    score: f32,
    place: Where,
    is_label: bool,
    is_year: bool,
}

/// By a document's first chunk.
type Matched = FxHashMap<u32, Vec<Match>>;

pub async fn find(question: &str, scope: &Scope, matches: &Matches) -> Result<Option<Route>> {
    let (in_scope, has_long) = documents(scope);
    if in_scope < 2 || question.len() > MAX_QUESTION_BYTES {
        return Ok(None);
    }
    let keys = name_keys(question);
    let terms = Vec::from_iter(keys.iter().map(|key| name_term(&key.text)));
    scope
        .prefetch(&|part| terms.iter().flat_map(|term| part.segment.shards_of(term)).collect())
        .await?;
    let latest = keys.iter().filter_map(NameKey::year).max();
    let has_capitals = question.chars().skip(1).any(char::is_uppercase);
    let is_long = |first: u32| scope.chunks_of_document(first).len() >= LONG_DOCUMENT_CHUNKS;
    let mut matched = Matched::default();
    for key in &keys {
        let typed = &question[key.range.clone()];
        let (folded, year) = (fold(typed), key.year());
        let is_name = typed.contains(char::is_uppercase) && !typed.ends_with(char::is_lowercase)
            || typed.split(' ').all(|word| word.starts_with(char::is_uppercase));
        let word = matches.words.iter().find(|word| word.word.folded == folded);
        let mut add = |mut documents: Vec<u32>, place: Where| {
            // A name that other documents use as much is only mentioned here.
            let is_in_text = matches!(place, Where::Title | Where::Opening) && year.is_none();
            let share = word
                .filter(|_| is_in_text && !documents.is_empty())
                .map_or(1.0, |word| share_in(scope, &documents, &word.exact.postings));
            let idf = ((in_scope as f32 + 0.5) / (documents.len() as f32 + 0.5)).ln();
            let score = place.weight()
                * share
                * match year {
                    Some(_) => {
                        YEAR.min(idf * NAME) * if year == latest { 1.0 } else { EARLIER_YEAR }
                    }
                    None if typed.parse::<u32>().is_ok() => YEAR.min(idf) * EARLIER_YEAR,
                    None if is_name => idf * NAME,
                    None if !has_capitals => idf,
                    None => idf * COMMON_WORD,
                };
            let is_label =
                matches!(place, Where::Path | Where::Title) && (is_name || year.is_some());
            // A short document's own words say what it is about. Only its file's name says which it is.
            let is_file_name = is_label || typed.contains(['-', '_']);
            let is_news = place == Where::Kind || (is_file_name && place == Where::Path);
            let all = documents.len();
            documents.retain(|&first| is_news || is_long(first));
            // What mostly short documents have in their titles is a topic.
            if place != Where::Path && documents.len() * 2 < all {
                return;
            }
            for first in documents {
                let span = key.range.clone();
                matched.entry(first).or_default().push(Match {
                    span,
                    score,
                    place,
                    is_label,
                    is_year: year.is_some(),
                });
            }
        };
        add(with_path(scope, &key.text).await?, Where::Path);
        // A sentence's first word has its capital anyway.
        let is_first = key.range.start == 0
            && !question[key.range.end..].starts_with(['\'', '’'])
            && !typed.chars().skip(1).any(char::is_uppercase);
        let may_name = (is_name && !is_first) || year.is_some() || is_kind_of_document(&folded);
        if let Some(word) = word.filter(|_| has_long && (may_name || !has_capitals)) {
            add(opening_with(scope, &in_titles(scope, &word.exact).await?.postings), Where::Title);
            if may_name {
                add(opening_with(scope, &word.exact.postings), Where::Opening);
            }
        }
        let mut of_kind = Vec::new();
        for extension in extensions_of_kind(&folded) {
            of_kind.extend(with_path(scope, &format!(".{extension}")).await?);
        }
        add(of_kind, Where::Kind);
        if year.is_some() && has_long {
            add(dated(scope, &key.text).await?, Where::Date);
        }
    }
    Ok(Route::of(question, &keys, scope, matched, in_scope))
}

impl Route {
    fn of(
        question: &str,
        keys: &[NameKey],
        scope: &Scope,
        matched: Matched,
        in_scope: usize,
    ) -> Option<Self> {
        let matched: FxHashMap<_, _> =
            matched.into_iter().map(|(first, all)| (first, disjoint(all))).collect();
        let total = |(&at, own): (&u32, &Vec<Match>)| Scored {
            at,
            score: own.iter().map(|one| one.score).sum(),
        };
        let ranking = scope.best(matched.iter().map(total), matched.len());
        let best = ranking.first().filter(|best| best.score >= LEAST_SCORE)?;
        let named = |scored: &Scored| Named {
            chunks: scope.chunks_of_document(scored.at),
            affinity: ((scored.score - best.score) * SHARPNESS).exp(),
        };
        let documents: Vec<_> =
            ranking.iter().map(named).take_while(|one| one.affinity >= LEAST_AFFINITY).collect();
        if documents.len() == in_scope && documents.iter().all(|one| one.affinity == 1.0) {
            return None;
        }
        let own = || matched[&best.at].iter().filter(|one| one.is_label);
        // Where one year chose the document, the others are its columns.
        let years = keys.iter().filter(|key| key.year().is_some() && own().any(|one| one.is_year));
        let spans = own().map(|one| &one.span).chain(years.map(|key| &key.range));
        let mut labels: Vec<String> =
            spans.map(|span| whole_words(question, span).into()).collect();
        labels.order();
        labels.dedup();
        let scope =
            scope.narrowed_to(&Vec::from_iter(documents.iter().map(|one| one.chunks.clone())));
        let most = match () {
            () if !labels.is_empty() => MAX_STRENGTH,
            () if matched[&best.at].iter().any(|one| one.place == Where::Path) => {
                MAX_STRENGTH / 2.0
            }
            () => MAX_STRENGTH / 4.0,
        };
        let strength = (best.score * STRENGTH_PER_SCORE).min(most);
        Some(Self { documents, scope, labels, strength })
    }

    /// Joins the ranking within the named documents to what the whole scope gave elsewhere.
    pub fn merge(&self, scope: &Scope, within: &[Scored], anywhere: &[Scored]) -> Vec<Scored> {
        let affinities: FxHashMap<u32, f32> = self
            .documents
            .iter()
            .map(|one| (scope.document_of(one.chunks.start), one.affinity))
            .collect();
        let affinity = |scored: &Scored| affinities.get(&scope.document_of(scored.at)).copied();
        let elsewhere = anywhere.iter().filter(|scored| affinity(scored).is_none());
        // Searched by themselves, any documents have a passage that scores about 1. So they keep the
        // standing that they had among all, and the name makes up only a part of what they lack.
        let best = anywhere.first().map_or(0.0, |best| best.score);
        let own = anywhere.iter().find(|scored| affinity(scored).is_some());
        let standing = own.filter(|_| best > 0.0).map_or(0.0, |own| own.score / best);
        let scale = standing + (1.0 - standing) * self.strength * LIFT;
        let within = within.iter().map(|scored| Scored { score: scored.score * scale, ..*scored });
        let weighed = |scored: Scored| Scored {
            score: scored.score * (1.0 - self.strength * (1.0 - affinity(&scored).unwrap_or(0.0))),
            ..scored
        };
        let count = within.len().max(anywhere.len());
        scope.best(within.chain(elsewhere.copied()).map(weighed), count)
    }
}

/// "FY2022" for "2022".
fn whole_words<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    let start = text[..span.start].trim_end_matches(char::is_alphanumeric).len();
    &text[start..text.len() - text[span.end..].trim_start_matches(char::is_alphanumeric).len()]
}

/// Each part of the question counts once, where it fits best, and only one year does.
fn disjoint(mut matches: Vec<Match>) -> Vec<Match> {
    matches.order_by(|a, b| b.score.total_cmp(&a.score).then(b.span.len().cmp(&a.span.len())));
    let mut kept: Vec<Match> = Vec::new();
    for next in matches {
        let is_apart =
            |one: &Match| one.span.end <= next.span.start || next.span.end <= one.span.start;
        if kept.iter().all(|one| is_apart(one) && !(one.is_year && next.is_year)) {
            kept.push(next);
        }
    }
    kept
}

/// How many documents may be results, and whether any of them is long.
fn documents(scope: &Scope) -> (usize, bool) {
    let (mut count, mut has_long) = (0, false);
    for part in &scope.parts {
        let all = (0..part.segment.documents()).map(|number| part.segment.chunks_of(number));
        for chunks in all.filter(|chunks| !chunks.is_empty() && part.admits(chunks.start)) {
            count += 1;
            has_long |= chunks.len() >= LONG_DOCUMENT_CHUNKS;
        }
    }
    (count, has_long)
}

/// The share of the postings that are in the documents with these first chunks.
fn share_in(scope: &Scope, firsts: &[u32], postings: &PostingList) -> f32 {
    let own = Vec::from_iter(firsts.iter().map(|&first| scope.chunks_of_document(first)));
    let admitted = |scope: &Scope| (scope.admitted_among(postings, usize::MAX) + 1) as f32;
    admitted(&scope.narrowed_to(&own)) / admitted(scope)
}

/// The first chunks of the documents whose openings have one of the postings.
fn opening_with(scope: &Scope, postings: &PostingList) -> Vec<u32> {
    let first = |posting: Posting| {
        let first = scope.chunks_of_document(posting.chunk).start;
        (posting.chunk < first + OPENING_CHUNKS && scope.admits(first)).then_some(first)
    };
    let mut firsts: Vec<u32> = postings.to_vec().into_iter().filter_map(first).collect();
    firsts.dedup();
    firsts
}

async fn with_path(scope: &Scope, key: &str) -> Result<Vec<u32>> {
    let mut found = Vec::new();
    for part in &scope.parts {
        let firsts = part.segment.documents_named(key).await?.into_iter();
        found.extend(
            firsts.filter(|&first| part.admits(first)).map(|first| part.first_chunk + first),
        );
    }
    Ok(found)
}

async fn dated(scope: &Scope, year: &str) -> Result<Vec<u32>> {
    let is_dated =
        |info: &StoredDocument| info.date.as_ref().is_some_and(|it| it.starts_with(year));
    let mut found = Vec::new();
    for part in &scope.parts {
        let segment = &part.segment;
        let load = segment.chunks_where(&is_dated);
        let dated = segment.blobs.kept(segment.details_key(("year", year)), load).await?;
        let firsts = (0..segment.documents()).map(|number| segment.chunks_of(number).start);
        let firsts = firsts.filter(|&first| dated.contains(first) && part.admits(first));
        found.extend(firsts.map(|first| part.first_chunk + first));
    }
    Ok(found)
}
