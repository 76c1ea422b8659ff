//! Turns what a question names into ranges of one document's passages.

mod pages;
mod sheets;

use super::{
    outline::{Entry, entries},
    sections,
};
use crate::{
    question::place::{
        Mention, Target, Unit,
        label::{Class, Label, Number},
    },
    retrieval::{DocumentInfo, Hit},
};
use std::{
    cell::OnceCell,
    ops::{Range, RangeInclusive},
};

/// Where there are no pages, about as much as a first page holds.
const OPENING_PASSAGES: usize = 3;
/// A figure cannot be read, but the text that refers to it says what it shows.
const REFERENCES: usize = 2;

/// One way to read a mention. The likeliest comes first.
#[derive(Clone, Debug)]
pub struct Reading {
    /// Positions in the document.
    pub passages: Range<u32>,
    /// For a person, as in "pages 5 to 7".
    pub name: String,
    /// It goes by a printed page number, which is not the page's position.
    pub is_printed: bool,
}

pub enum Resolved {
    Found(Vec<Reading>),
    /// The document plainly has no such place, and why that is plain.
    Lacking(String),
    Unknown,
}

/// Some consecutive passages of a document.
struct Stretch<'a> {
    document: &'a DocumentInfo,
    passages: &'a [Hit],
    is_whole: bool,
    outline: OnceCell<Vec<Entry<'a>>>,
}

/// How well a kind of file suits a kind of place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    Possible,
    /// As a deck does for a slide.
    Own,
}

pub fn fit(format: &str, target: &Target) -> Fit {
    let (own, possible) = match target {
        Target::Sheet(_) | Target::Counted { unit: Unit::Sheet, .. } => ("xlsx xlsb xls ods", ""),
        Target::Slides(_) | Target::Counted { unit: Unit::Slide, .. } => ("pptx ppt odp", "pdf"),
        Target::Rows(_) => ("xlsx xlsb xls ods csv tsv", ""),
        Target::Pages(..) | Target::Counted { .. } => ("", "pdf docx odt image pptx ppt odp"),
        _ => return Fit::Possible,
    };
    let has = |list: &str| list.split_whitespace().any(|listed| listed == format);
    match (has(own), has(possible)) {
        (true, _) => Fit::Own,
        (_, true) => Fit::Possible,
        _ => Fit::None,
    }
}

/// What became of each mention. One that only says where another lies is `Unknown`.
pub fn resolve(mentions: &[Mention], document: &DocumentInfo, passages: &[Hit]) -> Vec<Resolved> {
    let stretch =
        |passages, is_whole| Stretch { document, passages, is_whole, outline: OnceCell::new() };
    let whole = stretch(passages, true);
    let mut all: Vec<Resolved> = mentions.iter().map(|mention| whole.resolve(mention)).collect();
    let mut narrowed = Vec::new();
    for (at, mention) in mentions.iter().enumerate().rev().filter(|(_, mention)| mention.is_in_next)
    {
        let Some(outer) = (at..mentions.len()).find(|&next| mentions[next].span != mention.span)
        else {
            continue;
        };
        let Resolved::Found(around) = &all[outer] else { continue };
        let inside = around.iter().find_map(|reading| {
            let part =
                passages.get(reading.passages.start as usize..reading.passages.end as usize)?;
            Some(stretch(part, false).resolve(mention))
                .filter(|own| matches!(own, Resolved::Found(_)))
        });
        narrowed.extend(inside.is_some().then_some(outer));
        // "Page 2 of Exhibit A" is not the document's page 2, but "Table 2" is the same anywhere.
        let is_unique = matches!(mention.target, Target::Numbered(label, _) if label.is_caption());
        match inside {
            Some(inside) => all[at] = inside,
            None if is_unique => {}
            None => all[at] = Resolved::Unknown,
        }
    }
    narrowed.into_iter().for_each(|outer| all[outer] = Resolved::Unknown);
    all
}

impl<'a> Stretch<'a> {
    fn outline(&self) -> &[Entry<'a>] {
        self.outline.get_or_init(|| entries(self.passages))
    }

    fn resolve(&self, mention: &Mention) -> Resolved {
        if self.passages.is_empty() || mention.law.as_ref().is_some_and(|law| !self.is_called(law))
        {
            return Resolved::Unknown;
        }
        let found = |range: Option<Range<usize>>| match range {
            Some(range) => Resolved::Found(vec![self.reading(range)]),
            None => Resolved::Unknown,
        };
        let outcome = match &mention.target {
            Target::Pages(first, last) => self.pages(first, last),
            Target::Slides(numbers) => self.at_positions(numbers, "slide"),
            Target::Rows(rows) => self.rows(rows),
            Target::Counted { unit: Unit::Sheet, ranks, from_end } => {
                self.counted_sheets(ranks, *from_end)
            }
            Target::Counted { unit, ranks, from_end } => {
                self.counted_pages(*unit, ranks, *from_end)
            }
            Target::Numbered(label, number) => {
                self.numbered(*label, number, !mention.is_certain && mention.law.is_none())
            }
            Target::Last(label) => {
                found(sections::last(self.outline(), *label).map(|at| self.extent(at)))
            }
            Target::Sheet(name) => found(self.sheet(name)),
            Target::Section(names) => found(sections::titled(self.outline(), names, self.passages)),
            Target::Contents => found(sections::contents(self.outline(), self.passages)),
            Target::Opening => found(Some(opening(self.passages))),
        };
        match outcome {
            Resolved::Lacking(_) if !mention.is_certain => Resolved::Unknown,
            outcome => outcome,
        }
    }

