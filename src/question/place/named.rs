//! Places that go by a name, or by where they stand.

use super::{
    DOCUMENT, MAX_NAME_WORDS, POINTING, Reading, Target, Unit, is_quantity,
    label::{Label, Number, ordinal, spelt_number},
    numbered::numbered,
};
use crate::question::words::Words;
use std::ops::Range;

const SHEET: &str = "sheet tab worksheet";
const QUOTES: &str = "\" ' “ ” ‘ ’ « »";
/// The parts that go by a name alone. Each line has the names of one.
const PARTS: [&str; 10] = [
    "introduction intro",
    "abstract",
    "conclusion conclusions",
    "preface foreword",
    "acknowledgements acknowledgments",
    "references bibliography",
    "glossary",
    "recitals",
    "preamble",
    "appendix appendices",
];

/// "The second page", "the last three slides", "the second to last slide", "the final chapter".
pub(super) fn counted(words: &Words, at: usize) -> Option<Reading> {
    let (rank, from_end, next) = match words.at(at) {
        "last" | "final" | "closing" => (1, true, at + 1),
        "penultimate" | "second-last" | "second-to-last" | "next-to-last" => (2, true, at + 1),
        "opening" => (1, false, at + 1),
        word => match words.skip(at + 1, "to") {
            last if words.is(last, "last") => (ordinal(word)?, true, last + 1),
            _ => (ordinal(word)?, false, at + 1),
        },
    };
    let count = match words.at(next) {
        "few" => Some(3),
        word => spelt_number(word).or(word.parse().ok()).filter(|&count| count > 0 && rank == 1),
    };
    let noun = words.skip(next + usize::from(count.is_some()), "cover");
    let ranks = rank..=count.unwrap_or(rank);
    let target = match words.at(noun) {
        "page" | "pages" => Target::Counted { unit: Unit::Page, ranks, from_end },
        "slide" | "slides" => Target::Counted { unit: Unit::Slide, ranks, from_end },
        "sheet" | "worksheet" => Target::Counted { unit: Unit::Sheet, ranks, from_end },
        word @ ("chapter" | "section" | "clause" | "table" | "figure") if count.is_none() => {
            match (Label::parse(word)?, from_end) {
                (label, false) => Target::Numbered(label, Number::plain(rank)),
                (label, true) if rank == 1 => Target::Last(label),
                _ => return None,
            }
        }
        _ => return None,
    };
    // "The first page load" and "the last page of the results" are about something else.
    let start = at - usize::from(words.is_before(at, "the"));
    let is_of_place = words.is(noun + 1, "of") && numbered(words, noun + 2).is_some();
    let is_unmistakable =
        words.is(noun, "slide slides worksheet chapter") && words.is(noun + 1, "of");
    (is_part_of_document(words, start..noun + 1) || is_of_place || is_unmistakable)
        .then(|| Reading::of(target, at..noun + 1, true))?
}

/// "The cover", "the title slide", "the back cover", "the table of contents".
pub(super) fn front_or_back(words: &Words, at: usize) -> Option<Reading> {
    let end = |unit, from_end| Target::Counted { unit, ranks: 1..=1, from_end };
    let (target, length) = match [words.at(at), words.at(at + 1), words.at(at + 2)] {
        ["front", "cover" | "page", _] | ["cover" | "title", "page", _] => (Target::Opening, 2),
        ["cover" | "title", "slide", _] => (end(Unit::Slide, false), 2),
        ["back", "cover" | "page", _] => (end(Unit::Page, true), 2),
        ["cover", ..] if words.is_before(at, "the") => (Target::Opening, 1),
        ["table", "of", "contents"] => (Target::Contents, 3),
        ["contents", "page", _] => (Target::Contents, 2),
        _ => return None,
    };
    let phrase = at - usize::from(words.is_before(at, "the"))..at + length;
    // A cover is also a lid, or an insurance.
    let is_cover = words.is(phrase.end - 1, "cover");
    let is_read =
        words.is_before(phrase.start, "on") || words.is(phrase.end, "say says show shows");
    (is_pointed_at(words, phrase.clone()) && (!is_cover || is_read))
        .then(|| Reading::of(target, at..phrase.end, !is_cover))?
}

