//! The words of a segment as they were written (folded, not stemmed), for prefixes, typos and
//! the parts of compounds.

use super::dictionary::{Dictionary, DictionaryWriter, push_number, take_number};
use crate::{
    Result,
    storage::{Blobs, NewBlobs},
};

/// A compound is also filed under each of its tails, as this mark, the tail, a space and the
/// head. One prefix scan then finds a part anywhere in a word, with no lexicon of the language.
const TAIL_MARK: char = '\u{1}';
/// The shortest part and the shortest rest together. Shorter parts match by accident.
const MIN_COMPOUND_BYTES: usize = 7;
pub const MIN_PART_BYTES: usize = 4;
/// What is left of a compound beside a part must itself be long enough to be one.
const MIN_REST_BYTES: usize = 3;

/// `words` are in order, each with its count. `compounds` are stems.
pub fn write<'a>(
    words: impl Iterator<Item = (&'a str, u32)>,
    compounds: impl Iterator<Item = &'a str>,
    out: &mut NewBlobs,
) -> Dictionary {
    let mut tails = Vec::new();
    for compound in compounds.filter(|stem| stem.len() >= MIN_COMPOUND_BYTES) {
        if compound.bytes().all(|byte| byte.is_ascii_lowercase()) {
            let starts = [0].into_iter().chain(MIN_REST_BYTES..=compound.len() - MIN_PART_BYTES);
            tails.extend(
                starts.map(|at| format!("{TAIL_MARK}{} {}", &compound[at..], &compound[..at])),
            );
        }
    }
    tails.sort_unstable();
    let mut writer = DictionaryWriter::default();
    tails.iter().for_each(|key| writer.push(key, &[], out));
    let mut value = Vec::new();
    for (word, count) in words {
        value.clear();
        push_number(&mut value, count);
        writer.push(word, &value, out);
    }
    writer.finish(out)
}

/// Visits each word that starts with `prefix`, with its count.
pub async fn starting_with(
    words: &Dictionary,
    blobs: &Blobs,
    prefix: &str,
    visit: &mut dyn FnMut(&str, u32),
) -> Result<()> {
    let mut visit_word = |key: &str, mut value: &[u8]| {
        if let Some(count) = take_number(&mut value) {
            visit(key, count);
        }
    };
    words.scan(blobs, prefix, &mut visit_word).await
}

/// Visits the stem of each compound that has the stem `part` in it.
pub async fn containing(
    words: &Dictionary,
    blobs: &Blobs,
    part: &str,
    visit: &mut dyn FnMut(&str),
) -> Result<()> {
    let mut visit_tail = |key: &str, _: &[u8]| {
        if let Some((tail, head)) = key[1..].split_once(' ')
            && (tail.len() >= part.len() + MIN_REST_BYTES || (tail == part && !head.is_empty()))
        {
            visit(&[head, tail].concat());
        }
    };
    words.scan(blobs, &format!("{TAIL_MARK}{part}"), &mut visit_tail).await
}
