//! What changed between two documents.

mod align;
#[cfg(test)]
mod tests;
mod wording;

use super::text::Text;
use crate::{Result, cite::numbers, context::Source, text::utf16_len};
use align::{Both, Pair, align, word_hunks};
use serde::Serialize;
use std::ops::Range;
use wording::{Vocabulary, Wording};

const MAX_TEXT_MEGABYTES: u32 = 8;
/// More are counted, but not listed.
const MAX_CHANGES: usize = 2000;
/// Neighbouring sentences that were added, removed or moved are one change, up to this length.
const PASSAGE_BYTES: usize = 1200;

citelet_document::errors! {
    enum CompareError<'a> {
        TooLong { source: &'a str, most: u32 } => "too-large":
            "\"{source}\" has more than {most} MB of text, which is the most that is compared.",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Comparison {
    /// The first 2,000, in the order of the later document. Renumberings make way for the others.
    pub changes: Vec<Change>,
    /// How many changes there are, without those that are only `renumbered`.
    pub total: usize,
    /// From 0 to 1: the share of all words that both documents have in a matching place.
    pub overlap: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum ChangeKind {
    Changed,
    Added,
    Removed,
    /// Its wording may have changed too.
    Moved,
    /// Only the number of a clause, a heading or an item differs.
    Renumbered,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Change {
    pub kind: ChangeKind,
    pub before: Option<Version>,
    pub after: Option<Version>,
}

/// One side of a change. Its ranges count UTF-16 units of the passage's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Version {
    pub passage: Source,
    /// The words that the other side lacks. None, if there is no other side.
    pub marks: Vec<(u32, u32)>,
    /// Those of the marks that have or touch a number.
    pub numbers: Vec<(u32, u32)>,
}

impl Change {
    pub fn has_numbers(&self) -> bool {
        self.before.iter().chain(&self.after).any(|side| !side.numbers.is_empty())
    }
}

/// To be called before the text is read.
pub fn expect_comparable(source: &str, text_bytes: u32) -> Result<()> {
    if text_bytes <= MAX_TEXT_MEGABYTES << 20 {
        return Ok(());
    }
    Err(CompareError::TooLong { source, most: MAX_TEXT_MEGABYTES }.into())
}

pub fn compare(before: &Text, after: &Text) -> Comparison {
    let (texts, mut vocabulary) = ([before, after], Vocabulary::default());
    let both = texts.map(|text| Wording::of(text, &mut vocabulary));
    let (mut found, mut differing) = (Vec::new(), 0);
    for pair in in_passages(&both, align(&both)) {
        let hunks = word_hunks(&both, &pair.sentences);
        differing += hunks.iter().flatten().map(Range::len).sum::<usize>();
        found.extend(kind_of(&both, &pair, &hunks).map(|kind| (kind, pair, hunks)));
    }
    let total = found.iter().filter(|(kind, ..)| *kind != ChangeKind::Renumbered).count();
    let mut room = MAX_CHANGES.saturating_sub(total);
    found.retain(|(kind, ..)| {
        *kind != ChangeKind::Renumbered || room.checked_sub(1).map(|left| room = left).is_some()
    });
    let changes = found.into_iter().take(MAX_CHANGES).map(|(kind, pair, hunks)| {
        let [before, after] = [0, 1].map(|side| {
            let is_marked = pair.sentences.iter().all(|own| !own.is_empty());
            let marks =
                hunks.iter().map(|hunk| &hunk[side]).filter(|it| is_marked && !it.is_empty());
            version(texts[side], &both[side], &pair.sentences[side], &Vec::from_iter(marks))
        });
        Change { kind, before, after }
    });
    let words = (both[0].words.len() + both[1].words.len()).max(1);
    Comparison { changes: changes.collect(), total, overlap: 1.0 - differing as f32 / words as f32 }
}

fn in_passages(both: &Both<Wording>, pairs: Vec<Pair>) -> Vec<Pair> {
    let goes_on = |last: &Pair, next: &Pair| {
        let is_whole = |pair: &Pair| pair.is_moved || pair.sentences.iter().any(Range::is_empty);
        let follows = |side: usize| {
            let (own, other) = (&last.sentences[side], &next.sentences[side]);
            if own.is_empty() || other.is_empty() {
                return own == other;
            }
            let (first, added) =
                (&both[side].sentences[own.start], &both[side].sentences[other.start]);
            own.end == other.start
                && !added.is_heading
                && added.bytes.end - first.bytes.start <= PASSAGE_BYTES
        };
        is_whole(last) && is_whole(next) && follows(0) && follows(1)
    };
    let mut passages = Vec::<Pair>::new();
    for pair in pairs {
        match passages.last_mut().filter(|last| goes_on(last, &pair)) {
            Some(last) => {
                (0..2).for_each(|side| last.sentences[side].end = pair.sentences[side].end)
            }
            None => passages.push(pair),
        }
    }
    passages
}

/// `None` if the versions only split their sentences differently.
fn kind_of(both: &Both<Wording>, pair: &Pair, hunks: &[Both<Range<usize>>]) -> Option<ChangeKind> {
    let are_labels = |(own, words): (&Wording, &Range<usize>)| {
        words.clone().all(|at| own.bytes[at].end <= own.sentences[own.sentence_of(at)].label_end)
    };
    Some(match &pair.sentences {
        _ if pair.is_moved => ChangeKind::Moved,
        _ if hunks.is_empty() => return None,
        _ if hunks.iter().all(|hunk| both.iter().zip(hunk).all(are_labels)) => {
            ChangeKind::Renumbered
        }
        [before, _] if before.is_empty() => ChangeKind::Added,
        [_, after] if after.is_empty() => ChangeKind::Removed,
        _ => ChangeKind::Changed,
    })
}

fn version(
    text: &Text,
    wording: &Wording,
    sentences: &Range<usize>,
    marked: &[&Range<usize>],
) -> Option<Version> {
    let own = &wording.sentences[sentences.clone()];
    let start = own.first()?.bytes.start;
    let passage = text.excerpt(start..own.last()?.bytes.end);
    let mut figures = Vec::from_iter(numbers(&passage.text).into_iter().map(|one| one.range));
    figures.retain(|figure| {
        own.iter().all(|it| !(it.bytes.start..it.label_end).contains(&(start + figure.start)))
    });
    let (mut marks, mut numbers, mut done) = (Vec::new(), Vec::new(), (0, 0));
    for words in marked {
        let from = wording.bytes[words.start].start - start;
        let to = wording.bytes[words.end - 1].end - start;
        let first = done.1 + utf16_len(&passage.text[done.0..from]);
        done = (to, first + utf16_len(&passage.text[from..to]));
        marks.push((first, done.1));
        // As in `-$500`, signs may stand between.
        let are_signs = |gap: Option<&str>| {
            gap.is_none_or(|gap| !gap.contains(|c: char| c.is_alphanumeric() || c.is_whitespace()))
        };
        let touches = |figure: &Range<usize>| {
            are_signs(passage.text.get(to..figure.start))
                && are_signs(passage.text.get(figure.end..from))
        };
        numbers.extend(figures.iter().any(touches).then_some((first, done.1)));
    }
    Some(Version { passage, marks, numbers })
}
