use crate::storage::Weighed;
use std::ops::Range;

/// A set of a segment's chunks or documents, with a bit for each.
#[derive(Clone, Debug)]
pub struct Mask {
    words: Vec<u64>,
}

impl Mask {
    pub fn empty(size: u32) -> Self {
        Self { words: vec![0; size.div_ceil(64) as usize] }
    }

    #[inline]
    pub fn contains(&self, at: u32) -> bool {
        self.words.get(at as usize / 64).is_some_and(|word| word >> (at % 64) & 1 == 1)
    }

    pub fn insert(&mut self, range: Range<u32>) {
        by_word(range).for_each(|(index, bits)| self.words[index] |= bits);
    }

    pub fn remove(&mut self, at: u32) {
        self.words[at as usize / 64] &= !(1 << (at % 64));
    }

    pub fn intersect(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own &= other);
    }

    pub fn count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    pub fn count_in(&self, range: Range<u32>) -> u32 {
        by_word(range).map(|(index, bits)| (self.words[index] & bits).count_ones()).sum()
    }
}

/// The words that a range touches, each with the range's bits in it.
fn by_word(Range { mut start, end }: Range<u32>) -> impl Iterator<Item = (usize, u64)> {
    std::iter::from_fn(move || {
        let (index, offset) = (start as usize / 64, start % 64);
        let length = end.checked_sub(start).filter(|&rest| rest > 0)?.min(64 - offset);
        start += length;
        Some((index, u64::MAX >> (64 - length) << offset))
    })
}

impl Weighed for Mask {
    fn bytes(&self) -> usize {
        self.words.bytes()
    }
}

#[test]
fn ranges_cross_words() {
    for range in [0..0, 3..4, 0..64, 63..65, 5..200, 128..200] {
        let mut mask = Mask::empty(200);
        mask.insert(range.clone());
        assert!((0..200).all(|at| mask.contains(at) == range.contains(&at)));
        assert_eq!(mask.count(), range.len() as u32);
        assert_eq!(
            mask.count_in(60..130),
            range.filter(|at| (60..130).contains(at)).count() as u32
        );
    }
}
