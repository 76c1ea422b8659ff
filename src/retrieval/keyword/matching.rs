//! Finds the chunks that each word of a query matches.

use super::{
    equals,
    group::{Filed, Group, Term, add_stems, add_term, prefetch, terms_of},
    query::{Query, Word},
    spelling,
    stop_words::without_stop_words,
};
use crate::{
    Result,
    retrieval::{Correction, Scope},
    text::{Languages, spelling::ADDRESS},
};
use std::{mem, ops::Range};

/// A completion, compound or correction counts half, so that the word itself ranks first. So does
/// another spelling, where a word or two are looked up.
const EXPANSION_WEIGHT: f32 = 0.5;
/// Whoever asks a question cares little for how its words are spelt.
const EQUAL_WEIGHT: f32 = 0.9;
const ADDRESS_WEIGHT: f32 = 0.2;
/// A longer query is a question.
pub(super) const LOOKUP_WORDS: usize = 2;
/// Finding a word written apart takes positions, so a longer query does it only for missing words.
pub(super) const MAX_WORDS_TRIED_APART: usize = 4;
/// In a question, words with more postings than this are not looked for side by side. Where they
/// are written as one they still match, but that earns nothing more.
const MAX_USES_READ: usize = 20_000;

/// Each group has only the chunks that those before it lack, and is never rarer than they are, so
/// it does not outrank them.
pub struct WordMatch {
    pub word: Word,
    pub exact: Group,
    /// The same, written another way.
    pub equal: Group,
    pub expansions: Group,
    /// In the address of a link.
    pub linked: Group,
    /// Those of `equal` that have it as two words, to be highlighted so.
    pub apart: Group,
    stop_in: Languages,
}

#[derive(Default)]
pub struct Matches {
    pub words: Vec<WordMatch>,
    pub corrections: Vec<Correction>,
    /// Each is added to the scores of the chunks in its ranges, which rise.
    pub boosts: Vec<(Vec<Range<u32>>, f32)>,
}

