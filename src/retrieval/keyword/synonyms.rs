//! Gives a query's words the synonyms that a library's owner has set.

use super::{
    group::terms_of,
    query::{Phrase, QUOTES, Query},
};
use crate::{retrieval::Scope, text::spelling::has};

/// Each is a search of its own.
const MAX_SYNONYMS: usize = 32;

/// All its words, stop words too.
pub fn phrase_of(text: &str) -> Phrase {
    let bare = text.chars().filter(|&c| !has(QUOTES, c));
    let quoted = String::from_iter(['"'].into_iter().chain(bare).chain(['"']));
    Query::parse(&quoted, false).phrases.pop().unwrap_or_default()
}

/// Whether they are one word, but for their endings.
pub fn are_alike(scope: &Scope, one: &str, other: &str) -> bool {
    // Stemming is the costly step, and stemmers leave a word's beginning alone.
    one.as_bytes().first() == other.as_bytes().first()
        && terms_of(scope, one) == terms_of(scope, other)
}

impl Query {
    /// `text` is what was parsed. Returns the synonyms that apply.
    pub fn add_synonyms<'a>(
        &mut self,
        scope: &Scope,
        text: &str,
        groups: &'a [Vec<String>],
    ) -> Vec<&'a str> {
        let mut added = Vec::new();
        let typed = if groups.is_empty() { Phrase::new() } else { phrase_of(text) };
        for group in groups {
            let place_of = |member: &String| {
                let phrase = phrase_of(member);
                let is_member = |run: &&[(String, u32)]| {
                    run.iter().zip(&phrase).all(|(a, b)| are_alike(scope, &a.0, &b.0))
                };
                typed.windows(phrase.len().max(1)).find(is_member).filter(|_| !phrase.is_empty())
            };
            let Some((run, used)) = group.iter().find_map(|one| Some((place_of(one)?, one))) else {
                continue;
            };
            for other in
                group.iter().filter(|&other| other != used).take(MAX_SYNONYMS - added.len())
            {
                if self.add_synonym(run, phrase_of(other)) {
                    added.push(&**other);
                }
            }
        }
        added
    }

    /// Words in quotes are meant as they stand.
    fn add_synonym(&mut self, run: &[(String, u32)], phrase: Phrase) -> bool {
        let is_in = |all: &[(String, u32)], word: &str| all.iter().any(|(own, _)| own == word);
        let mut is_added = false;
        for word in self.words.iter_mut().filter(|word| is_in(run, &word.folded)) {
            if self.phrases.iter().all(|quoted| !is_in(quoted, &word.folded)) {
                match &phrase[..] {
                    [(only, _)] => word.aliases.push(only.clone()),
                    _ => word.synonyms.push(phrase.clone()),
                }
                is_added = true;
            }
        }
        is_added
    }
}
