//! All that matches a query, counted, sorted and given a page at a time. A ranking has no end, so
//! a match is a passage that has all the words, or that scores close to the best one.

use super::{
    Facet, FacetChoice, Listed, Scope, Scored, SearchOptions, Sort, Totals,
    facets::{ByValue, values_of},
    keyword::{
        Matches, WordMatch,
        syntax::{Item, Syntax},
    },
    scope::Part,
};
use crate::{Result, index::Mask, sort::Order};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Judgements: a passage that lacks a word matches if it is among so many of the best, and scores
/// this share of the best.
const CLOSEST: usize = 40;
const CLOSE_SHARE: f32 = 0.5;
/// A query this long may be copied from a passage, beside which nothing else would be close.
const SENTENCE_WORDS: usize = 5;
/// So many of the passages that have all the words are ordered by their scores.
const RANKED_BY_WORDS: usize = 2000;

/// The options for the stages. A list's pages must all come from the same ranking.
pub fn for_stages(asked: &SearchOptions) -> Cow<'_, SearchOptions> {
    match asked.offset {
        _ if asked.lists_matches() => {
            Cow::Owned(SearchOptions { limit: CLOSEST, per_document: None, ..asked.clone() })
        }
        0 => Cow::Borrowed(asked),
        offset => Cow::Owned(SearchOptions { limit: asked.limit + offset, ..asked.clone() }),
    }
}

/// The hits of a ranking that come after the offset. With `per_document`, that counts documents.
fn after_offset(scope: &Scope, kept: &[Scored], asked: &SearchOptions) -> Vec<Scored> {
    let are_one = |a: &Scored, b: &Scored| {
        asked.per_document.is_some() && scope.document_of(a.at) == scope.document_of(b.at)
    };
    kept.chunk_by(are_one).skip(asked.offset).flatten().copied().collect()
}

/// The passages that have every word, the best first. The scope has met any operators already, so
/// their words are not required again: of two alternatives, one will do.
pub fn with_all_words(scope: &Scope, matches: &Matches, syntax: &Syntax) -> Vec<Scored> {
    let having = |words: &[&WordMatch]| {
        let mut chunks = Mask::empty(scope.chunks);
        for group in words.iter().flat_map(|word| word.groups()) {
            group.postings.to_vec().iter().for_each(|it| chunks.insert(it.chunk..it.chunk + 1));
        }
        chunks
    };
    let words = Vec::from_iter(matches.words.iter().filter(|one| one.word.weight >= 1.0));
    let mut with_all = having(&words);
    for word in words {
        let is_operand = |item: &Item| item.is_condition() && item.value.contains(&word.word.typed);
        if !syntax.items.iter().any(is_operand) {
            with_all.intersect(&having(&[word]));
        }
    }
    let narrowed = scope.narrowed(|at| with_all.contains(at));
    let mut found = matches.ranking(&narrowed, RANKED_BY_WORDS);
    found.iter().for_each(|ranked| with_all.remove(ranked.at));
    let rest = (0..scope.chunks).filter(|&at| with_all.contains(at) && scope.admits(at));
    found.extend(rest.map(|at| Scored { at, score: 0.0 }));
    found
}

/// The close ones of the ranking, and then the others that have all the words.
pub fn matches(query: &str, ranking: &[Scored], with_all_words: &[Scored]) -> Vec<Scored> {
    let yardstick = usize::from(query.split_whitespace().count() >= SENTENCE_WORDS);
    let least = ranking.get(yardstick).map_or(0.0, |best| best.score * CLOSE_SHARE);
    let is_close = |&(rank, one): &(usize, &Scored)| rank == 0 || one.score >= least;
    let close = ranking.iter().take(CLOSEST).enumerate().take_while(is_close).count();
    let close = &ranking[..close];
    let lowest = close.last().map_or(0.0, |last| last.score);
    let rest = with_all_words.iter().filter(|one| close.iter().all(|known| known.at != one.at));
    close.iter().copied().chain(rest.map(|one| Scored { score: lowest, ..*one })).collect()
}

struct Document {
    listed: Listed,
    date: Option<String>,
    /// By their ranks among the matches.
    passages: Vec<usize>,
}

