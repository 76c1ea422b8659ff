//! Language detection, from scripts and stop words: it needs no tables beyond those that search has.

use super::{stop_words, tokens::tokenize};
use serde::{Deserialize, Serialize};

/// Stored by position: new languages go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Language(u8);

const CODES: [&str; 28] = [
    "", "en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "fi", "pl", "cs", "hu", "ro",
    "tr", "id", "vi", "ru", "el", "ar", "hi", "he", "zh", "ja", "ko", "th",
];

const SAMPLE_BYTES: usize = 6000;

impl From<u8> for Language {
    fn from(number: u8) -> Self {
        if usize::from(number) < CODES.len() { Self(number) } else { Self::UNKNOWN }
    }
}

impl From<Language> for u8 {
    fn from(language: Language) -> Self {
        language.0
    }
}

impl Language {
    pub const UNKNOWN: Self = Self(0);
    pub const ENGLISH: Self = Self(1);

    /// From a BCP 47 tag such as `de-CH`.
    pub fn from_tag(tag: &str) -> Self {
        let code = match tag.split(['-', '_']).next().unwrap_or(tag) {
            "nb" | "nn" => "no",
            code => code,
        };
        Self(CODES.iter().position(|known| known.eq_ignore_ascii_case(code)).unwrap_or(0) as u8)
    }

    /// The ISO 639-1 code, or empty.
    pub fn code(self) -> &'static str {
        CODES[usize::from(self.0)]
    }

    /// Whether the language writes its compounds as one word.
    pub fn compounds(self) -> bool {
        matches!(self.code(), "de" | "nl" | "sv" | "da" | "no" | "fi")
    }

    /// Unknown when the text gives no hint, as with a few keywords or a table of numbers.
    pub fn detect(text: &str) -> Self {
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        by_script(sample).unwrap_or_else(|| by_words(sample))
    }
}

fn most_voted(votes: [usize; CODES.len()]) -> (Language, usize) {
    // The last of equals wins, so reversing favours the commoner languages.
    let (number, count) =
        votes.into_iter().enumerate().rev().max_by_key(|&(_, count)| count).unwrap_or_default();
    (Language(number as u8), count)
}

fn by_script(text: &str) -> Option<Language> {
    let mut votes = [0; CODES.len()];
    let mut latin = 0;
    for c in text.chars() {
        // A character of the last three says as much as several letters.
        let (code, weight) = match c {
            'a'..='z' | 'A'..='Z' => {
                latin += 1;
                continue;
            }
            '\u{370}'..='\u{3ff}' => ("el", 2),
            '\u{400}'..='\u{52f}' => ("ru", 2),
            '\u{590}'..='\u{5ff}' => ("he", 2),
            '\u{600}'..='\u{6ff}' => ("ar", 2),
            '\u{900}'..='\u{97f}' => ("hi", 2),
            '\u{e00}'..='\u{e7f}' => ("th", 2),
            '\u{3400}'..='\u{9fff}' => ("zh", 4),
            '\u{ac00}'..='\u{d7af}' => ("ko", 4),
            '\u{3040}'..='\u{30ff}' => ("ja", 40),
            _ => continue,
        };
        votes[usize::from(Language::from_tag(code).0)] += weight;
    }
    let (language, count) = most_voted(votes);
    (count > latin).then_some(language)
}

fn by_words(text: &str) -> Language {
    let mut votes = [0; CODES.len()];
    let mut words = 0;
    tokenize(text, |token| {
        words += 1;
        // Single letters are as often initials, units and variables.
        if token.kind.is_primary() && token.folded.len() > 1 {
            for language in stop_words::languages_of(token.folded).iter() {
                votes[usize::from(language.0)] += 2;
            }
        }
    });
    for c in text.chars() {
        let code = match c {
            'ß' | 'ä' | 'ü' | 'ö' => "de",
            'ñ' | '¿' => "es",
            'ã' | 'õ' => "pt",
            'è' | 'ê' | 'ç' => "fr",
            'å' => "sv",
            'ø' | 'æ' => "da",
            'ł' | 'ż' | 'ę' => "pl",
            'ř' | 'ě' | 'ů' => "cs",
            'ő' | 'ű' => "hu",
            'ș' | 'ț' => "ro",
            'ı' | 'ğ' | 'ş' => "tr",
            'ơ' | 'ư' | '\u{1ea0}'..='\u{1ef9}' => "vi",
            _ => continue,
        };
        votes[usize::from(Language::from_tag(code).0)] += 1;
    }
    let (language, count) = most_voted(votes);
    // In prose, far more than one word in twenty is a stop word.
    if count > 0 && count * 10 >= words { language } else { Language::UNKNOWN }
}

/// A set of languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Languages(u64);

impl Languages {
    pub fn insert(&mut self, language: Language) {
        self.0 |= 1 << language.0;
    }

    pub fn contains(self, language: Language) -> bool {
        self.0 & (1 << language.0) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Language> {
        (0..CODES.len() as u8).map(Language).filter(move |&language| self.contains(language))
    }
}

impl FromIterator<Language> for Languages {
    fn from_iter<T: IntoIterator<Item = Language>>(languages: T) -> Self {
        Self(languages.into_iter().fold(0, |set, language| set | 1 << language.0))
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn one_sentence_is_enough() {
        for (code, text) in [
            ("en", "What is the notice period in the lease?"),
            ("de", "Die Kündigungsfrist beträgt drei Monate."),
            ("fr", "Le délai de préavis est de trois mois pour les locataires."),
            ("es", "¿Cuál es el plazo de preaviso del contrato?"),
            ("nl", "De opzegtermijn van het contract is drie maanden."),
            ("ru", "Срок уведомления по договору SaaS"),
            ("ja", "新幹線は東京駅発"),
            ("zh", "合同的通知期是多久"),
            ("", "invoice 2024 totals"),
        ] {
            assert_eq!(Language::detect(text).code(), code, "{text}");
        }
    }
}
