//! The languages that a document or a question can be in.

use serde::{Deserialize, Serialize};

/// Stored by position: new languages go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Language(u8);

/// The languages after Thai have no stemmer or stop words of their own; see [`Language::kin`].
#[rustfmt::skip]
pub(super) const CODES: [&str; 62] = [
    "", "en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "fi", "pl", "cs", "hu", "ro",
    "tr", "id", "vi", "ru", "el", "ar", "hi", "he", "zh", "ja", "ko", "th",
    "uk", "be", "bg", "sr", "mk", "fa", "ur", "mr", "ne", "yi", "sk", "ca", "af", "sl", "hr", "lt", "lv",
    "et", "az", "uz", "tl", "bn", "ta", "te", "kn", "ml", "gu", "pa", "si", "ka", "hy", "am", "km", "my",
];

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
    const THAI: Self = Self(27);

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

    /// The language whose stemmer and stop words serve for this one: itself, a relative, or none.
    pub fn kin(self) -> Self {
        Self::from_tag(match self.code() {
            _ if self <= Self::THAI => return self,
            "uk" | "be" | "bg" | "sr" | "mk" => "ru",
            "fa" | "ur" => "ar",
            "mr" | "ne" => "hi",
            "yi" => "he",
            "sk" => "cs",
            "ca" => "es",
            "af" => "nl",
            _ => "",
        })
    }

    pub fn may_be_english(self) -> bool {
        [Self::ENGLISH, Self::UNKNOWN].contains(&self)
    }

    /// Whether the language writes its compounds as one word.
    pub fn compounds(self) -> bool {
        matches!(self.kin().code(), "de" | "nl" | "sv" | "da" | "no" | "fi")
    }
}

/// A set of languages, of which there can be 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Languages(u64);

impl Languages {
    pub fn insert(&mut self, language: Language) {
        self.0 |= 1 << language.0;
    }

    pub fn contains(self, language: Language) -> bool {
        self.0 & (1 << language.0) != 0
    }

    pub fn has_kin(self, language: Language) -> bool {
        self.iter().any(|own| own.kin() == language.kin())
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
