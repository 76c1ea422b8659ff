//! The places that a question names, such as "page 12".

pub mod label;
mod named;
mod numbered;
#[cfg(test)]
mod tests;

use super::words::{Words, is_one_of};
use crate::{
    PageLabel,
    text::{Language, is_stop_word, terms},
};
use label::{Label, Number};
use named::{counted, front_or_back, part, titled};
use numbered::numbered;
use std::ops::{Range, RangeInclusive};

/// Each costs a pass over a document.
const MAX_PLACES: usize = 24;
const MAX_NAME_WORDS: usize = 10;

const PAGE: &str = "page pages p pp pg pgs seite seiten página páginas pagina";
const SLIDE: &str = "slide slides folie diapositive diapositiva";
/// After these, "the cover" or "the introduction" is a part of the document.
const POINTING: &str = "in on from within per under at according does do did is what's summarise \
    summarize summary explain read show quote list compare translate and with";
const SAYING: &str = "say says said mention mentions state states list lists show shows cover \
    covers contain contains include includes claim claims describe describes mean means tell";
const DOCUMENT: &str = "document doc file pdf report paper book manual article thesis study guide \
    contract agreement deck presentation";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Page,
    Slide,
    Sheet,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// From one printed number or position to another.
    Pages(PageLabel, PageLabel),
    Slides(RangeInclusive<u32>),
    Rows(RangeInclusive<u32>),
    /// "The second page", "the last three slides".
    Counted {
        unit: Unit,
        ranks: RangeInclusive<u32>,
        from_end: bool,
    },
    Numbered(Label, Number),
    /// "The last chapter".
    Last(Label),
    Sheet(String),
    /// By any of these titles.
    Section(Vec<String>),
    Contents,
    /// The first page, or the first passages where there are no pages.
    Opening,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub target: Target,
    /// The bytes of the question. Those of a list, as in "tables 1 and 2", share them.
    pub span: Range<usize>,
    /// False where the words may be ordinary ones, as in "the balance sheet" or "section 230
    /// immunity". Then only a place that is called just so counts, and the lack of one is no news.
    pub is_certain: bool,
    /// It lies in the place that is mentioned next, as in "row 14 of the Costs sheet".
    pub is_in_next: bool,
    /// The "Securities" of "section 5 of the Securities Act", which may be another document.
    pub law: Option<String>,
}

/// What some words name, and which they are.
struct Reading {
    targets: Vec<Target>,
    words: Range<usize>,
    is_certain: bool,
}

impl Reading {
    fn of(target: Target, words: Range<usize>, is_certain: bool) -> Option<Self> {
        Some(Self { targets: vec![target], words, is_certain })
    }
}

/// In the question's order.
pub fn mentions(question: &str) -> Vec<Mention> {
    let words = Words::of(question, |word| {
        [PAGE, SLIDE, "row sheet"].iter().any(|list| is_one_of(word, list))
            || Label::parse(word).is_some()
    });
    let mut all: Vec<Mention> = Vec::new();
    let (mut at, mut last_end, mut is_in_brackets) = (0, 0, false);
    while at < words.0.len() && all.len() < MAX_PLACES {
        // A list in square brackets is an example of the answer's form.
        is_in_brackets = words.is(at, "[") || (is_in_brackets && !words.is(at, "]"));
        let readers = [numbered, counted, front_or_back, titled, part];
        let reading = readers.iter().filter(|_| !is_in_brackets).find_map(|read| read(&words, at));
        let Some(Reading { targets, words: own, is_certain }) = reading else {
            at += 1;
            continue;
        };
        let is_around_last = words.is(last_end, "of in on from within")
            && (last_end + 1..=words.skip(last_end + 1, "the")).contains(&own.start);
        if let Some(last) = all.last().map(|last| last.span.clone()).filter(|_| is_around_last) {
            all.iter_mut().filter(|one| one.span == last).for_each(|one| one.is_in_next = true);
        }
        let law = law_after(&words, own.end).map(|name| question[words.span(name)].to_owned());
        all.extend(targets.into_iter().map(|target| Mention {
            target,
            span: words.span(own.clone()),
            is_certain: is_certain && law.is_none(),
            is_in_next: false,
            law: law.clone(),
        }));
        (at, last_end) = (own.end, own.end);
    }
    all.truncate(MAX_PLACES);
    all
}

/// The bytes of the question that name a place, and so are not words to search for. Beside a
/// certain place, words that may be ordinary ones stay: "the balance sheet on page 5".
pub fn spans(question: &str) -> Vec<Range<usize>> {
    let mut all = mentions(question);
    if all.iter().any(|mention| mention.is_certain) {
        all.retain(|mention| mention.is_certain);
    }
    let mut spans: Vec<_> = all.into_iter().map(|mention| mention.span).collect();
    spans.dedup();
    spans
}

/// False for "What is on page 3?", which asks for all that is there.
pub fn has_subject(question: &str, mentions: &[Mention]) -> bool {
    const ASKING: &str = "what's whats written please give me content contents text about";
    let is_outside = |at: &usize| mentions.iter().all(|mention| !mention.span.contains(at));
    let rest = question.char_indices().map(|(at, c)| if is_outside(&at) { c } else { ' ' });
    let fillers = terms(&[POINTING, SAYING, DOCUMENT, ASKING].join(" "), Language::ENGLISH);
    terms(&rest.collect::<String>(), Language::ENGLISH).iter().any(|term| !fillers.contains(term))
}

/// The words of a law's name, where "of the … Act" follows.
fn law_after(words: &Words, at: usize) -> Option<Range<usize>> {
    const LAWS: &str = "act code regulation regulations directive convention constitution treaty";
    let start = words.skip(at + 1, "the");
    let name = (start..start + MAX_NAME_WORDS).take_while(|&at| is_quantity(words, at));
    let law = name.into_iter().find(|&at| words.is(at, LAWS)).filter(|_| words.is(at, "of"))?;
    Some(start..law + 1)
}

/// Whether the word at that index may be what the number before it describes or counts.
fn is_quantity(words: &Words, at: usize) -> bool {
    words.is_word(at) && !is_stop_word(words.at(at), Language::ENGLISH) && !words.is(at, SAYING)
}