/// "The Costs sheet", `the "Before you start" section`, `the chapter called "Storage"`.
pub(super) fn titled(words: &Words, at: usize) -> Option<Reading> {
    const NOUNS: &str = "sheet tab worksheet section chapter slide clause heading";
    let quoted = |open: usize| {
        let close = (open + 2..open + 2 + MAX_NAME_WORDS).find(|&at| words.is(at, QUOTES))?;
        words.is(open, QUOTES).then_some(open + 1..close)
    };
    let plain = |start: usize| {
        let is_name = |&at: &usize| {
            (is_quantity(words, at) || (at > start && words.is(at, "and & -")))
                && !words.is(at, NOUNS)
        };
        let length = (start..start + MAX_NAME_WORDS).take_while(is_name).count();
        (length > 0).then_some(start..start + length)
    };
    let (name, noun, own) = if words.is(at, NOUNS) {
        let start = words.skip(at + 1, "called titled entitled named headed");
        let is_name = start > at + 1 || words.as_typed(start).starts_with(char::is_uppercase);
        match quoted(start) {
            Some(name) => (name.clone(), at, at..name.end + 1),
            None => {
                plain(start).filter(|_| is_name).map(|name| (name.clone(), at, at..name.end))?
            }
        }
    } else if let Some(name) = quoted(at) {
        (name.clone(), name.end + 1, at..name.end + 2)
    } else {
        let name = plain(at).filter(|_| words.is_before(at, "the in on"))?;
        (name.clone(), name.end, at..name.end + 1)
    };
    let is_other =
        noun > at && (numbered(words, noun).is_some() || ordinal(words.at(at)).is_some());
    if !words.is(noun, NOUNS) || is_other {
        return None;
    }
    let name = name.map(|at| words.as_typed(at)).collect::<Vec<_>>().join(" ");
    let target =
        if words.is(noun, SHEET) { Target::Sheet(name) } else { Target::Section(vec![name]) };
    Reading::of(target, own, false)
}

/// "The introduction", "the executive summary".
pub(super) fn part(words: &Words, at: usize) -> Option<Reading> {
    let (names, end) = match PARTS.iter().find(|names| words.is(at, names)) {
        Some(names) => (names.split(' ').map(String::from).collect(), at + 1),
        None if words.is(at, "executive") && words.is(at + 1, "summary") => {
            (vec!["executive summary".into()], at + 2)
        }
        None => return None,
    };
    (words.is_before(at, "the its") && is_pointed_at(words, at - 1..end))
        .then(|| Reading::of(Target::Section(names), at..end, false))?
}

/// Whether the phrase is where to look, and not a thing that is asked about.
fn is_pointed_at(words: &Words, phrase: Range<usize>) -> bool {
    let is_led = phrase.start == 0
        || words.is_before(phrase.start, POINTING)
        || (words.is_before(phrase.start, "to of") && words.is_before(phrase.start - 1, POINTING));
    is_led && is_part_of_document(words, phrase)
}

/// Not so "the introduction of the euro" or "the abstract syntax tree".
fn is_part_of_document(words: &Words, phrase: Range<usize>) -> bool {
    if !words.is(phrase.end, "of") {
        return !is_quantity(words, phrase.end) || words.is_before(phrase.start, "does did");
    }
    let owner =
        (phrase.end + 1..phrase.end + 1 + MAX_NAME_WORDS).take_while(|&at| words.is_word(at));
    owner.into_iter().any(|at| {
        let is_file = words
            .at(at)
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        is_file || words.is(at, DOCUMENT) || words.is(at, "this it")
    })
}
