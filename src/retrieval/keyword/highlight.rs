//! Marks the words of a passage that the query matched.

use super::matching::Matches;
use crate::{retrieval::Scope, text};
use std::ops::Range;

impl Matches {
    /// Disjoint ranges of `passage` in UTF-16 units, in order.
    pub fn highlights(&self, scope: &Scope, at: u32, passage: &str) -> Vec<(u32, u32)> {
        let language = scope.language_of(at);
        let terms = self
            .groups()
            .flat_map(|group| &group.terms)
            .filter(|term| term.languages.contains(language));
        let terms: Vec<&str> = terms.map(|term| term.text.as_str()).collect();
        // Stemming is the costly step, and most stemmers leave a word's beginning alone.
        let may_match = |word: &str| {
            let first = word.as_bytes()[0];
            let is_alike = |own: u8| own == first || !(own.is_ascii() || first.is_ascii());
            language.code() == "id" || terms.iter().any(|term| is_alike(term.as_bytes()[0]))
        };

        let mut ranges: Vec<Range<usize>> = Vec::new();
        text::tokenize(passage, |token| {
            if may_match(token.folded)
                && terms.contains(&&*scope.stemmers.stem(token.folded, language))
            {
                // Tokens come in order of their ends, but a whole follows its parts.
                let mut range = token.range;
                while let Some(earlier) = ranges.pop_if(|earlier| earlier.end >= range.start) {
                    range = earlier.start.min(range.start)..earlier.end.max(range.end);
                }
                ranges.push(range);
            }
        });

        let (mut bytes, mut units) = (0, 0);
        let mut convert = |offset| {
            units += text::utf16_len(&passage[bytes..offset]);
            bytes = offset;
            units
        };
        ranges.into_iter().map(|range| (convert(range.start), convert(range.end))).collect()
    }
}