    fn is_called(&self, name: &str) -> bool {
        let DocumentInfo { source, title, .. } = self.document;
        let opening = &self.passages[0];
        let own = sections::name_words(&format!("{source} {title} {}", opening.headings.join(" ")));
        sections::name_words(name).iter().all(|word| own.contains(word))
    }

    fn extent(&self, entry: usize) -> Range<usize> {
        sections::extent(self.outline(), entry, self.passages)
    }

    fn reading(&self, range: Range<usize>) -> Reading {
        let (first, last) = (&self.passages[range.start], &self.passages[range.end - 1]);
        let (from, to) = (&first.place, &last.place);
        let span = |pair: Option<(u32, u32)>, unit| {
            pair.map(|(first, last)| span_name(unit, &(first..=last)))
        };
        let name = span(from.page.zip(to.page), "page")
            .or_else(|| span(from.slide.zip(to.slide), "slide"))
            .or_else(|| from.sheet.as_ref().map(|sheet| format!("the sheet “{sheet}”")))
            .or_else(|| span(from.rows.zip(to.rows).map(|(from, to)| (from.0, to.1)), "row"))
            .or_else(|| span(from.lines.zip(to.lines).map(|(from, to)| (from.0, to.1)), "line"))
            .unwrap_or_else(|| {
                span_name(
                    "passage",
                    &(first.position.saturating_add(1)..=last.position.saturating_add(1)),
                )
            });
        Reading { passages: first.position..last.position + 1, name, is_printed: false }
    }

    /// The runs of passages that pass the test.
    fn runs(&self, is_in: impl Fn(&Hit) -> bool) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for at in (0..self.passages.len()).filter(|&at| is_in(&self.passages[at])) {
            match runs.last_mut() {
                Some(run) if run.end == at => run.end += 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs
    }

    fn numbered(&self, label: Label, number: &Number, is_exact: bool) -> Resolved {
        let outline = self.outline();
        let refers = |passage: &&Hit| refers_to(&passage.text, label, number);
        if let Some(entry) = sections::numbered(outline, label, number, is_exact) {
            let own = self.reading(self.extent(entry));
            let others = self.passages.iter().filter(|_| label.class == Class::Figure);
            let others =
                others.filter(|passage| !own.passages.contains(&passage.position)).filter(refers);
            let reference = |passage: &Hit| Reading {
                passages: passage.position..passage.position + 1,
                name: "a passage that refers to it".into(),
                is_printed: false,
            };
            let others = others.take(REFERENCES).map(reference).collect();
            return Resolved::Found([vec![own], others].concat());
        }
        if let Some(value) = number
            .as_plain()
            .filter(|_| label.name == "table" && !is_exact && !self.sheets().is_empty())
        {
            return self
                .sheet(&format!("table {value}"))
                .map_or(Resolved::Unknown, |range| Resolved::Found(vec![self.reading(range)]));
        }
        // It is plain only where its like are found, and nothing speaks of this one.
        let has_others = outline.iter().any(|entry| {
            let is_bare = entry.label.is_none()
                && entry.is_heading()
                && entry.number.as_ref().is_some_and(|own| own.as_plain().is_some());
            entry.label == Some(label) || (is_bare && ["chapter", "section"].contains(&label.name))
        });
        let is_spoken_of = outline.iter().any(|entry| {
            entry.number.as_ref() == Some(number)
                && entry.label.is_none_or(|own| own == label)
                && (entry.label.is_some() || label.may_be_left_out())
        }) || self.passages.iter().any(|passage| refers(&passage));
        match has_others && !is_spoken_of {
            true => Resolved::Lacking(format!("No {} has that number.", label.name)),
            false => Resolved::Unknown,
        }
    }
}

fn refers_to(text: &str, label: Label, number: &Number) -> bool {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '§'));
    words.clone().zip(words.skip(1)).any(|(word, next)| {
        Number::parse(next, label.class).as_ref() == Some(number)
            && Label::parse(&word.to_lowercase()) == Some(label)
    })
}

/// Slides are pages, and a deck that was saved as a PDF has pages for slides.
fn page_of(passage: &Hit) -> Option<u32> {
    passage.place.page.or(passage.place.slide)
}

/// The first page that has text.
pub fn opening(passages: &[Hit]) -> Range<usize> {
    match passages.first().and_then(page_of) {
        Some(page) => 0..passages.iter().take_while(|next| page_of(next) == Some(page)).count(),
        None => 0..passages.len().min(OPENING_PASSAGES),
    }
}

fn span_name(unit: &str, numbers: &RangeInclusive<u32>) -> String {
    match (numbers.start(), numbers.end()) {
        (first, last) if first == last => format!("{unit} {first}"),
        (first, last) => format!("{unit}s {first} to {last}"),
    }
}
