//! A set of postings whose blocks are decoded only where an operation reaches into them. Joining a
//! rare spelling to a common word thus costs what the rare one has.

use super::postings::{Block, Posting};
use crate::site_module::IS_SITE_MODULE;
use std::{mem, ops::Range};

/// How many chunks' counts [`PostingList::sum`] adds up at a time.
const WINDOW: usize = 4096;

/// Both lists rise, and no loose posting lies within a block.
#[derive(Debug, Default)]
pub struct PostingList {
    pub blocks: Vec<Block>,
    pub loose: Vec<Posting>,
}

impl Clone for PostingList {
    fn clone(&self) -> Self {
        let blocks = if IS_SITE_MODULE { Vec::new() } else { self.blocks.clone() };
        Self { blocks, loose: self.loose.clone() }
    }
}

impl From<Vec<Posting>> for PostingList {
    fn from(loose: Vec<Posting>) -> Self {
        Self { blocks: Vec::new(), loose }
    }
}

impl PostingList {
    /// A site's index has none, and saying so leaves their code out of its module.
    fn blocks(&self) -> &[Block] {
        if IS_SITE_MODULE { &[] } else { &self.blocks }
    }

    pub fn len(&self) -> usize {
        self.loose.len() + self.blocks().iter().map(|block| block.len as usize).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.loose.is_empty() && self.blocks().is_empty()
    }

    /// The blocks that overlap these chunks, and the loose postings among them.
    pub fn touching(&self, chunks: &Range<u32>) -> (&[Block], &[Posting]) {
        let blocks = &self.blocks()[self.blocks().partition_point(|one| one.last < chunks.start)..];
        (
            &blocks[..blocks.partition_point(|one| one.first < chunks.end)],
            loose_in(&self.loose, chunks),
        )
    }

    pub fn within(&self, chunks: Range<u32>) -> Vec<Posting> {
        let (blocks, loose) = self.touching(&chunks);
        if IS_SITE_MODULE {
            return loose.to_vec();
        }
        let mut decoded = Vec::with_capacity(blocks.iter().map(|block| block.len as usize).sum());
        blocks.iter().for_each(|block| block.decode(&mut decoded));
        union(loose_in(&decoded, &chunks), loose, u32::max)
    }

    /// The sum of the counts in these chunks.
    pub fn count_within(&self, chunks: Range<u32>) -> u32 {
        let (blocks, loose) = self.touching(&chunks);
        let mut sum = loose.iter().fold(0_u32, |sum, one| sum.saturating_add(one.count));
        for block in blocks.iter().filter(|_| !IS_SITE_MODULE) {
            for one in block.postings().take_while(|one| one.chunk < chunks.end) {
                sum = sum.saturating_add(if one.chunk >= chunks.start { one.count } else { 0 });
            }
        }
        sum
    }

    /// Adds up many lists in one pass over each.
    pub fn sum(lists: &[&Self]) -> Self {
        let mut cursors = Vec::from_iter(lists.iter().map(|list| Cursor::new(list)));
        let (mut counts, mut seen) = (vec![0_u32; WINDOW], [0_u64; WINDOW / 64]);
        let mut all = Vec::new();
        let last = |list: &&Self| {
            list.blocks.last().map(|it| it.last).max(list.loose.last().map(|it| it.chunk))
        };
        for start in (0..=lists.iter().filter_map(last).max().unwrap_or(0)).step_by(WINDOW) {
            let chunks = start..start.saturating_add(WINDOW as u32);
            let mut add = |Posting { chunk, count }| {
                let at = (chunk - start) as usize;
                counts[at] = counts[at].saturating_add(count);
                seen[at / 64] |= 1 << (at % 64);
            };
            for cursor in &mut cursors {
                cursor.enter(&chunks).1.iter().copied().for_each(&mut add);
                while let Some(posting) = cursor.next_in_blocks(&chunks) {
                    add(posting);
                }
            }
            for (first, word) in (0..).step_by(64).zip(&mut seen) {
                while *word != 0 {
                    let at = first + word.trailing_zeros();
                    *word &= *word - 1;
                    let count = mem::take(&mut counts[at as usize]);
                    all.push(Posting { chunk: start + at, count });
                }
            }
        }
        all.into()
    }

