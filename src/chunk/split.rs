//! Splits a block that is too long for one chunk.

use super::size;
use crate::text::{is_mark, sentences};
use std::ops::Range;

/// A sentence up to this size is repeated at the start of the next piece, for its context.
const MAX_OVERLAP: usize = 40;

/// The sentences and their sizes. One that exceeds `budget` comes in parts.
pub fn units(text: &str, budget: usize) -> Vec<(Range<usize>, usize)> {
    let all = sentences(text).into_iter().flat_map(|sentence| fragments(text, sentence, budget));
    all.map(|range| (range.clone(), size(&text[range]))).collect()
}

/// Pieces of about equal size, none much above `budget`, that cover all but white space.
pub fn split(text: &str, budget: usize) -> Vec<Range<usize>> {
    let units = units(text, budget);
    let mut remaining: usize = units.iter().map(|(_, size)| size).sum();
    let mut pieces = Vec::new();
    let mut next = 0;
    while next < units.len() {
        let overlaps =
            next > 0 && units[next - 1].1 <= MAX_OVERLAP.min(budget - units[next].1.min(budget));
        let first = next - usize::from(overlaps);
        let repeated = if overlaps { units[first].1 } else { 0 };
        let room = budget - repeated;
        let share = remaining.div_ceil(remaining.div_ceil(room).max(1));
        let mut taken = units[next].1;
        next += 1;
        // The last piece may run over a little rather than leave a scrap.
        let takes_all = remaining <= room + super::SCRAP;
        while let Some((_, more)) = units.get(next)
            && (takes_all || (taken + more / 2 <= share && taken + more <= room))
        {
            taken += more;
            next += 1;
        }
        remaining -= taken;
        pieces.push(units[first].0.start..units[next - 1].0.end);
    }
    pieces
}

/// Cuts a sentence that exceeds `budget` into quarters of it, which `split` then packs evenly.
fn fragments(text: &str, sentence: Range<usize>, budget: usize) -> Vec<Range<usize>> {
    if size(&text[sentence.clone()]) <= budget {
        return vec![sentence];
    }
    let mut found = Vec::new();
    let mut rest = &text[sentence.clone()];
    while !rest.is_empty() {
        let start = sentence.end - rest.len();
        let fragment = head(rest, budget / 4);
        found.push(start..start + fragment.len());
        rest = rest[fragment.len()..].trim_start();
    }
    found
}

/// The start of `text` that fits `budget`, ending at a line or a word where it can. Never empty,
/// unless `text` is.
pub fn head(text: &str, budget: usize) -> &str {
    const MOST_BYTES_PER_PIECE: usize = 8;
    let mut end = text.ceil_char_boundary(budget * MOST_BYTES_PER_PIECE);
    while size(&text[..end]) > budget {
        end = text.floor_char_boundary(end * 7 / 8);
    }
    if end == text.len() {
        return text;
    }
    let cut = text[..end].rfind('\n').or_else(|| text[..end].rfind(char::is_whitespace));
    match cut.map(|cut| text[..cut].trim_end()) {
        Some(words) if !words.is_empty() => words,
        _ => &text[..text.len() - text[end..].trim_start_matches(is_mark).len()],
    }
}
