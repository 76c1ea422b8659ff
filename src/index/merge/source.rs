use crate::index::Segment;

/// A segment that is being merged.
pub struct Source<'a> {
    pub segment: &'a Segment,
    /// Each chunk's number in the new segment, unless it is deleted.
    pub new_numbers: Vec<Option<u32>>,
}

impl<'a> Source<'a> {
    pub fn new(segment: &'a Segment, first: u32) -> Self {
        let mut next = first..;
        let number = |chunk| if segment.is_live(chunk) { next.next() } else { None };
        Self { segment, new_numbers: (0..segment.chunks()).map(number).collect() }
    }
}
