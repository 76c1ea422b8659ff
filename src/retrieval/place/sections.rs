//! Finds a section, attachment or caption in an outline, and where it ends.
//!
//! The points that candidates get only rank one kind of sign above another.

use super::outline::{Entry, Form, between, is_contents_title};
use crate::{
    question::place::label::{Class, Label, Number},
    retrieval::Hit,
    text::{Language, fold, stem},
};
use std::{cmp::Reverse, ops::Range};

/// With fewer, a document does not mark its headings, and a numbered paragraph is a section.
const FEW_HEADINGS: usize = 3;
/// A title that opens a paragraph has no clear end.
const RUN_IN_PASSAGES: usize = 3;
/// "Conclusions and future work" is the conclusion.
const FURTHER_WORDS: usize = 3;

/// The entry that best passes for "section 4.2". With `is_exact`, a bare "4" will not do for
/// "section 4".
pub fn numbered(entries: &[Entry], label: Label, number: &Number, is_exact: bool) -> Option<usize> {
    let marks_headings = entries.iter().filter(|entry| entry.is_heading()).count() >= FEW_HEADINGS;
    let points = |at: usize| {
        let entry = &entries[at];
        let is_nested = number.0.len() > 1;
        let mut later = entries[at + 1..].iter().filter_map(|next| next.number.as_ref());
        let has_parts =
            later.find(|next| *next != number).is_some_and(|next| next.is_part_of(number));
        let is_lettered = number.0[0].value.is_none();
        let of_label = match entry.label {
            Some(own) if own == label => 8,
            _ if is_exact && !is_nested => return None,
            Some(own) if own.is_like(label) && (label.name != "chapter" || entry.is_heading()) => 4,
            Some(_) => return None,
            // "B Proofs" is an appendix where a "C" or a "B.1" follows, or an "A" went before.
            None if is_lettered && !is_nested => {
                let is_next = |other: &Entry| {
                    let is_beside = |own: &Number| own.follows(number) || number.follows(own);
                    other.is_heading() && other.number.as_ref().is_some_and(is_beside)
                };
                let is_appendix = label.name == "appendix" || label.may_be_left_out();
                (is_appendix && entry.is_heading() && (has_parts || entries.iter().any(is_next)))
                    .then_some(2)?
            }
            None if is_lettered && label.class == Class::Attachment => 2,
            None if !label.may_be_left_out() => return None,
            None if is_nested || has_parts || entry.is_heading() || label.is_clause() => 2,
            None if marks_headings => return None,
            None if ["section", "article"].contains(&label.name) || entry.is_like_title() => 2,
            None => return None,
        };
        let of_form = match entry.form {
            Form::Heading(_) => 4,
            Form::Line => 1,
            Form::RunOn => 0,
        };
        Some(of_label + of_form + 2 * i32::from(has_parts) - 9 * i32::from(is_crowded(entries, at)))
    };
    // A forged or generated file could repeat one number without end.
    const CANDIDATES: usize = 50;
    let is_candidate =
        |&at: &usize| entries[at].number.as_ref() == Some(number) && !entries[at].is_listed;
    let rated = (0..entries.len())
        .filter(is_candidate)
        .take(CANDIDATES)
        .filter_map(|at| Some((points(at)?, Reverse(at))));
    rated.max().map(|(_, Reverse(at))| at)
}

/// One of a list of titles with no text between them.
fn is_crowded(entries: &[Entry], at: usize) -> bool {
    let entry = &entries[at];
    let is_title = |one: &Entry| {
        one.form == Form::Line && one.is_short() && one.number.is_some() && !one.text.ends_with('.')
    };
    let is_peer = |other: &Entry| {
        is_title(other) && other.label == entry.label && other.number != entry.number
    };
    is_title(entry)
        && [at.wrapping_sub(1), at + 1].iter().any(|&at| entries.get(at).is_some_and(is_peer))
}

/// The one with the highest number, among those that are counted from 1 with hardly a gap.
pub fn last(entries: &[Entry], label: Label) -> Option<usize> {
    const MOST: u32 = 200;
    const GAP: u32 = 2;
    let is_labelled = entries.iter().any(|entry| entry.label == Some(label) && !entry.is_listed);
    let (mut found, mut highest) = (None, 0);
    for value in 1..=MOST {
        if value > highest + GAP {
            break;
        }
        let next = numbered(entries, label, &Number::plain(value), is_labelled);
        if next.is_some() {
            (found, highest) = (next, value);
        }
    }
    found
}

