//! Turns byte offsets of a long text into UTF-16 ones, without counting from its start each time.

use crate::text::utf16_len;
use std::ops::Range;

const STRIDE: usize = 256;

pub struct Offsets<'a> {
    text: &'a str,
    /// The UTF-16 offset at each stride.
    marks: Vec<u32>,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        let mark = |stride: usize| text.floor_char_boundary(stride * STRIDE);
        let mut marks = vec![0];
        for stride in 0..text.len() / STRIDE {
            marks.push(marks[stride] + utf16_len(&text[mark(stride)..mark(stride + 1)]));
        }
        Self { text, marks }
    }

    pub fn in_utf16(&self, range: &Range<usize>) -> Range<u32> {
        let at = |offset: usize| {
            let mark = self.text.floor_char_boundary(offset / STRIDE * STRIDE);
            self.marks[offset / STRIDE] + utf16_len(&self.text[mark..offset])
        };
        at(range.start)..at(range.end)
    }
}
