//! A document's text: its blocks joined into one string, which chunks and citations index.

use crate::{Block, BlockKind, text};
use std::ops::Range;

/// What stands between two blocks in the document's text.
pub fn separator(before: &Block, after: &Block) -> &'static str {
    use BlockKind::{ListItem, TableHeader, TableRow};
    match (before.kind, after.kind) {
        (TableHeader | TableRow, TableRow) | (ListItem, ListItem) => "\n",
        _ => "\n\n",
    }
}

#[derive(Default)]
pub struct Layout {
    pub text: String,
    ranges: Vec<Range<usize>>,
    /// The last offset converted, in bytes and in UTF-16 units.
    cursor: (usize, u32),
}

impl Layout {
    pub fn new(blocks: &[Block]) -> Self {
        let mut text = String::with_capacity(blocks.iter().map(|block| block.text.len() + 2).sum());
        let mut ranges = Vec::with_capacity(blocks.len());
        for (index, block) in blocks.iter().enumerate() {
            if index > 0 {
                text.push_str(separator(&blocks[index - 1], block));
            }
            ranges.push(text.len()..text.len() + block.text.len());
            text.push_str(&block.text);
        }
        Self { text, ranges, cursor: (0, 0) }
    }

    pub fn range(&self, block: usize) -> Range<usize> {
        self.ranges[block].clone()
    }

    /// Offsets must be asked for in rising order.
    pub fn utf16_offset(&mut self, offset: usize) -> u32 {
        self.cursor = (offset, self.cursor.1 + text::utf16_len(&self.text[self.cursor.0..offset]));
        self.cursor.1
    }

    /// Where the sentence ends that a page break cut just before this block, if one did.
    pub fn end_of_run_on_sentence(&self, block: usize) -> Option<usize> {
        const LONGEST_REST: usize = 300;
        let range = self.range(block);
        let rest = &self.text[range.clone()];
        let is_cut = rest.starts_with(char::is_lowercase)
            && !self.text[..range.start].trim_end().ends_with(['.', '!', '?', ':']);
        let end = is_cut.then(|| text::sentences(rest))?.first()?.end;
        (end <= LONGEST_REST).then_some(range.start + end)
    }
}