/// The page that was asked for. Of a list of matches, it also gives the totals.
pub async fn page(
    scope: &Scope,
    matches: &[Scored],
    asked: &SearchOptions,
) -> Result<(Vec<Scored>, Option<Totals>)> {
    if !asked.lists_matches() {
        return Ok((after_offset(scope, matches, asked), None));
    }
    let choice = asked.facets.clone().unwrap_or_default();
    let (mut documents, counts) = chosen_documents(scope, matches, &choice).await?;
    // A document with no date comes last either way.
    documents.order_by(|a, b| {
        let by_date = match asked.sort {
            Some(Sort::Newest) => b.date.cmp(&a.date),
            Some(Sort::Oldest) => (a.date.is_none(), &a.date).cmp(&(b.date.is_none(), &b.date)),
            _ => std::cmp::Ordering::Equal,
        };
        by_date.then(a.passages[0].cmp(&b.passages[0]))
    });
    let passages = documents.iter().map(|one| one.listed.passages).sum();
    let [formats, folders, tags, years] = counts;
    let total = documents.len() as u32;

    // Pairs of a rank and the number of its document.
    let of = |(number, one): (usize, &Document), most: usize| {
        Vec::from_iter(one.passages.iter().take(most).map(|&rank| (rank, number)))
    };
    let numbered = documents.iter().enumerate();
    let shown: Vec<_> = match asked.per_document {
        Some(most) => {
            numbered.skip(asked.offset).take(asked.limit).flat_map(|it| of(it, most)).collect()
        }
        None => {
            let mut all = Vec::from_iter(numbered.flat_map(|it| of(it, usize::MAX)));
            if !matches!(asked.sort, Some(Sort::Newest | Sort::Oldest)) {
                all.order();
            }
            all.into_iter().skip(asked.offset).take(asked.limit).collect()
        }
    };
    let mut numbers = Vec::from_iter(shown.iter().map(|&(_, number)| number));
    numbers.order();
    numbers.dedup();
    let listed = numbers.into_iter().map(|number| documents[number].listed.clone()).collect();
    let totals = Totals { documents: total, passages, formats, folders, tags, years, listed };
    Ok((shown.into_iter().map(|(rank, _)| matches[rank]).collect(), Some(totals)))
}

/// A facet is counted as if nothing of its own were chosen, so that a second value can be added.
async fn chosen_documents(
    scope: &Scope,
    matches: &[Scored],
    choice: &FacetChoice,
) -> Result<(Vec<Document>, [Vec<Facet>; 4])> {
    let mut ranks = FxHashMap::<u32, Vec<usize>>::default();
    for (rank, one) in matches.iter().enumerate() {
        ranks.entry(scope.document_of(one.at)).or_default().push(rank);
    }
    let mut ranks = Vec::from_iter(ranks);
    // So that each page of a catalog is read once.
    ranks.order_by_key(|(number, _)| *number);

    let chosen = [&choice.formats, &choice.folders, &choice.tags, &choice.years];
    let (mut documents, mut counts) = (Vec::new(), <[ByValue; 4]>::default());
    for (_, passages) in ranks {
        let (Part { segment, library, .. }, chunk) = scope.locate(matches[passages[0]].at);
        let info = segment.record(segment.document_of(chunk)).await?.info;
        if !choice.sources.is_empty() && !choice.sources.contains(&info.source) {
            continue;
        }
        let values = values_of(&info);
        let passes = |facet: usize| {
            chosen[facet].is_empty()
                || chosen[facet].iter().any(|it| values[facet].contains(&&**it))
        };
        for facet in (0..4).filter(|&own| (0..4).all(|other| other == own || passes(other))) {
            values[facet].iter().for_each(|value| counts[facet].count(value, 1));
        }
        if (0..4).all(passes) {
            let (library, count) = (library.clone(), passages.len() as u32);
            let listed =
                Listed { library, source: info.source, format: info.format, passages: count };
            documents.push(Document { listed, date: info.date, passages });
        }
    }
    Ok((documents, counts.map(ByValue::into_facets)))
}
