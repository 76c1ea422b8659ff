//! Turns text into words, terms and sentences. One analyser serves both index and query.

mod abbreviations;
pub(crate) mod affixes;
pub(crate) mod analyse;
mod definitions;
mod detect;
mod fold;
mod language;
pub mod links;
mod name_keys;
mod natural;
mod notations;
pub(crate) mod powers;
mod sentences;
mod size;
pub(crate) mod spelling;
mod stem;
mod stop_words;
mod tokens;
mod values;

pub use abbreviations::{Abbreviation, abbreviations, is_short_form};
pub use definitions::definitions;
pub use fold::HOST_NFKD;
pub(crate) use fold::is_raised_digit;
pub use fold::{fold, is_mark};
pub use language::{Language, Languages};
pub use name_keys::{NameKey, name_keys};
pub(crate) use natural::natural_key;
pub use sentences::sentences;
pub use size::{skip_utf16, utf16_len, word_pieces};
pub use stem::{Stemmers, stem};
pub use stop_words::{is_stop_word, reads_as_english};
pub(crate) use tokens::is_unspaced;
pub use tokens::{Kind, Token, tokenize};

/// Rises whenever the same text would give other terms, since stored postings then need rebuilding.
/// Version 2 keeps the terms of version 1 and adds to them, so one query serves both.
pub const ANALYSER_VERSION: u32 = 2;

/// The folded, stemmed words of `text`, in order and without stop words.
pub fn terms(text: &str, language: Language) -> Vec<String> {
    let mut terms = Vec::new();
    tokenize(text, |token| {
        if token.kind.is_primary() && !is_stop_word(token.folded, language) {
            terms.push(stem(token.folded, language).into_owned());
        }
    });
    terms
}
