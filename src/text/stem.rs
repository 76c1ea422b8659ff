//! Snowball stemming. Words are folded first, so that a query typed without accents always
//! reaches the same term.

use super::Language;
use frostem::{Algorithm, Stemmer};
use std::borrow::Cow;

pub fn stem(folded: &str, language: Language) -> Cow<'_, str> {
    match algorithm(folded, language).map(|algorithm| Stemmer::new(algorithm).stem(folded)) {
        Some(stem) if !stem.is_empty() => stem,
        _ => Cow::Borrowed(folded),
    }
}

/// The word's script decides where it can, since documents mix scripts.
fn algorithm(folded: &str, language: Language) -> Option<Algorithm> {
    if folded.len() < 3 || folded.bytes().any(|byte| byte.is_ascii() && !byte.is_ascii_lowercase())
    {
        return None;
    }
    Some(match folded.chars().next()? {
        '\u{370}'..='\u{3ff}' => Algorithm::Greek,
        '\u{400}'..='\u{52f}' => Algorithm::Russian,
        '\u{600}'..='\u{6ff}' => Algorithm::Arabic,
        '\u{900}'..='\u{97f}' => Algorithm::Hindi,
        '\u{250}'.. => return None,
        _ => match language.code() {
            "cs" => Algorithm::Czech,
            "da" => Algorithm::Danish,
            "de" => Algorithm::German,
            "es" => Algorithm::Spanish,
            "fi" => Algorithm::Finnish,
            "fr" => Algorithm::French,
            "hu" => Algorithm::Hungarian,
            "id" => Algorithm::Indonesian,
            "it" => Algorithm::Italian,
            "nl" => Algorithm::DutchPorter,
            "no" => Algorithm::Norwegian,
            "pl" => Algorithm::Polish,
            "pt" => Algorithm::Portuguese,
            "ro" => Algorithm::Romanian,
            "sv" => Algorithm::Swedish,
            "tr" => Algorithm::Turkish,
            "vi" => return None,
            _ => Algorithm::English,
        },
    })
}
