//! How the chunks that have a term are stored. A long list is cut into bit-packed blocks, each with what a
//! search needs to know of it without decoding it.

use super::numbers::{push_number, take_number};
use crate::{site_module::IS_SITE_MODULE, storage::Layout};
use std::{ops::Range, rc::Rc};

const BLOCK_POSTINGS: usize = 64;
/// No chunk has a term so often. With it, a packed posting lies within eight bytes.
const MAX_COUNT: u32 = 1 << 24;
/// Begins a list of blocks. As a posting it would have a count of zero.
const BLOCKS_MARK: [u8; 2] = [0, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Posting {
    pub chunk: u32,
    pub count: u32,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The chunks of its first and last postings.
    pub first: u32,
    pub last: u32,
    pub len: u32,
    /// In how many documents they lie.
    pub documents: u32,
    /// These two bound a posting's BM25 score, whatever the library's mean length is by now.
    pub most_count: u32,
    pub least_length_per_count: u32,
    /// Each posting takes so many bits for its gap, and those that `most_count` needs for its count.
    gap_bits: u32,
    list: Rc<[u8]>,
    start: usize,
}

impl Block {
    pub fn chunks(&self) -> Range<u32> {
        self.first..self.last + 1
    }

    /// Those of a forged block may lie past its last chunk.
    #[inline]
    pub fn postings(&self) -> impl Iterator<Item = Posting> {
        let (bytes, count_bits) = (&self.list[self.start..], bits(self.most_count - 1));
        let (width, mut next) = (self.gap_bits + count_bits, self.first);
        (0..self.len).map(move |at| {
            let bit = (at * width) as usize;
            let word = bytes[bit / 8..].first_chunk().map_or(0, |it| u64::from_le_bytes(*it));
            let field = word >> (bit % 8) & ((1 << width) - 1);
            let chunk = next.saturating_add((field >> count_bits) as u32);
            next = chunk.saturating_add(1);
            Posting { chunk, count: (field & ((1 << count_bits) - 1)) as u32 + 1 }
        })
    }

    /// Appends its postings. A forged block gives those that make sense.
    pub fn decode(&self, out: &mut Vec<Posting>) {
        let before = out.len();
        out.extend(self.postings());
        while out.len() > before && out.pop_if(|posting| posting.chunk > self.last).is_some() {}
    }
}

fn bits(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

/// `lengths` and `document_of` are by chunk.
pub fn encode(
    postings: &[Posting],
    lengths: &[u16],
    document_of: &[u32],
    layout: Layout,
    out: &mut Vec<u8>,
) {
    // A visitor's time goes on the download, which blocks would only lengthen.
    if postings.len() <= 2 * BLOCK_POSTINGS || layout == Layout::Hosted {
        return encode_run(postings, out);
    }
    out.extend(BLOCKS_MARK);
    let mut next = 0;
    for block in postings.chunks(BLOCK_POSTINGS) {
        let (first, last) = (block[0].chunk, block[block.len() - 1].chunk);
        let gaps =
            || [0].into_iter().chain(block.windows(2).map(|it| it[1].chunk - it[0].chunk - 1));
        let gap_bits = bits(gaps().max().unwrap_or(0));
        let most_count =
            block.iter().map(|posting| posting.count).max().unwrap_or(1).min(MAX_COUNT);
        let document = |posting: &Posting| document_of[posting.chunk as usize];
        let per_count =
            |posting: &Posting| u32::from(lengths[posting.chunk as usize]) / posting.count;
        let numbers = [
            first - next,
            last - first,
            block.len() as u32,
            block.chunk_by(|a, b| document(a) == document(b)).count() as u32,
            most_count,
            block.iter().map(per_count).min().unwrap_or(0),
            gap_bits,
        ];
        numbers.into_iter().for_each(|number| push_number(out, number));
        let (count_bits, mut word, mut filled) = (bits(most_count - 1), 0_u64, 0);
        for (gap, posting) in gaps().zip(block) {
            let count = posting.count.min(MAX_COUNT) - 1;
            word |= (u64::from(gap) << count_bits | u64::from(count)) << filled;
            filled += gap_bits + count_bits;
            out.extend(&word.to_le_bytes()[..filled as usize / 8]);
            (word, filled) = (word >> (filled / 8 * 8), filled % 8);
        }
        out.extend((filled > 0).then_some(word as u8));
        next = last + 1;
    }
}

fn encode_run(postings: &[Posting], out: &mut Vec<u8>) {
    let mut previous = 0;
    for &Posting { chunk, count } in postings {
        // The lowest bit stands for a count of one, by far the commonest.
        push_number(out, (chunk - previous) << 1 | u32::from(count == 1));
        if count > 1 {
            push_number(out, count);
        }
        previous = chunk;
    }
}

/// Appends a stored list to `blocks` or `loose`, numbered as `chunks`, which are its segment's.
/// `None` if it is malformed.
pub fn decode(
    bytes: &[u8],
    chunks: Range<u32>,
    blocks: &mut Vec<Block>,
    loose: &mut Vec<Posting>,
) -> Option<()> {
    let Some(list) = bytes.strip_prefix(&BLOCKS_MARK).filter(|_| !IS_SITE_MODULE) else {
        return decode_run(bytes, chunks, loose);
    };
    // Padded, since a posting is read as eight bytes.
    let (end, list) = (list.len(), Rc::<[u8]>::from([list, &[0; 8]].concat()));
    let (mut rest, mut next) = (&list[..end], chunks.start);
    while !rest.is_empty() {
        let mut numbers = [0; 7];
        for number in &mut numbers {
            *number = take_number(&mut rest)?;
        }
        let [gap, span, len, documents, most_count, least_length_per_count, gap_bits] = numbers;
        let first = next.checked_add(gap)?;
        let last = first.checked_add(span).filter(|&last| last < chunks.end)?;
        let is_sound = (1..=len).contains(&documents)
            && len <= (span + 1).min(BLOCK_POSTINGS as u32)
            && (1..=MAX_COUNT).contains(&most_count)
            && gap_bits <= u32::BITS;
        let (list, start) = (is_sound.then(|| list.clone())?, end - rest.len());
        rest.split_off(..(len * (gap_bits + bits(most_count - 1))).div_ceil(8) as usize)?;
        blocks.push(Block {
            first,
            last,
            len,
            documents,
            most_count,
            least_length_per_count,
            gap_bits,
            list,
            start,
        });
        next = last + 1;
    }
    Some(())
}

fn decode_run(mut bytes: &[u8], chunks: Range<u32>, out: &mut Vec<Posting>) -> Option<()> {
    out.reserve(bytes.len());
    let (mut chunk, mut least) = (chunks.start, chunks.start);
    while !bytes.is_empty() {
        let step = take_number(&mut bytes)?;
        chunk = chunk.checked_add(step >> 1).filter(|chunk| (least..chunks.end).contains(chunk))?;
        let count = if step & 1 == 1 { 1 } else { take_number(&mut bytes).filter(|&it| it > 0)? };
        out.push(Posting { chunk, count });
        least = chunk + 1;
    }
    Some(())
}

/// The bytes of the next posting's positions.
pub fn take_positions<'a>(positions: &mut &'a [u8], posting: Posting) -> Option<&'a [u8]> {
    let mut ends = (1..).zip(*positions).filter(|(_, byte)| **byte < 0x80);
    let (length, _) = ends.nth(posting.count as usize - 1)?;
    positions.split_off(..length)
}

