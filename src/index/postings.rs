//! Where a term occurs. Positions are stored apart from counts, since only phrases need them.

use super::dictionary::{push_number, take_number};

/// A term, this mark and a [spelling](crate::text::spelling) are the key of the postings that are
/// spelt so. The mark sorts before any letter, so they follow the term's own, mostly in one shard.
pub(crate) const SPELLING_MARK: &str = "\u{3}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Posting {
    pub chunk: u32,
    pub count: u32,
}

/// Appends the postings and the positions of (chunk, position) pairs, which must be in order of chunk.
pub fn encode(occurrences: &[(u32, u16)], postings: &mut Vec<u8>, positions: &mut Vec<u8>) {
    let mut previous = 0;
    for run in occurrences.chunk_by(|a, b| a.0 == b.0) {
        // The lowest bit stands for a count of one, by far the commonest.
        push_number(postings, (run[0].0 - previous) << 1 | u32::from(run.len() == 1));
        if run.len() > 1 {
            push_number(postings, run.len() as u32);
        }
        previous = run[0].0;
        run.iter().for_each(|&(_, position)| push_number(positions, position.into()));
    }
}

/// `None` if the bytes are malformed or name a chunk beyond `chunks`.
pub fn decode(mut bytes: &[u8], chunks: u32) -> Option<Vec<Posting>> {
    let mut postings = Vec::with_capacity(bytes.len());
    let mut chunk = 0_u32;
    while !bytes.is_empty() {
        let step = take_number(&mut bytes)?;
        chunk = chunk.checked_add(step >> 1).filter(|&chunk| chunk < chunks)?;
        let count = if step & 1 == 1 { 1 } else { take_number(&mut bytes)? };
        postings.push(Posting { chunk, count });
    }
    Some(postings)
}

/// The (chunk, position) pairs of a term with these postings.
pub fn decode_positions(mut bytes: &[u8], postings: &[Posting]) -> Option<Vec<(u32, u32)>> {
    let mut found = Vec::with_capacity(bytes.len());
    for posting in postings {
        for _ in 0..posting.count {
            found.push((posting.chunk, take_number(&mut bytes)?));
        }
    }
    Some(found)
}
