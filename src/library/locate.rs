//! Finds a passage again in a document whose text has changed, so that a saved citation still opens.
//!
//! Texts are compared without their white space, since readers differ most in that.

use super::Library;
use crate::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::{cmp::Reverse, collections::VecDeque, ops::Range};

/// In bytes. A judgement: two or three words, which seldom recur by chance.
const SHINGLE: usize = 12;

/// A range of a document's text, in UTF-16 units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Location {
    pub start: u32,
    pub end: u32,
    /// False if the text here is only much like what was looked for.
    pub exact: bool,
}

impl Library {
    /// Where the document has `text`, or most of it. Of equal places, the nearest to `near` wins.
    pub async fn locate(&self, source: &str, text: &str, near: u32) -> Result<Option<Location>> {
        let read = self.read(async |snapshot| self.whole_text(snapshot, source, u32::MAX).await);
        Ok(locate(&read.await?.whole, text, near))
    }
}

/// Each character that is not white space, with its offset in the document.
fn characters(document: &str) -> impl Iterator<Item = (u32, char)> {
    let placed = document.chars().scan(0_u32, |next, c| {
        let at = *next;
        *next = at.saturating_add(c.len_utf16() as u32);
        Some((at, c))
    });
    placed.filter(|(_, c)| !c.is_whitespace())
}

pub(super) fn locate(document: &str, text: &str, near: u32) -> Option<Location> {
    let wanted: String = text.split_whitespace().collect();
    if wanted.is_empty() {
        return None;
    }
    let whole: String = characters(document).map(|(_, c)| c).collect();
    let before = characters(document).take_while(|(at, _)| *at < near);
    let near: usize = before.map(|(_, c)| c.len_utf8()).sum();
    let same = whole.match_indices(&wanted).map(|(at, _)| at).min_by_key(|at| at.abs_diff(near));
    let bytes = match same {
        Some(at) => at..at + wanted.len(),
        None => most_alike(whole.as_bytes(), wanted.as_bytes(), near)?,
    };
    let count = |bytes: usize| whole[..whole.floor_char_boundary(bytes)].chars().count();
    let (start, _) = characters(document).nth(count(bytes.start))?;
    let (last, c) = characters(document).nth(count(bytes.end) - 1)?;
    Some(Location { start, end: last.saturating_add(c.len_utf16() as u32), exact: same.is_some() })
}

/// The shortest stretch with the most of the shingles of `wanted`, if that is half of them.
fn most_alike(whole: &[u8], wanted: &[u8], near: usize) -> Option<Range<usize>> {
    let mut counts: FxHashMap<&[u8], u32> = wanted.windows(SHINGLE).map(|one| (one, 0)).collect();
    // A better reading may add to a passage, such as the addresses of its links.
    let longest = wanted.len() * 2;
    let (mut window, mut distinct, mut best) = (VecDeque::new(), 0, None);
    for (at, shingle) in whole.windows(SHINGLE).enumerate() {
        let Some(count) = counts.get_mut(shingle) else { continue };
        distinct += usize::from(*count == 0);
        *count += 1;
        window.push_back((at, shingle));
        while let Some(&(start, first)) = window.front() {
            let count = counts.entry(first).or_default();
            if *count == 1 && at - start <= longest {
                let rank = (distinct, Reverse((at - start, start.abs_diff(near))));
                best = best.max(Some((rank, start, at + SHINGLE)));
                break;
            }
            *count -= 1;
            distinct -= usize::from(*count == 0);
            window.pop_front();
        }
    }
    let ((shared, _), start, end) = best?;
    (shared * 2 >= counts.len()).then_some(start..end)
}
