//! Foresees the shards that matching a query will read.

use super::{
    equals,
    group::{Filed, add_stems, prefetch, terms_of},
    matching::{LOOKUP_WORDS, MAX_WORDS_TRIED_APART, WordMatch, words_of},
    query::{Query, Word},
    spelling,
};
use crate::{
    Result,
    index::{Segment, title_term},
    join,
    retrieval::Scope,
    storage::Piece,
    text::{Language, Languages, is_stop_word},
};

/// A pasted page would make thousands of requests at once.
const MOST_WORDS: usize = 64;

impl Query {
    /// Of its words, in texts and in titles, and the positions of those that may make a compound.
    /// A word that is misspelt or written apart needs more.
    pub fn likely_shards(&self, scope: &Scope, segment: &Segment) -> Vec<Piece> {
        let (mut terms, mut adjacent, mut shards) = (Vec::new(), Vec::new(), Vec::new());
        let is_searched = |word: &&String| !is_stop_word(word, Language::ENGLISH);
        for word in self.words.iter().take(MOST_WORDS).chain(self.wholes.iter().take(MOST_WORDS)) {
            let members = || word.members.iter().map(|(member, _)| member).filter(is_searched);
            let forms = [&word.folded].into_iter().chain(&word.aliases).filter(is_searched);
            forms.chain(members()).for_each(|form| add_stems(scope, form, &mut terms));
            members().for_each(|member| add_stems(scope, member, &mut adjacent));
        }
        for term in &terms {
            shards.extend(segment.shards_of(&term.text));
        }
        for word in self.words.iter().take(MOST_WORDS).map(|word| &word.folded).filter(is_searched)
        {
            let stem = scope.stemmers.stem(word, Language::ENGLISH);
            shards.extend(segment.shards_of(&title_term(&stem)));
            let beginnings = word.char_indices().skip(2).map(|(end, _)| &word[..end]);
            shards.extend(
                beginnings
                    .flat_map(|start| segment.words().all.shards(start, &[start, "\0"].concat())),
            );
        }
        shards.extend(adjacent.iter().flat_map(|term| segment.shards_of_positions(&term.text)));
        shards
    }

    /// Looks the words up side by side, as [`Matches::find`](super::Matches::find) will one after
    /// the other. It follows the reading of [`Self::likely_shards`].
    pub async fn look_up_words(&self, scope: &Scope, typos: bool) -> Result<()> {
        let (words, size) = words_of(self, scope);
        let look_up = async |(word, stop_in): (&Word, Languages)| {
            let is_lacking =
                Filed::load(scope, terms_of(scope, &word.folded), stop_in).await?.terms.is_empty();
            let apart = async {
                if !word.is_guess && (is_lacking || size <= MAX_WORDS_TRIED_APART) {
                    let mut halves = Vec::new();
                    for length in spelling::beginnings(scope, &word.folded, 2).await? {
                        add_stems(scope, &word.folded[..length], &mut halves);
                        add_stems(scope, &word.folded[length..], &mut halves);
                    }
                    prefetch(scope, &halves).await?;
                    equals::written_apart(scope, word, is_lacking).await?;
                }
                Ok(())
            };
            let corrected = async {
                let mut terms = Vec::new();
                if typos && is_lacking && word.is_flexible {
                    for other in
                        spelling::corrections(scope, &word.folded, size > LOOKUP_WORDS).await?
                    {
                        add_stems(scope, &other, &mut terms);
                    }
                }
                prefetch(scope, &terms).await
            };
            futures::try_join!(WordMatch::find(scope, word, stop_in, size), apart, corrected)
                .map(drop)
        };
        join::all(words.into_iter().take(MOST_WORDS).map(look_up)).await.map(drop)
    }
}
