//! Cuts a source into what can be quoted by itself: a sentence, a lead-in with its list, a label
//! with its value, or a table's row.

use crate::{
    context::{
        Source,
        cuts::{ends_sentence, is_list_item, is_row},
    },
    question::expected::leans_back,
    table::{HIDDEN, Kind, kind_of},
    text::sentences,
};
use std::ops::Range;

/// In bytes. A line up to this long with no full stop is a label, or a value.
const LABEL: usize = 80;
/// A sentence up to this long, such as "4.2 Governing Law.", says nothing alone.
const RUN_IN: usize = 45;
/// Nothing more is joined to a unit that would then be longer.
const LONGEST: usize = 1000;
/// A longer line with no bullet or number is a paragraph.
const SHORT_ITEM: usize = 200;
const LONGEST_OF_LABELS: usize = 300;
const LONGEST_PAIR: usize = 500;

#[derive(Clone)]
pub struct Unit<'a> {
    pub source: &'a Source,
    /// Of the bytes of the source's body.
    pub range: Range<usize>,
    /// For a row, its table's header. For an item of a long list, its lead-in.
    pub lead: Option<&'a str>,
}

impl<'a> Unit<'a> {
    pub fn text(&self) -> &'a str {
        &self.source.body()[self.range.clone()]
    }

    /// For a row, each cell that is filled, with its column's name if that is known.
    pub fn cells(&self) -> Option<Vec<(&'a str, String)>> {
        let cells: Vec<&str> =
            Some(self.text()).filter(|text| is_row(text))?.split(" | ").map(str::trim).collect();
        let mut names: Vec<&str> =
            self.lead.map_or(Vec::new(), |header| header.split(" | ").map(str::trim).collect());
        if cells.last() == Some(&HIDDEN) && names.len() + 1 == cells.len() {
            names.push("");
        }
        // The corner above the years is often missing. Elsewhere a guess could mislabel every value.
        if names.len() + 1 == cells.len()
            && names.first().is_some_and(|name| kind_of(name) != Kind::Text)
        {
            names.insert(0, "");
        }
        if names.len() < cells.len() {
            names = vec![""; cells.len()];
        }
        let mut filled: Vec<(&str, String)> = Vec::new();
        for (name, cell) in names
            .into_iter()
            .zip(cells)
            .filter(|(_, cell)| !cell.trim_matches(['|', ' ']).is_empty())
        {
            // A PDF's reader may give a currency sign a cell of its own.
            match filled.last_mut() {
                Some((own, last)) if ["$", "€", "£", "¥"].contains(&&**last) => {
                    (*own, *last) =
                        (if name.is_empty() { *own } else { name }, format!("{last}{cell}"))
                }
                _ => filled.push((name, cell.into())),
            }
        }
        Some(filled)
    }
}

/// It has no sentences, and years are its only numbers.
fn may_be_header(row: &str) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let is_prose = |cell: &str| {
        cell.len() > LABEL
            || (cell.split(' ').count() > 3
                && cell.ends_with([',', '.', ')'])
                && cell.contains([',', '.']))
    };
    row.split(" | ")
        .all(|cell| !is_prose(cell) && (kind_of(cell) != Kind::Number || is_year(cell.trim())))
}

/// Rows are whole lines, whatever full stops they have.
fn pieces(body: &str) -> Vec<Range<usize>> {
    let (mut pieces, mut prose, mut at) = (Vec::new(), 0, 0);
    let shifted = |range: Range<usize>| {
        sentences(&body[range.clone()])
            .into_iter()
            .map(move |own| range.start + own.start..range.start + own.end)
    };
    for line in body.split_inclusive('\n') {
        if is_row(line) {
            pieces.extend(shifted(prose..at));
            pieces.push(at..at + line.trim_end().len());
            prose = at + line.len();
        }
        at += line.len();
    }
    pieces.extend(shifted(prose..at));
    pieces
}

pub fn units(source: &Source) -> Vec<Unit<'_>> {
    let body = source.body();
    let pieces = pieces(body);
    let text = |at: usize| &body[pieces[at].clone()];
    let gap = |at: usize| &body[pieces[at - 1].end..pieces[at].start];
    let mut header = source.repeated().lines().next_back().filter(|line| is_row(line));
    let (mut units, mut at) = (Vec::new(), 0);
    let unit = |first: usize, last: usize, lead| Unit {
        source,
        range: pieces[first].start..pieces[last].end,
        lead,
    };
    while at < pieces.len() {
        if is_row(text(at)) {
            let has_next = at + 1 < pieces.len() && is_row(text(at + 1));
            let opens =
                if at == 0 { header.is_none() } else { !is_row(text(at - 1)) || gap(at) == "\n\n" };
            if opens && has_next && may_be_header(text(at)) {
                header = Some(text(at));
            } else {
                units.push(unit(at, at, header));
            }
            at += 1;
            continue;
        }
        let first = at;
        let may_join = |next: usize, most: usize| {
            next < pieces.len()
                && !is_row(text(next))
                && pieces[next].end - pieces[first].start <= most
        };
        let is_label = |at: usize| {
            let is_title = text(at)
                .split(' ')
                .all(|word| !word.starts_with(char::is_lowercase) || word.len() < 4);
            if ends_sentence(text(at)) {
                text(at).len() <= RUN_IN && is_title
            } else {
                text(at).len() <= LABEL && !text(at).ends_with(':') && !text(at).contains(": ")
            }
        };
        while is_label(at)
            && pieces[at].end - pieces[first].start <= LONGEST_OF_LABELS
            && may_join(at + 1, LONGEST)
        {
            at += 1;
        }
        let lead_in = at;
        let is_item = |next: usize| {
            let is_marked = is_list_item(text(lead_in + 1));
            let is_numbered = |at: usize| text(at).starts_with(char::is_numeric);
            match gap(next) {
                _ if next == lead_in + 1 || text(next - 1).ends_with(';') => true,
                gap if !gap.contains('\n') => is_marked || text(lead_in + 1).len() <= SHORT_ITEM,
                // The "3." after "(b)" is the next clause.
                _ if is_marked => {
                    is_list_item(text(next)) && is_numbered(next) == is_numbered(lead_in + 1)
                }
                gap => gap == "\n" && text(next).len() <= SHORT_ITEM && !is_list_item(text(next)),
            }
        };
        let mut last = at;
        while text(lead_in).ends_with(':')
            && last + 1 < pieces.len()
            && !is_row(text(last + 1))
            && is_item(last + 1)
        {
            last += 1;
        }
        while at < last && may_join(at + 1, LONGEST) {
            at += 1;
        }
        let follows_on = first > 0
            && !gap(first).contains('\n')
            && leans_back(text(first))
            && pieces[at].end - pieces[first - 1].start <= LONGEST_PAIR;
        let is_caption = at + 1 < pieces.len()
            && is_row(text(at + 1))
            && (is_label(at)
                || (!ends_sentence(text(at)) && text(at).len() <= SHORT_ITEM)
                || text(at).ends_with(':'));
        if !is_caption {
            units.push(unit(first - usize::from(follows_on), at, None));
        }
        units.extend((at + 1..=last).map(|item| unit(item, item, Some(text(lead_in)))));
        at = last + 1;
    }
    let is_heading = |unit: &Unit| source.headings.iter().any(|heading| heading == unit.text());
    if !units.iter().all(is_heading) {
        units.retain(|unit| !is_heading(unit));
    }
    units
}