/// Those to look up, each with the languages in which it is a stop word, and how many were typed.
pub(super) fn words_of<'a>(query: &'a Query, scope: &Scope) -> (Vec<(&'a Word, Languages)>, usize) {
    let mut words = without_stop_words(query, scope.languages());
    let size = words.iter().filter(|(word, _)| word.is_flexible).count();
    words.extend(query.wholes.iter().map(|whole| (whole, Languages::default())));
    (words, size)
}

impl Matches {
    pub async fn find(scope: &Scope, query: &Query, typos: bool) -> Result<Self> {
        let (words, size) = words_of(query, scope);
        let mut all_terms = Vec::new();
        words.iter().for_each(|(word, _)| add_stems(scope, &word.folded, &mut all_terms));
        prefetch(scope, &all_terms).await?;

        let mut matches = Self::default();
        for (word, stop_in) in words {
            let is_costly = word.is_guess
                && size > word.members.len() + 1
                && matches.uses_of(scope, word) > MAX_USES_READ;
            let word = &Word { weight: if is_costly { 0.0 } else { word.weight }, ..word.clone() };
            let found = WordMatch::find(scope, word, stop_in, size).await?;
            if !(word.is_guess && found.is_lacking()) {
                matches.add(found);
            }
        }
        for found in &mut matches.words {
            if found.is_lacking() || (found.word.weight >= 0.5 && size <= MAX_WORDS_TRIED_APART) {
                found.apart = equals::written_apart(scope, &found.word, found.is_lacking()).await?;
                found.equal.add(&found.apart.postings);
            }
            if typos && found.word.is_flexible && found.is_lacking() {
                matches.corrections.extend(found.correct(scope, size > LOOKUP_WORDS).await?);
            }
            found.weigh(scope, size);
        }
        Ok(matches)
    }

    /// The postings of a whole's members. A stop word is taken to be everywhere.
    fn uses_of(&self, scope: &Scope, whole: &Word) -> usize {
        let uses = |(folded, _): &(String, u32)| match self
            .words
            .iter()
            .find(|one| one.word.folded == *folded)
        {
            Some(member) => member.exact.postings.len(),
            None => scope.parts.iter().map(|part| part.segment.live.chunks as usize).sum(),
        };
        whole.members.iter().map(uses).sum()
    }

    /// A whole comes after its members, and a passage that has it has them too.
    fn add(&mut self, found: WordMatch) {
        for member in self.words.iter_mut().filter(|one| one.word.weight >= 1.0) {
            if found.word.members.iter().any(|(folded, _)| *folded == member.word.folded) {
                for group in [&found.exact, &found.equal] {
                    // Most have it already, and adding those would leave the member's blocks unpacked.
                    let mut more = group.postings.clone();
                    more.subtract(&member.exact.postings, |whole, own| whole > own);
                    member.exact.add(&more);
                }
            }
        }
        self.words.push(found);
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.words.iter().flat_map(WordMatch::groups).filter(|group| !group.postings.is_empty())
    }
}

impl WordMatch {
    /// `size` is the number of the query's words.
    pub(super) async fn find(
        scope: &Scope,
        word: &Word,
        stop_in: Languages,
        size: usize,
    ) -> Result<Self> {
        let filed = Filed::load(scope, terms_of(scope, &word.folded), stop_in).await?;
        let [mut exact, mut equal] = equals::by_spelling(scope, word, &filed).await?;
        exact.document_frequency = filed.in_stop_languages;
        let is_lacking = exact.postings.len() + equal.postings.len() + filed.in_stop_languages == 0;
        equals::add_others(scope, word, stop_in, &mut equal).await?;
        let mut longer = expand(scope, word, is_lacking, size > LOOKUP_WORDS).await?;
        longer.retain(|term| !exact.terms.contains(term));
        let expansions = Filed::load(scope, longer, stop_in).await?.into_group();
        let mut linked = Group::default();
        if !word.is_guess {
            linked.postings = filed.spelt(&|spelling| spelling == ADDRESS);
            linked.postings.unpack(&mut |_| true);
            linked.postings.loose.iter_mut().for_each(|posting| posting.count = 1);
        }
        Ok(Self {
            word: word.clone(),
            exact,
            equal,
            expansions,
            linked,
            apart: Group::default(),
            stop_in,
        })
    }

    pub fn groups(&self) -> [&Group; 4] {
        [&self.exact, &self.equal, &self.expansions, &self.linked]
    }

    fn is_lacking(&self) -> bool {
        self.groups().iter().all(|group| group.postings.len() + group.document_frequency == 0)
    }

    async fn correct(&mut self, scope: &Scope, is_question: bool) -> Result<Option<Correction>> {
        for searched in spelling::corrections(scope, &self.word.folded, is_question).await? {
            let filed = Filed::load(scope, terms_of(scope, &searched), self.stop_in).await?;
            let in_stop_languages = filed.in_stop_languages;
            self.expansions = filed.into_group();
            // The word may be left over from a deleted document.
            if self.expansions.postings.len() + in_stop_languages > 0 {
                return Ok(Some(Correction { typed: self.word.typed.clone(), searched }));
            }
        }
        Ok(None)
    }

    fn weigh(&mut self, scope: &Scope, size: usize) {
        let Self { word, exact, equal, expansions, linked, .. } = self;
        // Where nothing is spelt as it was typed, the other spellings are the word.
        if scope.admitted_among(&exact.postings, 1) == 0 {
            exact.add(&mem::take(&mut equal.postings));
            exact.terms.append(&mut equal.terms);
        }
        // Whoever types little but a compound, a date or a number means it, and not its words
        // wherever they are. Typed alone and as one, it counts as much as all of them.
        let is_whole = word.weight < 1.0 && !word.members.is_empty();
        let is_sought = is_whole && size <= word.members.len() + 1;
        let is_alone = !word.is_guess && size <= word.members.len();
        let weight = match (is_sought, is_alone) {
            (true, true) => word.members.len() as f32,
            (true, false) => 1.0,
            (false, _) => word.weight,
        };
        let is_lookup = is_sought || size <= LOOKUP_WORDS;
        let of_equal = if is_lookup { EXPANSION_WEIGHT } else { EQUAL_WEIGHT };
        let mut frequency = exact.document_frequency;
        let mut groups = [exact, equal, expansions, linked];
        for (at, share) in [1.0, of_equal, EXPANSION_WEIGHT, ADDRESS_WEIGHT].into_iter().enumerate()
        {
            let (closer, rest) = groups.split_at_mut(at);
            closer.iter().for_each(|closer| rest[0].remove(closer));
            frequency += rest[0].postings.len();
            (rest[0].weight, rest[0].document_frequency) = (weight * share, frequency);
        }
        // In a question, a word is no more telling for being spelt in a rare way.
        if !is_lookup {
            groups[0].document_frequency = groups[1].document_frequency;
        }
    }
}

/// The word's completions, and the compounds that it is a part of.
async fn expand(
    scope: &Scope,
    word: &Word,
    is_lacking: bool,
    is_question: bool,
) -> Result<Vec<Term>> {
    let mut terms = Vec::new();
    let is_cut_short = word.is_flexible
        && is_lacking
        && word.folded.chars().count() >= if is_question { 6 } else { 3 };
    if is_cut_short || word.is_prefix {
        for completion in spelling::completions(scope, &word.folded).await? {
            add_stems(scope, &completion, &mut terms);
        }
    }
    for language in
        scope.languages().iter().filter(|language| word.is_flexible && language.compounds())
    {
        for compound in
            spelling::compounds(scope, &scope.stemmers.stem(&word.folded, language)).await?
        {
            add_term(&mut terms, &compound, language);
        }
    }
    Ok(terms)
}