    pub fn to_vec(&self) -> Vec<Posting> {
        self.within(0..u32::MAX)
    }

    pub fn contains(&self, at: u32) -> bool {
        self.count_within(at..at + 1) > 0
    }

    /// Turns the blocks that `is_wanted` into loose postings.
    pub fn unpack(&mut self, is_wanted: &mut dyn FnMut(&Block) -> bool) {
        if self.blocks().is_empty() {
            return;
        }
        let mut decoded = Vec::new();
        self.blocks.retain(|block| is_wanted(block).then(|| block.decode(&mut decoded)).is_none());
        if !decoded.is_empty() {
            self.loose = union(&decoded, &self.loose, u32::max);
        }
    }

    fn unpack_around(&mut self, others: &[Posting]) {
        self.unpack(&mut |block| !loose_in(others, &block.chunks()).is_empty());
    }

    /// `later` must lie wholly after it.
    pub fn append(&mut self, mut later: Self) {
        if !later.blocks().is_empty() {
            self.blocks.append(&mut later.blocks);
        }
        self.loose.append(&mut later.loose);
    }

    /// `combine` gives the count of a chunk that is in both, whichever comes first.
    pub fn add(&mut self, other: &Self, combine: fn(u32, u32) -> u32) {
        let fewer = match other.len() > self.len() {
            true => mem::replace(self, other.clone()).to_vec(),
            false => other.to_vec(),
        };
        if !fewer.is_empty() {
            self.unpack_around(&fewer);
            self.loose = union(&self.loose, &fewer, combine);
        }
    }

    /// Of the chunks that `other` has too, keeps those whose two counts pass `keep`.
    pub fn subtract(&mut self, other: &Self, keep: fn(u32, u32) -> bool) {
        if other.is_empty() {
            return;
        } else if other.len() < self.len() && !self.blocks().is_empty() {
            self.unpack_around(&other.to_vec());
        } else {
            self.unpack(&mut |_| true);
        }
        let mut cursor = Cursor::new(other);
        self.loose.retain(|own| match cursor.count(own.chunk) {
            0 => true,
            count => keep(own.count, count),
        });
    }

    /// Its postings in the chunks of `others`.
    pub fn among(&self, others: &[Posting]) -> Vec<Posting> {
        let mut cursor = Cursor::new(self);
        let own = |other: &Posting| Posting { count: cursor.count(other.chunk), ..*other };
        others.iter().map(own).filter(|own| own.count > 0).collect()
    }
}

fn loose_in<'a>(postings: &'a [Posting], chunks: &Range<u32>) -> &'a [Posting] {
    let rest = &postings[postings.partition_point(|one| one.chunk < chunks.start)..];
    &rest[..rest.partition_point(|one| one.chunk < chunks.end)]
}

fn union(a: &[Posting], mut b: &[Posting], combine: fn(u32, u32) -> u32) -> Vec<Posting> {
    let mut merged = Vec::with_capacity(a.len() + b.len());
    for mut own in a.iter().copied() {
        while let [other, rest @ ..] = b
            && other.chunk <= own.chunk
        {
            if other.chunk == own.chunk {
                own.count = combine(own.count, other.count);
            } else {
                merged.push(*other);
            }
            b = rest;
        }
        merged.push(own);
    }
    merged.extend_from_slice(b);
    merged
}