/// The passages of the part that starts at this entry.
pub fn extent(entries: &[Entry], start: usize, passages: &[Hit]) -> Range<usize> {
    let own = &entries[start];
    let class = own.label.map_or(Class::Division, |label| label.class);
    match class {
        Class::Table => return table(entries, start, passages),
        Class::Figure => return own.passage..own.passage + 1,
        Class::Division | Class::Attachment => {}
    }
    let later = || (start + 1..entries.len()).filter(|&at| !entries[at].is_listed);
    let first_attachment = entries.iter().find(|entry| is_attachment(entry));
    let attachment = later().find(|&at| {
        let next = &entries[at];
        let is_same = |other: &Entry| (other.label, &other.number) == (next.label, &next.number);
        // A filing repeats its own "Exhibit 10.2" on every page.
        let is_running = first_attachment.is_some_and(|first| first.passage == 0 && is_same(first));
        is_attachment(next) && !is_same(own) && !is_running && !is_crowded(entries, at)
    });
    let within = || later().take_while(|&at| attachment.is_none_or(|end| at < end));
    let follows = |next: &Entry| {
        let (Some(number), Some(own_number)) = (&next.number, &own.number) else { return false };
        // The "3." of a list does not end section 2.
        let is_of_rank = number.0.len() > 1
            || own_number.0.len() > 1
            || (next.label == own.label
                && (next.is_heading() || own.label.is_some() || !own.is_heading()));
        next.label.is_none_or(|label| label.class == Class::Division)
            && is_of_rank
            && number.follows(own_number)
    };
    let is_next_heading = |next: &Entry| match (own.form, next.form) {
        _ if next
            .number
            .as_ref()
            .zip(own.number.as_ref())
            .is_some_and(|(next, own)| next == own || next.is_part_of(own)) =>
        {
            false
        }
        (Form::Heading(own), Form::Heading(next)) => next <= own,
        (Form::Heading(_), _) => false,
        (_, Form::Heading(_)) => next.passage > own.passage + 1,
        _ => {
            own.number.is_none()
                && next.form == Form::Line
                && next.is_like_title()
                && !next.text.starts_with(own.text)
        }
    };
    let find = |is_end: &dyn Fn(&Entry) -> bool| within().find(|&at| is_end(&entries[at]));
    // Numbers go first, since a PDF's bold lines are easily taken for headings.
    let end = match class {
        Class::Attachment if attachment.is_some() || !own.is_heading() => None,
        Class::Attachment => find(&is_next_heading),
        _ => find(&follows).or_else(|| find(&is_next_heading)),
    };
    between(entries, start, end.or(attachment))
}

fn is_attachment(entry: &Entry) -> bool {
    entry.label.is_some_and(|label| label.class == Class::Attachment)
}

/// A caption and its rows. They lie below it, unless the document sets its captions under them.
fn table(entries: &[Entry], caption: usize, passages: &[Hit]) -> Range<usize> {
    /// A heading of columns, or a wrapped cell, may come between a caption and a row.
    const REACH: usize = 4;
    /// Longer than most cells that a PDF's reader leaves outside their rows.
    const PROSE_BYTES: usize = 250;
    let is_caption = |entry: &Entry| entry.label.is_some_and(Label::is_caption) && !entry.is_listed;
    let farthest_row = |caption: usize, side: &mut dyn Iterator<Item = usize>| {
        let is_end = |entry: &Entry| {
            (is_caption(entry) && entry.number != entries[caption].number)
                || (entry.is_heading() && entry.number.is_some())
        };
        let (mut farthest, mut gap) = (None, 0);
        for at in side.take_while(|&at| !is_end(&entries[at])) {
            let weight = if entries[at].text.len() > PROSE_BYTES { REACH / 2 } else { 1 };
            (farthest, gap) =
                if entries[at].is_row() { (Some(at), 0) } else { (farthest, gap + weight) };
            if gap >= REACH {
                break;
            }
        }
        farthest.map(|at| entries[at].passage)
    };
    let page = |at: usize| passages[entries[at].passage].place.page;
    let below = |caption: usize| farthest_row(caption, &mut (caption + 1..entries.len()));
    let above = |caption: usize| {
        farthest_row(caption, &mut (0..caption).rev().take_while(|&at| page(at) == page(caption)))
    };
    let own = entries[caption].passage;
    match (above(caption), below(caption)) {
        (Some(first), Some(last)) => {
            const VOTERS: usize = 30;
            let is_table = |&at: &usize| {
                is_caption(&entries[at]) && entries[at].label == entries[caption].label
            };
            let side = |at: usize| i32::from(above(at).is_some()) - i32::from(below(at).is_some());
            match (0..entries.len()).filter(is_table).take(VOTERS).map(side).sum::<i32>() {
                0 => first..last + 1,
                1.. => first..own + 1,
                _ => own..last + 1,
            }
        }
        (Some(first), None) => first..own + 1,
        (None, Some(last)) => own..last + 1,
        // The rows were not recognised, and are somewhere beside it.
        (None, None) => {
            own.saturating_sub(usize::from(entries[caption].is_first))..passages.len().min(own + 2)
        }
    }
}

