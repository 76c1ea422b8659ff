//! Language detection.

use super::{
    language::{CODES, Language},
    stop_words,
    tokens::tokenize,
};

const SAMPLE_BYTES: usize = 6000;
/// Text with this share of English stop words is not put to whatlang, which would double the time
/// that indexing SciFact's abstracts by keyword takes.
const PLAINLY_ENGLISH: f32 = 0.2;

/// ISO 639-3, as whatlang names languages, for each of `CODES`.
const WHATLANG_CODES: &str = " eng deu fra spa ita por nld swe dan nob fin pol ces hun ron tur ind vie rus \
    ell ara hin heb cmn jpn kor tha ukr bel bul srp mkd pes urd mar nep yid slk cat afr slv hrv lit lav \
    est aze uzb tgl ben tam tel kan mal guj pan sin kat hye amh khm mya";

impl Language {
    /// A document's language: by whatlang's trigrams where they are sure, else by [`Self::guess`].
    pub fn detect(text: &str) -> Self {
        let script = by_script(sample(text));
        let (guess, share) = script.map_or_else(|| by_words(sample(text)), |script| (script, 0.0));
        if guess == Self::ENGLISH && share >= PLAINLY_ENGLISH {
            return guess;
        }
        let sure = whatlang::detect(sample(text)).filter(whatlang::Info::is_reliable);
        let number = |code| WHATLANG_CODES.split(' ').position(|known| known == code);
        let found = sure.and_then(|info| Some(Self::from(number(info.lang().code())? as u8)));
        // whatlang goes by the commonest letters, so quoted names can outvote Chinese or Thai.
        found.filter(|found| script.is_none_or(|script| found.kin() == script)).unwrap_or(guess)
    }

    /// Such as "German".
    pub fn english_name(self) -> Option<&'static str> {
        let code = WHATLANG_CODES.split(' ').nth(u8::from(self).into())?;
        whatlang::Lang::from_code(code).map(whatlang::Lang::eng_name)
    }

    /// The [`Self::kin`] of a text's language, by its script and stop words. That works on a few
    /// words, where trigrams do not, and needs no table that the search module lacks. Unknown when
    /// the text gives no hint, as with keywords or a table of numbers.
    pub fn guess(text: &str) -> Self {
        by_script(sample(text)).unwrap_or_else(|| by_words(sample(text)).0)
    }
}

fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

fn slot(language: Language) -> usize {
    u8::from(language).into()
}

fn most_voted(votes: [usize; CODES.len()]) -> (Language, usize) {
    // The last of equals wins, so reversing favours the commoner languages.
    let (number, count) =
        votes.into_iter().enumerate().rev().max_by_key(|&(_, count)| count).unwrap_or_default();
    (Language::from(number as u8), count)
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
        votes[slot(Language::from_tag(code))] += weight;
    }
    let (language, count) = most_voted(votes);
    (count > latin).then_some(language)
}

/// Also gives about what share of the words are that language's stop words.
fn by_words(text: &str) -> (Language, f32) {
    let mut votes = [0; CODES.len()];
    let mut words = 0;
    tokenize(text, |token| {
        words += 1;
        // Single letters are as often initials, units and variables.
        if token.kind.is_primary() && token.folded.len() > 1 {
            for language in stop_words::languages_of(token.folded).iter() {
                votes[slot(language)] += 2;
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
        votes[slot(Language::from_tag(code))] += 1;
    }
    let (language, count) = most_voted(votes);
    // In prose, far more than one word in twenty is a stop word.
    let is_prose = count > 0 && count * 10 >= words;
    (if is_prose { language } else { Language::UNKNOWN }, count as f32 / (2 * words).max(1) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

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
            (
                "zh",
                "条约名为 Traité sur le fonctionnement de l'Union européenne，于一九五七年在罗马签订，后经多次修订",
            ),
            (
                "hr",
                "Najmoprimac je dužan obavijestiti najmodavca tri mjeseca prije isteka ugovora, a to vrijedi i za podstanare koji žive u stanu.",
            ),
            ("zh", "合同的通知期是多久"),
            ("", "invoice 2024 totals"),
        ] {
            assert_eq!(Language::detect(text).code(), code, "{text}");
        }
    }

    #[test]
    fn every_language_has_its_name_in_whatlang() {
        let names: Vec<&str> = WHATLANG_CODES.split(' ').collect();
        assert_eq!(names.len(), CODES.len());
        assert!(names[1..].iter().all(|name| whatlang::Lang::from_code(*name).is_some()));
    }
}
