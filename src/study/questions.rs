//! Questions that a document seems to answer. A search has to confirm that it does.

use super::phrases::Phrase;
use crate::{
    index::{StoredChunk, file_stem},
    retrieval::DocumentInfo,
    text::{Language, fold, terms},
};
use std::ops::RangeInclusive;

/// In bytes. A longer one does not fit on a line, and a shorter one leans on its context.
const OWN_QUESTION: RangeInclusive<usize> = 20..=90;
const MAX_NAME_BYTES: usize = 50;
const SUBJECTS: usize = 3;

/// The likeliest to be of use first. Only a document's own questions are in another language than English.
pub fn proposed(info: &DocumentInfo, passages: &[StoredChunk], phrases: &[Phrase]) -> Vec<String> {
    let language = Language::from_tag(&info.language);
    let headings = passages.iter().filter_map(|passage| passage.headings.last());
    let mut questions = Vec::from_iter(
        headings
            .map(|heading| heading.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned())
            .filter(|own| own.ends_with(['?', '？']) && OWN_QUESTION.contains(&own.len())),
    );
    // "What happens next?" makes sense only in its place.
    questions.retain(|own| {
        let is_key =
            |term: &String| phrases.iter().flat_map(Phrase::stems).any(|stem| stem == term);
        terms(own, language).iter().filter(|term| is_key(term)).count() >= 2
    });
    questions.dedup();
    questions.truncate(SUBJECTS);

    let name = name_of(info);
    let named = terms(name.unwrap_or_default(), language);
    let is_subject =
        |phrase: &&Phrase| !phrase.stems().all(|stem| named.iter().any(|own| own == stem));
    // One word makes a vague question.
    let (long, short): (Vec<&Phrase>, Vec<_>) =
        phrases.iter().filter(is_subject).partition(|phrase| phrase.key.contains(' '));
    let subjects = long.into_iter().chain(short).take(SUBJECTS);
    questions.extend(subjects.map(|Phrase { text, .. }| match name {
        Some(name) => format!("What does {name} say about {text}?"),
        None => format!("What do the documents say about {text}?"),
    }));
    questions
}

/// Its title or else its file's name, if that is short and made of words.
fn name_of(info: &DocumentInfo) -> Option<&str> {
    let file = info.source.rsplit('/').next().filter(|_| info.file_stem().is_some());
    let has_own_title = file_stem(&info.source, &info.format).map(fold) != Some(fold(&info.title));
    let is_readable = |name: &&str| {
        let digits = name.chars().filter(char::is_ascii_digit).count();
        (3..=MAX_NAME_BYTES).contains(&name.len())
            && digits * 3 < name.len()
            && !name.contains(['?', '"', '“', ':'])
    };
    has_own_title.then_some(&*info.title).filter(is_readable).or(file.filter(is_readable))
}
