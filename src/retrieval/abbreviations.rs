//! Finds the abbreviations that the documents define, and of which the question has one form.

use super::{Scored, stage::Request};
use crate::{
    Result,
    text::{Abbreviation, Language, abbreviations, is_short_form, terms},
};

/// Definitions are sought in this many of the best passages, and in their documents.
const PASSAGES_READ: usize = 5;
/// A document defines an abbreviation where it first uses it, though a title may come before.
const FIRST_USES: usize = 3;
const MAX_ABBREVIATIONS: usize = 3;
/// A shorter document has the definition beside every use.
const LEAST_CHUNKS: usize = 4;

pub async fn find(request: &Request<'_>, ranking: &[Scored]) -> Result<Vec<Abbreviation>> {
    let Request { scope, matches, text, .. } = request;
    let mut read = ranking[..ranking.len().min(PASSAGES_READ)].to_vec();
    read.retain(|scored| scope.chunks_of_document(scored.at).len() >= LEAST_CHUNKS);
    let documents: Vec<_> = read.iter().map(|scored| scope.chunks_of_document(scored.at)).collect();
    for word in
        matches.words.iter().filter(|word| is_short_form(&word.word.typed)).take(MAX_ABBREVIATIONS)
    {
        for chunks in &documents {
            for posting in word.exact.postings.within(chunks.clone()).iter().take(FIRST_USES) {
                if read.iter().all(|scored| scored.at != posting.chunk) {
                    read.push(Scored { at: posting.chunk, score: 0.0 });
                }
            }
        }
    }
    let mut found: Vec<Abbreviation> = Vec::new();
    for defined in scope.hits(&read).await?.iter().flat_map(|hit| abbreviations(&hit.text)) {
        let has_one_form =
            end_of_word(text, &defined.short).is_some() != has_long_form(text, &defined);
        if has_one_form && found.iter().all(|known| known.short != defined.short) {
            found.push(defined);
        }
    }
    found.truncate(MAX_ABBREVIATIONS);
    Ok(found)
}

/// Adds the form that `question` lacks.
pub fn expand(question: &mut String, Abbreviation { short, long }: &Abbreviation) {
    match end_of_word(question, short) {
        Some(end) => question.insert_str(end, &format!(" ({long})")),
        None => *question += &format!(" ({short})"),
    }
}

fn has_long_form(question: &str, abbreviation: &Abbreviation) -> bool {
    let [asked, long] = [question, &abbreviation.long].map(|text| terms(text, Language::ENGLISH));
    long.len() > 1 && asked.windows(long.len()).any(|window| window == long)
}

/// People type "pto" too, but "it" and "us" are words.
fn end_of_word(text: &str, short: &str) -> Option<usize> {
    let is_whole = |(at, found): &(usize, &str)| {
        !text[..*at].ends_with(char::is_alphanumeric)
            && !text[at + found.len()..].starts_with(char::is_alphanumeric)
    };
    let lower = short.to_lowercase();
    let in_lower_case = text
        .match_indices(&lower)
        .filter(|_| lower.len() > 2 && !terms(&lower, Language::ENGLISH).is_empty());
    text.match_indices(short)
        .chain(in_lower_case)
        .find(is_whole)
        .map(|(at, found)| at + found.len())
}
