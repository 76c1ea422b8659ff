//! A set of postings whose blocks are decoded only where an operation reaches into them. Joining a
//! rare spelling to a common word thus costs what the rare one has.

use super::postings::{Block, Posting};
use crate::site_module::IS_SITE_MODULE;
use std::{mem, ops::Range};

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
        let mut decoded = Vec::new();
        blocks.iter().for_each(|block| block.decode(&mut decoded));
        union(loose_in(&decoded, &chunks), loose, u32::max)
    }

    pub fn to_vec(&self) -> Vec<Posting> {
        self.within(0..u32::MAX)
    }

    pub fn contains(&self, at: u32) -> bool {
        let (blocks, loose) = self.touching(&(at..at + 1));
        !loose.is_empty() || (!blocks.is_empty() && !self.within(at..at + 1).is_empty())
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