#[test]
fn blocks_give_back_their_postings_and_bound_them() {
    let mut random = fastrand::Rng::with_seed(1);
    for (most_gap, most_count) in [(1, 1), (2, 3), (700, 40), (3000, 70_000)] {
        let mut chunk = 0;
        let posting = |_| {
            chunk += random.u32(1..=most_gap);
            Posting { chunk, count: random.u32(1..=most_count) }
        };
        let postings = Vec::from_iter((0..333).map(posting));
        let (lengths, documents) =
            (vec![90; chunk as usize + 1], Vec::from_iter((0..=chunk).map(|it| it / 9)));
        let (mut bytes, mut blocks, mut found) = (Vec::new(), Vec::new(), Vec::new());
        encode(&postings, &lengths, &documents, Layout::Packed, &mut bytes);
        decode(&bytes, 0..chunk + 1, &mut blocks, &mut found).unwrap();
        assert_eq!((blocks.len(), found.len()), (6, 0));
        for block in &blocks {
            let before = found.len();
            block.decode(&mut found);
            assert_eq!(found[before..].iter().map(|it| it.count).max(), Some(block.most_count));
        }
        assert_eq!(found, postings);
        assert!(decode(&bytes[..bytes.len() - 1], 0..chunk + 1, &mut blocks, &mut found).is_none());
    }
}
