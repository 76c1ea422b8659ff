//! Marks the words of a passage that the query matched.

use super::matching::Matches;
use crate::{
    retrieval::Scope,
    text::{
        Kind,
        analyse::{Role, analyse},
    },
};

impl Matches {
    /// Disjoint ranges of `passage` in UTF-16 units, in order.
    pub fn highlights(&self, scope: &Scope, at: u32, passage: &str) -> Vec<(u32, u32)> {
        let language = scope.language_of(at);
        let mut terms = Vec::new();
        for word in &self.words {
            if word.groups().iter().any(|group| !group.postings.is_empty()) {
                let all = word.groups().into_iter().flat_map(|group| &group.terms);
                terms.extend(all.filter(|it| it.languages.contains(language)).map(|it| &*it.text));
            }
        }
        let is_term = |word: &str| {
            // Stemming is the costly step, and most stemmers leave a word's beginning alone.
            let first = word.as_bytes()[0];
            let is_alike = |own: u8| own == first || !(own.is_ascii() || first.is_ascii());
            (language.code() == "id" || terms.iter().any(|term| is_alike(term.as_bytes()[0])))
                && terms.contains(&&*scope.stemmers.stem(word, language))
        };
        let is_written_apart = self.words.iter().any(|word| word.apart.contains(at));

        // For each byte, whether it is marked: in the text, and in the addresses of links.
        let mut marks = [(); 2].map(|()| vec![false; passage.len() + 1]);
        let (mut pair, mut pair_start) = (String::new(), 0);
        analyse(passage, &mut |form| {
            if is_written_apart && form.role == Role::Token(Kind::Word) {
                pair.push_str(form.folded);
                if is_term(&pair) {
                    marks[0][pair_start..form.range.end].fill(true);
                }
                (pair, pair_start) = (form.folded.to_owned(), form.range.start);
            }
            if is_term(form.folded) {
                marks[usize::from(form.role == Role::Address)][form.range].fill(true);
            }
        });
        // An address is shown only where it is why the passage was found.
        let marks = &marks[usize::from(!marks[0].contains(&true))];

        let (mut ranges, mut units) = (Vec::<(u32, u32)>::new(), 0);
        for (offset, c) in passage.char_indices() {
            let end = units + c.len_utf16() as u32;
            match ranges.last_mut() {
                _ if !marks[offset] => {}
                Some(last) if last.1 == units => last.1 = end,
                _ => ranges.push((units, end)),
            }
            units = end;
        }
        ranges
    }
}
