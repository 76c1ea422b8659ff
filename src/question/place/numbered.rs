//! Places that go by a number.

use super::{
    MAX_PLACES, PAGE, POINTING, Reading, SAYING, SLIDE, Target, Unit, is_quantity,
    label::{Label, Number, spelt_number},
};
use crate::{
    PageLabel,
    question::words::{Words, is_one_of},
};
use std::ops::Range;

/// "Page 404 errors" and "page 500 template" name no page, but "page 12 totals" does.
const STATUS_CODES: Range<u32> = 400..600;
const RANGE: &str = "to through thru - – —";

/// "Page 12", "slides 3-5", "tables 1 and 2", "clause 12.3(a)", "§ 5".
pub(super) fn numbered(words: &Words, at: usize) -> Option<Reading> {
    let word = words.at(at);
    let singular = word.strip_suffix('s').unwrap_or(word);
    let label = Label::parse(word).or_else(|| Label::parse(singular));
    if label.is_none() && ![PAGE, SLIDE, "row rows sheet"].iter().any(|list| words.is(at, list)) {
        return None;
    }
    let is_plural = word.ends_with('s') || words.is(at, "pp seiten") || words.is(at + 1, "§");
    let is_short = word.chars().count() <= 4 && !words.is(at, "page row rule note part item unit");
    let mut next = if is_short { words.skip(at + 1, ". §") } else { at + 1 };
    if words.is(next, "no number # (") {
        next = words.skip(next + 1, ".");
    }
    let mut targets = Vec::new();
    let mut end = at;
    while targets.len() < MAX_PLACES {
        let first = words.as_typed(next);
        // "Table 1-2" is one table, and "tables 1-2" are two.
        let joined = first.split_once(['-', '–']).filter(|_| is_plural || label.is_none());
        let ranges = [
            words.is(next + 1, RANGE).then(|| (first, words.as_typed(next + 2), next + 3)),
            joined.map(|(first, last)| (first, last, next + 1)),
            Some((first, first, next + 1)),
        ];
        let read = |(first, last, after): (&str, &str, usize)| {
            let is_whole = first == last || !is_quantity(words, after) || is_plural;
            let is_number = is_number(words, next, after, first) && is_whole;
            Some((targets_of(word, label, first, last).filter(|_| is_number)?, after))
        };
        let Some((more, after)) = ranges.into_iter().flatten().find_map(read) else { break };
        // The second number of "page 3 and 5 other things" is none of ours.
        if !targets.is_empty() && !is_plural && is_quantity(words, after) {
            break;
        }
        targets.extend(more);
        end = if words.is_before(next, "(") { words.skip(after, ")") } else { after };
        while words.is(end, "(") && words.at(end + 1).len() <= 4 && words.is(end + 2, ")") {
            end += 3;
        }
        next = words.skip(words.skip(end, ","), "and or &");
        if next == end {
            break;
        }
    }
    let is_named = words.is_before(at, POINTING) && !words.is_before(at, "under is and with");
    let is_certain = !is_quantity(words, end) || is_named;
    let is_status = |target: &Target| {
        matches!(target, Target::Pages(page, _) if STATUS_CODES.contains(&page.number))
            && (!is_certain || words.is(end, "error errors not"))
    };
    // "A page two columns wide", "3 rows 2 times", "per page 20".
    let is_ordinary = words.is_before(at, "a an per each every many")
        || (is_plural && at > 0 && words.at(at - 1).parse::<u32>().is_ok());
    (!targets.is_empty() && !targets.iter().any(is_status) && !is_ordinary).then_some(Reading {
        targets,
        words: at..end,
        is_certain,
    })
}

/// The "a" of "schedule a meeting" and the "I" of "the section I need" are words.
fn is_number(words: &Words, at: usize, after: usize, text: &str) -> bool {
    match text {
        "a" | "i" => {
            !words.is_word(after) || words.is(after, SAYING) || words.is(after, "of about")
        }
        "I" => {
            !words.is(after, "am was have had can need want should") && !is_quantity(words, after)
        }
        _ => !words.is(after, "%") && words.is_word(at),
    }
}

fn targets_of(word: &str, label: Option<Label>, first: &str, last: &str) -> Option<Vec<Target>> {
    if let Some(label) = label {
        let [first, last] = [first, last].map(|text| Number::parse(text, label.class));
        let numbers = if first == last { vec![first?] } else { first?.up_to(&last?)? };
        return Some(numbers.into_iter().map(|number| Target::Numbered(label, number)).collect());
    }
    let read = |text: &str| {
        spelt_number(&text.to_lowercase()).map(PageLabel::plain).or_else(|| PageLabel::parse(text))
    };
    let (first, last) = (read(first)?, read(last)?);
    let numbers = first.number..=last.number;
    let is_alike = (&first.prefix, first.roman) == (&last.prefix, last.roman);
    Some(vec![match word {
        _ if numbers.is_empty() || !is_alike => return None,
        _ if is_one_of(word, PAGE) => Target::Pages(first, last),
        _ if !first.is_plain() => return None,
        _ if is_one_of(word, SLIDE) => Target::Slides(numbers),
        "sheet" => Target::Counted { unit: Unit::Sheet, ranks: numbers, from_end: false },
        _ => Target::Rows(numbers),
    }])
}
