//! Terms that are scored as one, and their postings over the whole scope.

use crate::{
    Result,
    index::postings::Posting,
    retrieval::Scope,
    text::{
        Language, Languages,
        spelling::{self, ALIAS},
    },
};

/// A stem, and the languages of the documents in which it stands for the word.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub text: String,
    pub languages: Languages,
}

/// The word's stem in each language held.
pub fn terms_of(scope: &Scope, folded: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    add_stems(scope, folded, &mut terms);
    terms
}

pub fn add_stems(scope: &Scope, folded: &str, terms: &mut Vec<Term>) {
    for language in scope.languages().iter() {
        add_term(terms, &scope.stemmers.stem(folded, language), language);
    }
}

pub fn add_term(terms: &mut Vec<Term>, text: &str, language: Language) {
    let at = terms.iter().position(|term| term.text == text).unwrap_or(terms.len());
    if at == terms.len() {
        terms.push(Term { text: text.to_owned(), languages: Languages::default() });
    }
    terms[at].languages.insert(language);
}

#[derive(Default)]
pub struct Group {
    pub terms: Vec<Term>,
    pub weight: f32,
    /// Live chunks, by their numbers in the scope, in rising order.
    pub postings: Vec<Posting>,
    /// How many live chunks have the word in this form or a closer one; this sets its IDF.
    pub document_frequency: usize,
}

impl Group {
    pub fn contains(&self, at: u32) -> bool {
        count_in(&self.postings, at) > 0
    }

    /// Takes in another way of finding the same words.
    pub fn add(&mut self, postings: &[Posting]) {
        if !postings.is_empty() {
            self.postings = merge(&self.postings, postings, u32::max);
        }
    }

    pub fn remove(&mut self, other: &Self) {
        self.postings.retain(|posting| !other.contains(posting.chunk));
    }
}

pub fn count_in(postings: &[Posting], at: u32) -> u32 {
    let found = postings.binary_search_by_key(&at, |posting| posting.chunk);
    found.map_or(0, |index| postings[index].count)
}

/// `combine` gives the count of a chunk that is in both.
fn merge(a: &[Posting], mut b: &[Posting], combine: fn(u32, u32) -> u32) -> Vec<Posting> {
    let mut merged = Vec::with_capacity(a.len() + b.len());
    for mut own in a.iter().copied() {
        while let [other, rest @ ..] = b
            && other.chunk <= own.chunk
        {
            if other.chunk == own.chunk {
                own.count = combine(own.count, other.count);
            } else {
                merged.push(*other);
            }
            b = rest;
        }
        merged.push(own);
    }
    merged.extend_from_slice(b);
    merged
}

/// Merged by halves, since a prefix may have dozens of lists.
fn sum(lists: &[&[Posting]]) -> Vec<Posting> {
    match lists {
        [] => Vec::new(),
        [only] => only.to_vec(),
        _ => {
            let (first, second) = lists.split_at(lists.len() / 2);
            merge(&sum(first), &sum(second), u32::saturating_add)
        }
    }
}

/// What the index holds under some terms, by [spelling].
pub struct Filed {
    /// Those that it has.
    pub terms: Vec<Term>,
    /// Chunks that have a term, in a language where it is a stop word.
    pub in_stop_languages: usize,
    lists: Vec<(String, Vec<Posting>)>,
}

impl Filed {
    pub async fn load(scope: &Scope, terms: Vec<Term>, stop_in: Languages) -> Result<Self> {
        prefetch(scope, &terms).await?;
        let mut filed = Self { terms: Vec::new(), in_stop_languages: 0, lists: Vec::new() };
        for term in terms {
            let first = filed.lists.len();
            for part in &scope.parts {
                let segment = &part.segment;
                let counts =
                    |language| term.languages.contains(language) && !stop_in.contains(language);
                let all_count =
                    segment.live.mask.is_none() && segment.live.languages.iter().all(counts);
                for (spelling, mut postings) in segment.spellings(&term.text).await? {
                    if !all_count {
                        postings.retain(|&Posting { chunk, .. }| {
                            let language = segment.document(segment.document_of(chunk)).language;
                            let is_own =
                                segment.is_live(chunk) && term.languages.contains(language);
                            filed.in_stop_languages +=
                                usize::from(is_own && spelling.is_empty() && !counts(language));
                            is_own && counts(language)
                        });
                    }
                    postings.iter_mut().for_each(|posting| posting.chunk += part.first_chunk);
                    match filed.lists[first..].iter_mut().find(|list| list.0 == spelling) {
                        Some(list) => list.1.extend_from_slice(&postings),
                        None => filed.lists.push((spelling, postings)),
                    }
                }
            }
            filed.terms.extend((filed.lists.len() > first).then_some(term));
        }
        Ok(filed)
    }

    pub fn spelt(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Posting> {
        let wanted = self.lists.iter().filter(|(spelling, _)| is_wanted(spelling));
        sum(&Vec::from_iter(wanted.map(|(_, postings)| &postings[..])))
    }

    /// Where the text has a term in any spelling, or something that it is the alias of.
    pub fn in_text(&self) -> Vec<Posting> {
        self.spelt(&|spelling| spelling.is_empty() || spelling::has(spelling, ALIAS))
    }

    pub fn into_group(self) -> Group {
        Group { postings: self.in_text(), terms: self.terms, ..Group::default() }
    }
}

/// Fetches all shards side by side, so that a query costs one round trip however long it is.
pub async fn prefetch(scope: &Scope, terms: &[Term]) -> Result<()> {
    let fetches = scope.parts.iter().map(|part| {
        part.segment
            .blobs
            .prefetch(terms.iter().filter_map(|term| part.segment.postings_blob(&term.text)))
    });
    crate::join::all(fetches).await.map(drop)
}
