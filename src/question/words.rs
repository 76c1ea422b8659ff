//! A question as the wording rules read it: its words, each with its place.

use crate::text::{Language, is_stop_word};
use std::ops::Range;

#[derive(Clone)]
pub struct Word<'a> {
    pub typed: &'a str,
    pub lower: String,
    pub range: Range<usize>,
}

impl Word<'_> {
    /// `list` holds words in lower case, parted by white space.
    pub fn is_in(&self, list: &str) -> bool {
        is_one_of(&self.lower, list)
    }

    pub fn is_function_word(&self) -> bool {
        is_stop_word(&self.lower, Language::ENGLISH)
    }

    /// Capitalised or numbered, as in "Leeds" and "2023".
    pub fn may_be_name(&self) -> bool {
        !self.is_function_word()
            && self.typed.contains(|c: char| c.is_uppercase() || c.is_numeric())
    }
}

/// Words and the marks between them, for rules that look at what stands next to a word.
pub struct Words<'a>(pub Vec<Word<'a>>);

impl<'a> Words<'a> {
    /// "4.2", "3-5" and "report.pdf" are one word each. `is_label` parts "Table1" and "p.7" in two.
    pub fn of(text: &'a str, is_label: impl Fn(&str) -> bool) -> Self {
        let mut words = Vec::new();
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            if first.is_alphanumeric() {
                let goes_on = |&(at, c): &(usize, char)| {
                    let joins = || rest[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
                    c.is_alphanumeric() || (".-–_&'’".contains(c) && joins())
                };
                length = rest.char_indices().find(|at| !goes_on(at)).map_or(rest.len(), |at| at.0);
                let word = &rest[..length];
                let head = word.trim_end_matches(|c: char| c.is_ascii_digit() || ".-–".contains(c));
                if head.len() > 1 || word[head.len()..].starts_with('.') {
                    length = if is_label(&head.to_lowercase()) { head.len() } else { length };
                }
            }
            let (start, word) = (text.len() - rest.len(), &rest[..length]);
            let lower = word.to_lowercase().replace('’', "'");
            words.push(Word { typed: word, lower, range: start..start + length });
            rest = rest[length..].trim_start();
        }
        Self(words)
    }

    /// In lower case, and empty beyond either end.
    pub fn at(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |word| &word.lower)
    }

    pub fn as_typed(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |word| word.typed)
    }

    /// Whether the word is one of a list with spaces between its words.
    pub fn is(&self, index: usize, list: &str) -> bool {
        is_one_of(self.at(index), list)
    }

    pub fn is_before(&self, index: usize, list: &str) -> bool {
        index > 0 && self.is(index - 1, list)
    }

    /// False for a mark, and beyond the end.
    pub fn is_word(&self, index: usize) -> bool {
        self.at(index).starts_with(char::is_alphanumeric)
    }

    /// The index after a word that is in the list, else the same one.
    pub fn skip(&self, index: usize, list: &str) -> usize {
        index + usize::from(self.is(index, list))
    }

    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        self.0[words.start].range.start..self.0[words.end - 1].range.end
    }
}

pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Without the marks.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let Words(mut all) = Words::of(text, |_| false);
    all.retain(|word| word.typed.starts_with(char::is_alphanumeric));
    all
}

/// The words in lower case, with one space around each, so that `contains` finds whole phrases.
pub fn spaced(words: &[Word]) -> String {
    words.iter().fold(" ".to_owned(), |text, word| text + &word.lower + " ")
}

/// Whether `spaced` has one of the phrases, which are parted by commas.
pub fn has_phrase(spaced: &str, phrases: &str) -> bool {
    phrases.split(',').any(|phrase| spaced.contains(&format!(" {} ", phrase.trim())))
}

pub fn starts_with_phrase(spaced: &str, phrases: &str) -> bool {
    phrases.split(',').any(|phrase| spaced.starts_with(&format!(" {} ", phrase.trim())))
}

/// The words that open a question, or a request that stands for one.
pub const QUESTION_WORDS: &str = "what what's who who's whom whose when where which why how";
pub const AUXILIARIES: &str =
    "is are was were do does did can could has have had will would should must may";

/// Sentences. People who type a question may start the next one in lower case.
pub fn sentences(text: &str) -> Vec<&str> {
    let all = crate::text::sentences(text).into_iter().map(|range| &text[range]);
    let all = all.flat_map(|sentence| sentence.split_inclusive("? "));
    all.flat_map(at_full_stops).map(str::trim).collect()
}

fn at_full_stops(mut text: &str) -> Vec<&str> {
    /// A shorter word may be an abbreviation.
    const LETTERS: usize = 5;
    let mut found = Vec::new();
    let ends_word = |before: &str| {
        before.chars().rev().take_while(|c| c.is_lowercase()).count() >= LETTERS
            && !before.ends_with("approx")
    };
    while let Some((at, _)) = text.match_indices(". ").find(|(at, _)| ends_word(&text[..*at])) {
        found.push(&text[..=at]);
        text = &text[at + 1..];
    }
    found.push(text);
    found
}

/// The text without these ranges of its bytes, nor the possessive endings that they leave behind.
pub fn without(text: &str, spans: &[Range<usize>]) -> String {
    let is_kept = |(at, _): &(usize, char)| !spans.iter().any(|span| span.contains(at));
    let kept: String = text.char_indices().filter(is_kept).map(|(_, c)| c).collect();
    let words = kept.split_whitespace().filter(|word| !["'s", "’s"].contains(word));
    words.collect::<Vec<_>>().join(" ")
}

/// The text without these words or phrases, nor the prepositions that led to them.
pub fn without_words(text: &str, phrases: &[String]) -> String {
    let bare = |word: &Word| word.lower.trim_end_matches("'s").to_owned();
    let unwanted: Vec<String> =
        phrases.iter().flat_map(|phrase| words(phrase)).map(|word| bare(&word)).collect();
    let words = words(text);
    let mut spans = Vec::new();
    let mut leads_to_unwanted = false;
    for word in words.iter().rev() {
        let is_unwanted =
            bare(word).split('\'').all(|piece| unwanted.iter().any(|one| one == piece));
        leads_to_unwanted = is_unwanted
            || (leads_to_unwanted
                && word.is_in("for in of as at between and from to during vs fy the"));
        spans.extend(leads_to_unwanted.then(|| word.range.clone()));
        // "in Acme's report" still needs its "in".
        leads_to_unwanted &= !word.lower.ends_with("'s");
    }
    without(text, &spans).replace(" ?", "?").replace(" ,", ",")
}