/// Moves forward through a list, and decodes only the blocks that it stops in.
pub struct Cursor<'a> {
    /// From the first that was not yet decoded, and from the first that `enter` last returned.
    blocks: &'a [Block],
    entered: &'a [Block],
    loose: &'a [Posting],
    /// The block that was last taken from `blocks`, and how much of it has been passed.
    decoded: Vec<Posting>,
    passed: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(list: &'a PostingList) -> Self {
        Self {
            blocks: list.blocks(),
            entered: list.blocks(),
            loose: &list.loose,
            decoded: Vec::new(),
            passed: 0,
        }
    }

    /// Moves on to `chunks`. Returns the blocks that overlap them, and takes their loose postings.
    pub fn enter(&mut self, chunks: &Range<u32>) -> (&'a [Block], &'a [Posting]) {
        fn run<'a, T>(
            all: &mut &'a [T],
            is_before: impl Fn(&T) -> bool,
            is_in: impl Fn(&T) -> bool,
        ) -> &'a [T] {
            *all = &all[all.iter().take_while(|one| is_before(one)).count()..];
            &all[..all.iter().take_while(|one| is_in(one)).count()]
        }
        let Range { start, end } = *chunks;
        let loose = run(&mut self.loose, |one| one.chunk < start, |one| one.chunk < end);
        self.loose = &self.loose[loose.len()..];
        (run(&mut self.entered, |one| one.last < start, |one| one.first < end), loose)
    }

    /// The next posting in `chunks` that comes from a block, if there is one.
    #[inline]
    pub fn next_in_blocks(&mut self, chunks: &Range<u32>) -> Option<Posting> {
        loop {
            match self.decoded.get(self.passed) {
                Some(posting) if posting.chunk >= chunks.end => return None,
                Some(&posting) => {
                    self.passed += 1;
                    if posting.chunk >= chunks.start {
                        return Some(posting);
                    }
                }
                None => self.decode_next(chunks)?,
            }
        }
    }

    fn decode_next(&mut self, chunks: &Range<u32>) -> Option<()> {
        while self.blocks.first()?.last < chunks.start {
            self.blocks = &self.blocks[1..];
        }
        (self.blocks[0].first < chunks.end).then_some(())?;
        self.decoded.clear();
        self.passed = 0;
        self.blocks.split_off_first().map(|block| block.decode(&mut self.decoded))
    }

    fn count(&mut self, chunk: u32) -> u32 {
        while self.loose.first().is_some_and(|first| first.chunk < chunk) {
            self.loose = &self.loose[1..];
        }
        let loose = self.loose.first().copied().filter(|first| first.chunk == chunk);
        let in_blocks = || (!IS_SITE_MODULE).then(|| self.next_in_blocks(&(chunk..chunk + 1)))?;
        loose.or_else(in_blocks).map_or(0, |found| found.count)
    }
}

#[test]
fn sums_and_counts_are_those_of_the_plain_postings() {
    use super::postings::{decode, encode};
    const CHUNKS: u32 = 3 * WINDOW as u32 + 7;
    let mut random = fastrand::Rng::with_seed(2);
    let (mut lists, mut counts) = (Vec::new(), vec![0; CHUNKS as usize]);
    for one_in in [1, 3, 40, 900, 5000] {
        let chunks = Vec::from_iter((0..CHUNKS).filter(|_| random.u32(..one_in) == 0));
        let postings =
            Vec::from_iter(chunks.iter().map(|&chunk| Posting { chunk, count: random.u32(1..5) }));
        postings.iter().for_each(|one| counts[one.chunk as usize] += one.count);
        let (mut bytes, mut list) = (Vec::new(), PostingList::default());
        let (lengths, documents) = ([9; CHUNKS as usize], [0; CHUNKS as usize]);
        encode(&postings, &lengths, &documents, crate::storage::Layout::Packed, &mut bytes);
        decode(&bytes, 0..CHUNKS, &mut list.blocks, &mut list.loose).unwrap();
        list.unpack(&mut |_| random.bool());
        for start in (0..CHUNKS).step_by(97) {
            let chunks = start..start + random.u32(..200);
            let own = loose_in(&postings, &chunks).iter().map(|one| one.count);
            assert_eq!(list.count_within(chunks), own.sum::<u32>());
        }
        lists.push(list);
    }
    let expected = Vec::from_iter((0..).zip(counts).map(|(chunk, count)| Posting { chunk, count }));
    assert_eq!(PostingList::sum(&Vec::from_iter(&lists)).to_vec(), expected);
}
