//! How the chunks that have a term are stored. A long list is cut into blocks, each with what a
//! search needs to know of it without decoding it.

use super::numbers::{push_bytes, push_number, take_bytes, take_number};
use crate::{site_module::IS_SITE_MODULE, storage::Layout};
use std::{ops::Range, rc::Rc};

const BLOCK_POSTINGS: usize = 64;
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
    list: Rc<[u8]>,
    bytes: Range<usize>,
}

impl Block {
    pub fn chunks(&self) -> Range<u32> {
        self.first..self.last + 1
    }

    /// Appends its postings. A forged block gives those that make sense.
    pub fn decode(&self, out: &mut Vec<Posting>) {
        decode_run(&self.list[self.bytes.clone()], self.chunks(), out);
    }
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
        return encode_run(postings, 0, out);
    }
    out.extend(BLOCKS_MARK);
    let (mut next, mut run) = (0, Vec::new());
    for block in postings.chunks(BLOCK_POSTINGS) {
        let (first, last) = (block[0].chunk, block[block.len() - 1].chunk);
        let document = |posting: &Posting| document_of[posting.chunk as usize];
        let per_count =
            |posting: &Posting| u32::from(lengths[posting.chunk as usize]) / posting.count;
        let numbers = [
            first - next,
            last - first,
            block.len() as u32,
            block.chunk_by(|a, b| document(a) == document(b)).count() as u32,
            block.iter().map(|posting| posting.count).max().unwrap_or(0),
            block.iter().map(per_count).min().unwrap_or(0),
        ];
        numbers.into_iter().for_each(|number| push_number(out, number));
        run.clear();
        encode_run(block, first, &mut run);
        push_bytes(out, &run);
        next = last + 1;
    }
}

fn encode_run(postings: &[Posting], mut previous: u32, out: &mut Vec<u8>) {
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
    let list: Rc<[u8]> = list.into();
    let (mut rest, mut next) = (&list[..], chunks.start);
    while !rest.is_empty() {
        let mut numbers = [0; 6];
        for number in &mut numbers {
            *number = take_number(&mut rest)?;
        }
        let [gap, span, len, documents, most_count, least_length_per_count] = numbers;
        let first = next.checked_add(gap)?;
        let last = first.checked_add(span).filter(|&last| last < chunks.end)?;
        let length = take_bytes(&mut rest)?.len();
        let end = list.len() - rest.len();
        (documents > 0 && documents <= len && len <= span + 1).then_some(())?;
        let (list, bytes) = (list.clone(), end - length..end);
        blocks.push(Block {
            first,
            last,
            len,
            documents,
            most_count,
            least_length_per_count,
            list,
            bytes,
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
