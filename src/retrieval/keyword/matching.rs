//! Finds the chunks that each word of a query matches.

use super::{
    query::{Query, Word},
    spelling,
};
use crate::{
    Result,
    index::postings::Posting,
    retrieval::{Correction, Scope},
    text::{self, Language, Languages},
};
use std::ops::Range;

/// A completion, compound or correction counts half, so that the word itself ranks first.
const EXPANSION_WEIGHT: f32 = 0.5;

/// A stem, and the languages of the documents in which it stands for the word.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub text: String,
    pub languages: Languages,
}

/// The word's stem in each language held.
pub fn terms_of(scope: &Scope, folded: &str, languages: Languages) -> Vec<Term> {
    let mut terms = Vec::new();
    languages.iter().for_each(|language| {
        add_term(&mut terms, &scope.stemmers.stem(folded, language), language)
    });
    terms
}

fn add_term(terms: &mut Vec<Term>, text: &str, language: Language) {
    match terms.iter_mut().find(|term| term.text == text) {
        Some(term) => term.languages.insert(language),
        None => {
            terms.push(Term { text: text.to_owned(), languages: Languages::from_iter([language]) })
        }
    }
}

/// Terms that are scored as one.
#[derive(Default)]
pub struct Group {
    pub terms: Vec<Term>,
    pub weight: f32,
    /// Live chunks, by their numbers in the scope, in rising order.
    pub postings: Vec<Posting>,
    /// How many live chunks have the word in any form; this sets its IDF.
    pub document_frequency: usize,
}

impl Group {
    pub fn contains(&self, at: u32) -> bool {
        self.postings.binary_search_by_key(&at, |posting| posting.chunk).is_ok()
    }
}

pub struct WordMatch {
    pub word: Word,
    pub exact: Group,
    /// Only in chunks that lack the word itself, and never rarer than it: they cannot outrank it.
    pub expansions: Group,
}

#[derive(Default)]
pub struct Matches {
    pub words: Vec<WordMatch>,
    pub corrections: Vec<Correction>,
    /// Added to the scores of these chunks.
    pub boosts: Vec<(Range<u32>, f32)>,
}

impl Matches {
    pub async fn find(scope: &Scope, query: &Query, typos: bool) -> Result<Self> {
        let held = scope.languages();
        let words = without_stop_words(query, held);
        let all_terms: Vec<Term> =
            words.iter().flat_map(|(word, _)| terms_of(scope, &word.folded, held)).collect();
        prefetch(scope, &all_terms).await?;

        let mut matches = Self::default();
        let is_question = words.iter().filter(|(word, _)| word.is_flexible).count() > 2;
        for (word, stop_in) in words {
            let exact =
                load(scope, terms_of(scope, &word.folded, held), word.weight, stop_in).await?;
            let mut expansions =
                load(scope, expand(scope, word, &exact, is_question).await?, word.weight, stop_in)
                    .await?;
            if typos
                && word.is_flexible
                && exact.document_frequency + expansions.document_frequency == 0
            {
                for searched in spelling::corrections(scope, &word.folded, is_question).await? {
                    // The word may be left over from a deleted document.
                    expansions =
                        load(scope, terms_of(scope, &searched, held), word.weight, stop_in).await?;
                    if expansions.document_frequency > 0 {
                        matches
                            .corrections
                            .push(Correction { typed: word.typed.clone(), searched });
                        break;
                    }
                }
            }
            expansions.postings.retain(|posting| !exact.contains(posting.chunk));
            expansions.document_frequency = exact.document_frequency + expansions.postings.len();
            expansions.weight *= EXPANSION_WEIGHT;
            matches.words.push(WordMatch { word: word.clone(), exact, expansions });
        }
        Ok(matches)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.words
            .iter()
            .flat_map(|word| [&word.exact, &word.expansions])
            .filter(|group| !group.postings.is_empty())
    }
}

