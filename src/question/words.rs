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
        list.split_whitespace().any(|word| word == self.lower)
    }

    pub fn is_function_word(&self) -> bool {
        is_stop_word(&self.lower, Language::ENGLISH)
    }

    /// Capitalised or numbered, as in "Leeds" and "2023".
    pub fn may_be_name(&self) -> bool {
        !self.is_function_word() && self.typed.contains(|c: char| c.is_uppercase() || c.is_numeric())
    }
}

/// Runs of letters and digits. "Ann's", "e-mail" and "4.2" stay whole.
pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut found = Vec::new();
    let mut start = None;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let joins = "'’-.&_".contains(c) && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        match start {
            None if c.is_alphanumeric() => start = Some(at),
            Some(from) if !c.is_alphanumeric() && !joins => {
                let typed = &text[from..at];
                found.push(Word { typed, lower: typed.to_lowercase().replace('’', "'"), range: from..at });
                start = None;
            }
            _ => {}
        }
    }
    found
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
pub const AUXILIARIES: &str = "is are was were do does did can could has have had will would should must may";

/// Sentences. A question mark ends one even if the next starts in lower case.
pub fn sentences(text: &str) -> Vec<&str> {
    let all = crate::text::sentences(text).into_iter().map(|range| &text[range]);
    all.flat_map(|sentence| sentence.split_inclusive("? ")).map(str::trim).collect()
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
    let unwanted: Vec<String> = phrases.iter().flat_map(|phrase| words(phrase)).map(|word| bare(&word)).collect();
    let words = words(text);
    let mut spans = Vec::new();
    let mut leads_to_unwanted = false;
    for word in words.iter().rev() {
        let is_unwanted = bare(word).split('\'').all(|piece| unwanted.iter().any(|one| one == piece));
        leads_to_unwanted = is_unwanted
            || (leads_to_unwanted && word.is_in("for in of as at between and from to during vs fy the"));
        spans.extend(leads_to_unwanted.then(|| word.range.clone()));
        // "in Acme's report" still needs its "in".
        leads_to_unwanted &= !word.lower.ends_with("'s");
    }
    without(text, &spans).replace(" ?", "?").replace(" ,", ",")
}
