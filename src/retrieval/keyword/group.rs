//! Terms that are scored as one, and their postings over the whole scope.

use crate::{
    Result,
    index::PostingList,
    retrieval::{Scope, scope::Part},
    site_module::IS_SITE_MODULE,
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
    /// Live chunks, by their numbers in the scope.
    pub postings: PostingList,
    /// How many live chunks have the word in this form or a closer one; this sets its IDF.
    pub document_frequency: usize,
}

impl Group {
    pub fn contains(&self, at: u32) -> bool {
        self.postings.contains(at)
    }

    /// Takes in another way of finding the same words.
    pub fn add(&mut self, postings: &PostingList) {
        self.postings.add(postings, u32::max);
    }

    pub fn remove(&mut self, other: &Self) {
        self.postings.subtract(&other.postings, |_, _| false);
    }
}

/// A prefix may have dozens of lists.
fn sum(lists: &[&PostingList]) -> PostingList {
    match lists {
        [] => PostingList::default(),
        [only] => PostingList::clone(only),
        [_, _, _, _, ..] if !IS_SITE_MODULE => PostingList::sum(lists),
        _ => {
            let (first, second) = lists.split_at(lists.len() / 2);
            let mut both = sum(first);
            both.add(&sum(second), u32::saturating_add);
            both
        }
    }
}

/// Keeps the postings in live documents of the languages in which they count. Returns how many of
/// the others are in a language that `is_stop`.
fn keep_languages(
    postings: &mut PostingList,
    part: &Part,
    counts: &dyn Fn(Language) -> bool,
    is_stop: &dyn Fn(Language) -> bool,
) -> usize {
    let (live, first) = (&part.segment.live, part.first_chunk);
    if live.mask.is_none() && live.languages.iter().all(counts) {
        return 0;
    }
    let languages = |start: u32, end: u32| live.languages_in(start - first..end - first);
    let mut stopped = 0;
    // Most blocks lie in one language, and are kept or dropped as they are.
    if !IS_SITE_MODULE {
        postings.blocks.retain(|block| {
            let are_stop = languages(block.first, block.last + 1).all(|it| it.is_some_and(is_stop));
            stopped += if are_stop { block.len as usize } else { 0 };
            !are_stop
        });
        postings.unpack(&mut |block| {
            !languages(block.first, block.last + 1).all(|it| it.is_some_and(counts))
        });
    }
    postings.loose.retain(|posting| {
        let language = languages(posting.chunk, posting.chunk + 1).next().flatten();
        stopped += usize::from(language.is_some_and(is_stop));
        language.is_some_and(counts)
    });
    stopped
}

/// What the index holds under some terms, by [spelling].
pub struct Filed {
    /// Those that it has.
    pub terms: Vec<Term>,
    /// Chunks that have a term, in a language where it is a stop word.
    pub in_stop_languages: usize,
    lists: Vec<(String, PostingList)>,
}

impl Filed {
    pub async fn load(scope: &Scope, terms: Vec<Term>, stop_in: Languages) -> Result<Self> {
        prefetch(scope, &terms).await?;
        let mut filed = Self { terms: Vec::new(), in_stop_languages: 0, lists: Vec::new() };
        for term in terms {
            let first = filed.lists.len();
            let counts = |it| term.languages.contains(it) && !stop_in.contains(it);
            let is_stop = |it| term.languages.contains(it) && stop_in.contains(it);
            for part in &scope.parts {
                for (spelling, mut own) in
                    part.segment.spellings(&term.text, part.first_chunk).await?
                {
                    let stopped = keep_languages(&mut own, part, &counts, &is_stop);
                    filed.in_stop_languages += if spelling.is_empty() { stopped } else { 0 };
                    match filed.lists[first..].iter_mut().find(|list| list.0 == spelling) {
                        Some((_, list)) => list.append(own),
                        None => filed.lists.push((spelling, own)),
                    }
                }
            }
            filed.terms.extend((filed.lists.len() > first).then_some(term));
        }
        Ok(filed)
    }

    pub fn spelt(&self, is_wanted: &dyn Fn(&str) -> bool) -> PostingList {
        let wanted = self.lists.iter().filter(|(spelling, _)| is_wanted(spelling));
        sum(&Vec::from_iter(wanted.map(|(_, postings)| postings)))
    }

    /// Where the text has a term in any spelling, or something that it is the alias of.
    pub fn in_text(&self) -> PostingList {
        self.spelt(&|spelling| spelling.is_empty() || spelling::has(spelling, ALIAS))
    }

    pub fn into_group(self) -> Group {
        Group { postings: self.in_text(), terms: self.terms, ..Group::default() }
    }
}

/// Fetches all shards side by side, so that a query costs one round trip however long it is.
pub async fn prefetch(scope: &Scope, terms: &[Term]) -> Result<()> {
    scope
        .prefetch(&|part| terms.iter().flat_map(|it| part.segment.shards_of(&it.text)).collect())
        .await
}