/// Each word worth searching, with the languages in which it is a stop word: "war" counts in an
/// English document but not in a German one. A query of stop words alone keeps them all.
fn without_stop_words(query: &Query, held: Languages) -> Vec<(&Word, Languages)> {
    let asked_in = Language::guess(
        &query.words.iter().map(|word| word.typed.as_str()).collect::<Vec<_>>().join(" "),
    );
    let is_foreign =
        asked_in != Language::UNKNOWN && !held.has_kin(asked_in) && query.words.len() > 3;
    let stop_in = |word: &Word| -> Languages {
        let is_stop = |language| text::is_stop_word(&word.folded, language);
        let may_drop = !word.is_required && !word.is_prefix;
        held.iter()
            .filter(|&language| {
                may_drop && (is_stop(language) || (is_foreign && is_stop(asked_in)))
            })
            .collect()
    };
    let kept: Vec<_> = query
        .words
        .iter()
        .map(|word| (word, stop_in(word)))
        .filter(|(_, stop_in)| *stop_in != held)
        .collect();
    // Of two words, neither is dropped: "if let", "the who", "vitamin a".
    let halves_it = query.words.len() == 2 && kept.len() == 1;
    if !halves_it && kept.iter().any(|(_, stop_in)| *stop_in == Languages::default()) {
        return kept;
    }
    query.words.iter().map(|word| (word, Languages::default())).collect()
}

/// The word's completions, and the compounds that it is a part of.
async fn expand(scope: &Scope, word: &Word, exact: &Group, is_question: bool) -> Result<Vec<Term>> {
    let mut terms = Vec::new();
    let held = scope.languages();
    let length = word.folded.chars().count();
    let is_cut_short = word.is_flexible
        && exact.document_frequency == 0
        && length >= if is_question { 6 } else { 3 };
    if is_cut_short || (word.is_prefix && length >= 2) {
        for completion in spelling::completions(scope, &word.folded).await? {
            held.iter().for_each(|language| {
                add_term(&mut terms, &scope.stemmers.stem(&completion, language), language)
            });
        }
    }
    for language in held.iter().filter(|language| word.is_flexible && language.compounds()) {
        for compound in
            spelling::compounds(scope, &scope.stemmers.stem(&word.folded, language)).await?
        {
            add_term(&mut terms, &compound, language);
        }
    }
    terms.retain(|term| !exact.terms.contains(term));
    Ok(terms)
}

/// Fetches all shards side by side, so that a query costs one round trip however long it is.
async fn prefetch(scope: &Scope, terms: &[Term]) -> Result<()> {
    let fetches = scope.parts.iter().map(|part| {
        part.segment
            .blobs
            .prefetch(terms.iter().filter_map(|term| part.segment.postings_blob(&term.text)))
    });
    crate::join::all(fetches).await.map(drop)
}

pub async fn load(
    scope: &Scope,
    terms: Vec<Term>,
    weight: f32,
    stop_in: Languages,
) -> Result<Group> {
    prefetch(scope, &terms).await?;
    let mut group = Group { weight, ..Group::default() };
    let mut in_stop_languages = 0;
    for part in &scope.parts {
        let segment = &part.segment;
        for term in &terms {
            let postings = segment.postings(&term.text).await?;
            let in_scope =
                |posting: Posting| Posting { chunk: part.first_chunk + posting.chunk, ..posting };
            let counts =
                |language| term.languages.contains(language) && !stop_in.contains(language);
            if segment.live.mask.is_none() && segment.live.languages.iter().all(counts) {
                group.postings.extend(postings.into_iter().map(in_scope));
                continue;
            }
            for posting in postings.into_iter().filter(|posting| segment.is_live(posting.chunk)) {
                let language = segment.document(segment.document_of(posting.chunk)).language;
                if counts(language) {
                    group.postings.push(in_scope(posting));
                } else if term.languages.contains(language) {
                    in_stop_languages += 1;
                }
            }
        }
    }
    if terms.len() > 1 {
        group.postings.sort_unstable_by_key(|posting| posting.chunk);
        group.postings.dedup_by(|next, kept| {
            let is_same = next.chunk == kept.chunk;
            kept.count = kept.count.saturating_add(if is_same { next.count } else { 0 });
            is_same
        });
    }
    group.document_frequency = group.postings.len() + in_stop_languages;
    group.terms = terms;
    Ok(group)
}
