//! Whether a question leans on what was said before.

use crate::text::{self, Language};

/// Words that point back at something said before, in English, German, French and Spanish.
const ANAPHORS: &[&str] = &[
    "it", "its", "they", "them", "their", "theirs", "he", "him", "his", "she", "her", "these",
    "those", "this", "else", "same", "former", "latter", "instead", "ones", "seine", "seiner",
    "ihre", "ihrer", "davon", "dazu", "dafur", "damit", "dessen", "deren", "ses", "leur", "leurs",
    "cela", "sus", "eso", "ello",
];
const OPENERS: &[&str] = &[
    "and ",
    "what about ",
    "how about ",
    "also ",
    "but ",
    "so ",
    "then ",
    "i mean",
    "und ",
    "et ",
];

pub fn content_terms(text: &str) -> Vec<String> {
    text::terms(text, Language::guess(text))
}

/// Whether the question cannot stand alone: it points back before it has named a subject of its own.
pub fn is_anaphoric(question: &str) -> bool {
    let lower = question.trim_start().to_lowercase();
    let mut pointer = None;
    text::tokenize(question, |token| {
        let is_bare_that =
            token.folded == "that" && content_terms(&question[token.range.end..]).len() < 2;
        if pointer.is_none()
            && (is_bare_that || ANAPHORS.contains(&token.folded))
            && &question[token.range.clone()] != "IT"
        {
            pointer = Some(token.range.start);
        }
    });
    let has_own_subject = |at: usize| {
        let before = &question[..at];
        let starts_second_clause =
            [" and ", ", ", ". ", "? "].iter().any(|joint| before.contains(joint));
        content_terms(before).len() >= if starts_second_clause { 1 } else { 4 }
    };
    OPENERS.iter().any(|opener| lower.starts_with(opener))
        || content_terms(question).is_empty()
        || pointer.is_some_and(|at| !has_own_subject(at))
}
