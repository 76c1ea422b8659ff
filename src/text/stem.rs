//! Snowball stemming. Words are folded first, so that a query typed without accents always
//! reaches the same term.

use super::Language;
use frostem::{Algorithm, Stemmer};
use std::{borrow::Cow, sync::OnceLock};

type Lent = fn(&str, Language) -> String;

static LENT: OnceLock<Lent> = OnceLock::new();

/// A build without the feature `stemmers` has English alone, and borrows the rest from its host.
pub fn lend_stemmers(stem: Lent) {
    let _ = LENT.set(stem);
}

pub fn stem(folded: &str, language: Language) -> Cow<'_, str> {
    let stem = match stemmer_code(folded, language) {
        None => return Cow::Borrowed(folded),
        Some(code) => match (algorithm(code), LENT.get()) {
            (Some(algorithm), _) => Stemmer::new(algorithm).stem(folded),
            (None, Some(lent)) => Cow::Owned(lent(folded, language)),
            (None, None) => Cow::Borrowed(folded),
        },
    };
    if stem.is_empty() { Cow::Borrowed(folded) } else { stem }
}

/// The word's script decides where it can, since documents mix scripts.
fn stemmer_code(folded: &str, language: Language) -> Option<&'static str> {
    if folded.len() < 3 || folded.bytes().any(|byte| byte.is_ascii() && !byte.is_ascii_lowercase())
    {
        return None;
    }
    Some(match folded.chars().next()? {
        '\u{370}'..='\u{3ff}' => "el",
        '\u{400}'..='\u{52f}' => "ru",
        '\u{600}'..='\u{6ff}' => "ar",
        '\u{900}'..='\u{97f}' => "hi",
        '\u{250}'.. => return None,
        _ => match language.code() {
            "vi" => return None,
            "" | "ru" | "el" | "ar" | "hi" | "he" | "zh" | "ja" | "ko" | "th" => "en",
            code => code,
        },
    })
}

#[cfg(not(feature = "stemmers"))]
fn algorithm(code: &str) -> Option<Algorithm> {
    (code == "en").then_some(Algorithm::English)
}

#[cfg(feature = "stemmers")]
fn algorithm(code: &str) -> Option<Algorithm> {
    Some(match code {
        "ar" => Algorithm::Arabic,
        "cs" => Algorithm::Czech,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hi" => Algorithm::Hindi,
        "hu" => Algorithm::Hungarian,
        "id" => Algorithm::Indonesian,
        "it" => Algorithm::Italian,
        "nl" => Algorithm::DutchPorter,
        "no" => Algorithm::Norwegian,
        "pl" => Algorithm::Polish,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