/// Stop words count, or "Before you start" would be any start.
pub fn name_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stems = words.map(|word| stem(&fold(word), Language::ENGLISH).into_owned());
    stems.filter(|word| word != "the" && word != "and").collect()
}

/// The passages under the title that best fits one of the names.
pub fn titled(entries: &[Entry], names: &[String], passages: &[Hit]) -> Option<Range<usize>> {
    const RUN_IN: u8 = 2;
    let names: Vec<_> =
        names.iter().map(|name| name_words(name)).filter(|name| !name.is_empty()).collect();
    let section = name_words("section");
    let points = |entry: &Entry| {
        let is_title = entry.is_heading() || entry.is_like_title();
        let title =
            if is_title { entry.title } else { entry.title.split(['.', ':', '—']).next()? };
        let title = Some(title).filter(|title| title.len() < 200).map(name_words)?;
        let holds = |name: &Vec<String>| {
            // "The cross section" is not the section "Cross section of a wing".
            title.len() <= name.len() + FURTHER_WORDS
                && title.windows(name.len()).any(|words| words == name)
                && !title.contains(&section[0])
        };
        match (names.contains(&title), entry.is_heading()) {
            (true, true) => Some(5),
            (true, false) if is_title || entry.number.is_some() => Some(4),
            (true, false) if entry.text.starts_with(char::is_uppercase) && !entry.is_short() => {
                Some(RUN_IN)
            }
            (false, true) if entry.label.is_some() && names.contains(&name_words(entry.text)) => {
                Some(5)
            }
            (false, _)
                if is_attachment(entry)
                    && entry.label.is_some_and(|label| names.contains(&name_words(label.name))) =>
            {
                Some(1)
            }
            (false, true) if names.iter().any(holds) => Some(3),
            (false, false)
                if is_title
                    && entry.form == Form::Line
                    && names.iter().any(|name| title.starts_with(name) && holds(name)) =>
            {
                Some(1)
            }
            _ => None,
        }
    };
    let rated = entries.iter().enumerate().filter(|(_, entry)| !entry.is_listed);
    let rated = rated
        .filter_map(|(at, entry)| Some((points(entry)?, !is_crowded(entries, at), Reverse(at))));
    let (points, _, Reverse(start)) = rated.max()?;
    let whole = extent(entries, start, passages);
    Some(if points == RUN_IN {
        whole.start..whole.end.min(whole.start + RUN_IN_PASSAGES)
    } else {
        whole
    })
}

/// From its title or its first entry, for as long as entries follow or the page lasts.
pub fn contents(entries: &[Entry], passages: &[Hit]) -> Option<Range<usize>> {
    let title = entries.iter().find(|entry| is_contents_title(entry.text));
    let first = title
        .or_else(|| {
            entries.windows(3).find(|run| run.iter().all(|entry| entry.is_listed))?.first()
        })?
        .passage;
    let page = passages[first].place.page;
    let mut end = first
        + 1
        + passages[first + 1..]
            .iter()
            .take_while(|next| page.is_some() && next.place.page == page)
            .count();
    for entry in entries.iter().filter(|entry| entry.is_listed && entry.passage >= first) {
        end = if entry.passage == end { end + 1 } else { end };
    }
    Some(first..end)
}
