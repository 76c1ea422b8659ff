//! Snowball stemming. Words are folded first, so that a query typed without accents always
//! reaches the same term.

use super::Language;
use frostem::{Algorithm, Stemmer};
use std::{borrow::Cow, rc::Rc};

/// A build without the feature `stemmers` has English alone, and asks its host for the rest.
#[derive(Clone, Default)]
pub struct Stemmers(pub Option<Rc<HostStemmer>>);

type HostStemmer = dyn Fn(&str, Language) -> String;

impl Stemmers {
    pub fn stem<'a>(&self, folded: &'a str, language: Language) -> Cow<'a, str> {
        let stem = match (stemmer_code(folded, language).map(algorithm), &self.0) {
            (Some(Some(algorithm)), _) => Stemmer::new(algorithm).stem(folded),
            (Some(None), Some(of_host)) => Cow::Owned(of_host(folded, language)),
            _ => Cow::Borrowed(folded),
        };
        if stem.is_empty() { Cow::Borrowed(folded) } else { stem }
    }
}

/// With the stemmers that are built in.
pub fn stem(folded: &str, language: Language) -> Cow<'_, str> {
    Stemmers(None).stem(folded, language)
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
        _ => match language.kin().code() {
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
