//! A query's words, for a search that goes by what they mean.

use super::{bm25::Statistics, group::Group, matching::Matches};
use crate::retrieval::Scope;

pub struct WholeWord<'a> {
    /// Among the words of its [`Matches`].
    pub index: usize,
    /// Folded.
    pub typed: &'a str,
    /// The same, unless it was corrected.
    pub searched: &'a str,
    /// With its IDF.
    pub weight: f32,
}

impl Matches {
    /// Without guesses at compounds, and without a word that is still being typed.
    pub fn whole_words(&self, scope: &Scope) -> Vec<WholeWord<'_>> {
        let (statistics, mut words) = (Statistics::of_chunks(scope), Vec::new());
        for (index, found) in self.words.iter().enumerate() {
            let (word, typed) = (&found.word, &*found.word.folded);
            let correction = self.corrections.iter().find(|one| one.typed == word.typed);
            let is_completed = correction.is_none() && !found.expansions.postings.is_empty();
            if !(word.is_guess
                || (word.is_prefix && is_completed && found.exact.postings.is_empty()))
            {
                let weight = word.weight * statistics.idf(found.expansions.document_frequency);
                let searched = correction.map_or(typed, |one| &one.searched);
                words.push(WholeWord { index, typed, searched, weight });
            }
        }
        words
    }

    /// How many words were typed, less the stop words that were dropped.
    pub fn typed_words(&self) -> usize {
        self.words.iter().filter(|found| found.word.weight >= 1.0).count()
    }

    /// For a word that is not misspelt, though the library lacks it.
    pub fn undo_correction(&mut self, index: usize) {
        let (found, before) = (&mut self.words[index], self.corrections.len());
        self.corrections.retain(|one| one.typed != found.word.typed);
        if self.corrections.len() < before {
            found.expansions = Group::default();
        }
    }
}
