//! What a question wants of a quotation, and the words in one that give it.

use crate::{
    cite::{names, numbers},
    question::expected::{Expected, expected},
    sort::Order,
    table::{When, is_struck},
    text::{Language, is_stop_word, stem, terms, tokenize},
};
use std::ops::Range;

pub struct Wanted {
    /// As the reranker reads it, with the subject of a follow-up.
    pub question: String,
    pub terms: Vec<String>,
    /// The further terms of that subject.
    pub subject_terms: Vec<String>,
    pub language: Language,
    pub expected: Expected,
}

impl Wanted {
    /// `subject` is the earlier question that this one leans on, or empty.
    pub fn new(question: &str, subject: &str, corrected: &[&str], language: Language) -> Self {
        let sorted = |mut terms: Vec<String>| {
            terms.order();
            terms.dedup();
            terms
        };
        let own = sorted(
            corrected.iter().chain([&question]).flat_map(|text| terms(text, language)).collect(),
        );
        let mut subject_terms = sorted(terms(subject, language));
        subject_terms.retain(|term| !own.contains(term));
        // "And for the garage?" asks for what the question before it did.
        let kind = Some(expected(question)).filter(|&kind| kind != Expected::Anything);
        Self {
            question: format!("{subject} {question}").trim().into(),
            terms: own,
            subject_terms,
            language,
            expected: kind.unwrap_or(expected(subject)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.question.is_empty()
    }

    pub fn has_word_of(&self, text: &str) -> bool {
        terms(text, self.language).iter().any(|term| self.terms.contains(term))
    }

    /// The figures or names that are of the kind asked for, and are not in the question.
    pub fn answers_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = match self.expected {
            Expected::Figure => {
                let is_numbering = |range: &Range<usize>| {
                    range.start == 0
                        && text[range.end..]
                            .trim_start_matches(['.', ')', ' '])
                            .starts_with(char::is_uppercase)
                };
                let stated = numbers(text)
                    .into_iter()
                    .filter(|one| !text[one.range.clone()].eq_ignore_ascii_case("one"));
                stated.map(|one| one.range).filter(|range| !is_numbering(range)).collect()
            }
            Expected::Name => {
                names(text, self.language).into_iter().map(|name| name.range).collect()
            }
            Expected::Anything => Vec::new(),
        };
        found.retain(|range| !self.has_word_of(&text[range.clone()]) && !is_struck(text, range));
        if self.expected == Expected::Figure {
            found.iter_mut().for_each(|range| *range = with_unit(text, range.clone()));
        }
        joined(text, found)
    }

    /// What seems to answer, or else the question's own words.
    pub fn marks_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut marks = self.answers_in(text);
        if marks.is_empty() {
            tokenize(text, |token| {
                let is_asked =
                    self.terms.iter().any(|term| *term == stem(token.folded, self.language));
                if token.kind.is_primary() && is_asked && !is_stop_word(token.folded, self.language)
                {
                    marks.push(token.range.clone());
                }
            });
            marks.retain(|range| !is_struck(text, range));
        }
        joined(text, marks)
    }
}

/// "$40", "60 days", "12%", "5 March", "March 5".
fn with_unit(text: &str, Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let is_month = |word: &str| {
        word.starts_with(char::is_uppercase)
            && word.chars().all(char::is_alphabetic)
            && When::parse(word, true).is_some()
    };
    start = text[..start].trim_end_matches(['$', '€', '£', '¥']).len();
    let before = text[..start].strip_suffix(' ').and_then(|rest| rest.rsplit(' ').next());
    start -= before.filter(|word| is_month(word)).map_or(0, |word| word.len() + 1);
    end =
        text.len() - text[end..].trim_start_matches(|c: char| c.is_alphabetic() || c == '%').len();
    let next = text[end..]
        .strip_prefix(' ')
        .and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
    let is_unit = |word: &&str| {
        is_month(word)
            || (word.starts_with(char::is_lowercase)
                && *word != "per"
                && !is_stop_word(word, Language::ENGLISH))
    };
    start..end + next.filter(is_unit).map_or(0, |word| word.len() + 1)
}

/// Marks that overlap, or have only a space or a comma between them, become one.
fn joined(text: &str, marks: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut all: Vec<Range<usize>> = Vec::new();
    for mark in marks {
        match all.last_mut() {
            Some(last)
                if mark.start <= last.end
                    || [" ", ", ", "-", ":", "&"].contains(&&text[last.end..mark.start]) =>
            {
                last.end = last.end.max(mark.end)
            }
            _ => all.push(mark),
        }
    }
    all
}
