//! The words of a segment as they were written (folded, not stemmed), for prefixes, typos and
//! the parts of compounds.

use super::{
    dictionary::{Dictionary, DictionaryWriter, LAST},
    numbers::{push_number, take_number},
};
use crate::{
    Result,
    sort::Order,
    storage::{Blobs, Layout, NewBlobs, Piece},
};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// A compound is also filed under each of its tails, as this mark, the tail, a space and the
/// head. One prefix scan then finds a part anywhere in a word, with no lexicon of the language.
const TAIL_MARK: &str = "\u{1}";
/// The shortest part and the shortest rest together. Shorter parts match by accident.
const MIN_COMPOUND_BYTES: usize = 7;
pub const MIN_PART_BYTES: usize = 4;
/// What is left of a compound beside a part must itself be long enough to be one.
const MIN_REST_BYTES: usize = 3;
/// A judgement: about a reader's everyday vocabulary.
const COMMON_WORDS: usize = 1 << 14;

/// Each word with its count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Words {
    pub all: Dictionary,
    /// In a large vocabulary, the commonest once more. A scan then need not read all of the rest.
    pub common: Dictionary,
}

/// The words that begin with `prefix`. Where those fill more than so many `shards`, it has only the
/// common ones and those that sort next to `near`.
pub struct Scan<'a> {
    pub prefix: &'a str,
    pub near: &'a str,
    pub shards: usize,
}

impl Words {
    /// The ranges of keys that a scan reads, in order.
    fn ranges(&self, scan: &Scan) -> Vec<(&Dictionary, String, String)> {
        let (start, end) = (scan.prefix.to_owned(), [scan.prefix, LAST].concat());
        let span = self.all.span(&start, &end);
        if span.len() <= scan.shards || self.common.0.is_empty() {
            return vec![(&self.all, start, end)];
        }
        let first = self.all.span(scan.near, &end).start.saturating_sub(scan.shards / 2);
        let first = first.clamp(span.start, span.end - scan.shards);
        let edge = |at: usize, outer: &String| match at > span.start && at < span.end {
            true => self.all.0[at].0.clone(),
            false => outer.clone(),
        };
        let (from, to) = (edge(first, &start), edge(first + scan.shards, &end));
        vec![
            (&self.common, start, from.clone()),
            (&self.all, from, to.clone()),
            (&self.common, to, end),
        ]
    }

    pub fn shards(&self, scan: &Scan) -> Vec<Piece> {
        let mut shards = Vec::new();
        for (dictionary, start, end) in self.ranges(scan) {
            shards.append(&mut dictionary.shards(&start, &end));
        }
        shards
    }

    /// Visits each word with its count.
    pub async fn scan(
        &self,
        blobs: &Blobs,
        scan: &Scan<'_>,
        visit: &mut dyn FnMut(&str, u32),
    ) -> Result<()> {
        let mut visit_word = |key: &str, mut value: &[u8]| {
            if key.starts_with(scan.prefix) {
                visit(key, take_number(&mut value).unwrap_or(0));
            }
            Some(())
        };
        for (dictionary, start, end) in self.ranges(scan) {
            dictionary.between(blobs, &start, &end, &mut visit_word).await?;
        }
        Ok(())
    }
}

/// The prefix of the tails that begin with this stem.
pub fn tail_prefix(part: &str) -> String {
    [TAIL_MARK, part].concat()
}

/// If the key is a tail, the head and the tail, which together are the stem of a compound.
pub fn head_and_tail(key: &str) -> Option<[&str; 2]> {
    key.strip_prefix(TAIL_MARK)?.split_once(' ').map(|(tail, head)| [head, tail])
}

/// The stem of the compound, if the stem `part`, with which the key's tail begins, is a part of it.
pub fn compound_with(key: &str, part: &str) -> Option<String> {
    let [head, tail] = head_and_tail(key)?;
    (tail.len() >= part.len() + MIN_REST_BYTES || (tail == part && !head.is_empty()))
        .then(|| [head, tail].concat())
}

/// The keys of the tails of these stems, in order.
pub fn tails<'a>(compounds: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut tails = Vec::new();
    for compound in compounds.filter(|stem| stem.len() >= MIN_COMPOUND_BYTES) {
        if compound.bytes().all(|byte| byte.is_ascii_lowercase()) {
            let starts = [0].into_iter().chain(MIN_REST_BYTES..=compound.len() - MIN_PART_BYTES);
            tails.extend(
                starts.map(|at| format!("{TAIL_MARK}{} {}", &compound[at..], &compound[..at])),
            );
        }
    }
    tails.order();
    tails
}

/// Takes the tails and then the words, in order.
pub struct WordsWriter {
    layout: Layout,
    all: DictionaryWriter,
    count: usize,
    repeated: Vec<(Reverse<u32>, String)>,
}

impl WordsWriter {
    pub fn new(layout: Layout) -> Self {
        Self { layout, all: DictionaryWriter::new(layout), count: 0, repeated: Vec::new() }
    }

    pub fn push_tail(&mut self, key: &str, out: &mut NewBlobs) {
        self.all.push(key, &[], out);
    }

    pub fn push(&mut self, word: &str, count: u32, out: &mut NewBlobs) {
        if count > 0 {
            push_word(&mut self.all, word, count, out);
            self.count += 1;
            // One is kept in any case, since an empty list would mean a small vocabulary.
            if count > 1 || self.repeated.is_empty() {
                self.repeated.push((Reverse(count), word.to_owned()));
            }
        }
    }

    pub fn finish(mut self, out: &mut NewBlobs) -> Words {
        let mut common = DictionaryWriter::new(self.layout);
        if self.count > 4 * COMMON_WORDS {
            self.repeated.order();
            self.repeated.truncate(COMMON_WORDS);
            self.repeated.order_by(|a, b| a.1.cmp(&b.1));
            for (Reverse(count), word) in &self.repeated {
                push_word(&mut common, word, *count, out);
            }
        }
        Words { all: self.all.finish(out), common: common.finish(out) }
    }
}

fn push_word(writer: &mut DictionaryWriter, word: &str, count: u32, out: &mut NewBlobs) {
    let mut value = Vec::new();
    push_number(&mut value, count);
    writer.push(word, &value, out);
}
