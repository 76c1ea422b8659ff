//! The path of headings above the current block.

use crate::{Block, BlockKind};

/// A longer "heading" is a paragraph in a heading's style, and would drown its chunks.
const MAX_HEADING_BYTES: usize = 300;

#[derive(Default)]
pub struct Outline(Vec<(u8, String)>);

pub fn is_heading(block: &Block) -> bool {
    block.kind == BlockKind::Heading && block.text.len() <= MAX_HEADING_BYTES
}

/// A heading with nothing under it is in no chunk's path, so it must become text itself.
pub fn has_content(heading: &Block, following: &[Block]) -> bool {
    following.iter().find(|block| !block.text.trim().is_empty()).is_some_and(|next| {
        super::same_part(&heading.place, &next.place)
            && (!is_heading(next) || next.level > heading.level)
    })
}

impl Outline {
    /// Ends the sections that `heading` does not lie in.
    pub fn leave(&mut self, heading: &Block) {
        self.0.retain(|(level, _)| *level < heading.level);
    }

    pub fn enter(&mut self, heading: &Block) {
        self.0.push((heading.level, heading.text.trim().to_owned()));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn path(&self) -> Vec<String> {
        self.0.iter().map(|(_, text)| text.clone()).collect()
    }
}
