//! Joins the lines of drafts into blocks, keeping each line's box.

use super::{
    hyphens::{Joint, Vocabulary},
    page::{Rect, Span, ends_short},
    prose,
    region::{Draft, could_follow},
};
use crate::{clean::is_unspaced, writer::Writer};
use citelet_document::{Block, BlockKind, TextBox};
use std::{borrow::Cow, ops::Range};

/// The width of Courier's letters, which most code fonts share.
const MONOSPACE_WIDTH: f32 = 0.6;
/// In spaces. Keeps a misplaced line from becoming mostly blank.
const DEEPEST_INDENT: usize = 40;

/// The text of one of the draft's cells. Only a table has more than one.
pub fn block(draft: &Draft, cell: &[Span], words: &Vocabulary) -> Block {
    let mut block = Block { level: draft.level, ..Block::new(draft.kind, "") };
    for (at, line) in cell.iter().enumerate() {
        // A heading is repeated above every passage, where an address would crowd.
        let is_plain = line.addresses.is_empty() || draft.kind == BlockKind::Heading;
        let whole = if is_plain { Cow::from(&line.text) } else { with_addresses(line).into() };
        let mut text = &*whole;
        if at > 0 {
            // What is struck out goes on in the next line.
            let before =
                block.text.strip_suffix("~~").filter(|before| !prose::ends_sentence(before));
            if let Some((before, after)) = before.zip(text.strip_prefix("~~")) {
                text = after;
                let length = before.len();
                shorten(&mut block, length);
            }
            join(&mut block, draft, &cell[at - 1], line, words);
        } else if draft.kind == BlockKind::ListItem {
            // A box or a tick says something; a bullet does not.
            text = prose::after_bullet(text)
                .filter(|_| !text.starts_with(['□', '✓', '✔']))
                .unwrap_or(text);
        }
        let start = block.text.len();
        block.text.push_str(text);
        block.boxes.push(text_box(start..block.text.len(), line.shown));
    }
    block
}

/// Writes a block with its boxes.
pub fn push(Block { kind, level, text, boxes, .. }: Block, out: &mut Writer) {
    let index = out.document.blocks.len();
    out.push_cleaned(kind, level, text);
    if let Some(block) = out.document.blocks.get_mut(index) {
        block.boxes = boxes;
    }
}

pub fn text_box(text: Range<usize>, shown: Rect) -> TextBox {
    let (start, end) = (text.start as u32, text.end as u32);
    TextBox {
        start,
        end,
        x: shown.left,
        y: shown.top,
        width: shown.width(),
        height: shown.height(),
    }
}

fn with_addresses(line: &Span) -> String {
    let (mut text, mut printed) = (String::new(), 0);
    let mut addresses = line.addresses.iter().peekable();
    for c in line.text.chars() {
        // Never within a word, whose end the link's box may have missed.
        if !(c.is_alphanumeric() && text.ends_with(char::is_alphanumeric)) || is_unspaced(c) {
            while let Some((_, address)) = addresses.next_if(|(after, _)| *after <= printed) {
                text.push_str(address);
            }
        }
        text.push(c);
        printed += usize::from(!c.is_whitespace());
    }
    text.extend(addresses.map(|(_, address)| address.as_str()));
    text
}

fn shorten(block: &mut Block, length: usize) {
    block.text.truncate(length);
    for line in block.boxes.iter_mut().rev().take_while(|line| line.end as usize > length) {
        (line.start, line.end) = (line.start.min(length as u32), length as u32);
    }
}

fn join(block: &mut Block, draft: &Draft, above: &Span, line: &Span, words: &Vocabulary) {
    if draft.kind == BlockKind::Code {
        let indent = (line.rect.left - draft.column.left) / (MONOSPACE_WIDTH * line.size);
        block.text.push('\n');
        block.text.push_str(&" ".repeat((indent.round() as usize).min(DEEPEST_INDENT)));
        return;
    }
    match words.joint(&block.text, &line.text) {
        Joint::DropHyphen => {
            let length = block.text.floor_char_boundary(block.text.len().saturating_sub(1));
            shorten(block, length);
        }
        Joint::Tight => {}
        Joint::Space => {
            let is_meant = draft.is_prose()
                && above.rect.left >= draft.column.left
                && ends_short(above, line, draft.column.right)
                && !line.text.starts_with(char::is_lowercase);
            block.text.push(if is_meant { '\n' } else { ' ' });
        }
    }
}

/// A block never spans pages, so the end of a word that does is moved back to its start.
pub fn dehyphenate_across_pages(before: &mut [Draft], after: &mut [Draft], words: &Vocabulary) {
    // A caption or a remark may stand below the broken paragraph.
    let mut last_few = before.iter_mut().rev().filter(|draft| draft.is_prose()).take(3);
    let Some(draft) = last_few.find(|draft| draft.last().text.ends_with('-')) else { return };
    let Some(next) = after.iter_mut().find(|later| could_follow(draft, later)) else { return };
    let Some((tail, rest)) = next.first().text.split_once(' ') else { return };
    if tail.starts_with(char::is_lowercase)
        && words.joint(&draft.last().text, tail) == Joint::DropHyphen
    {
        if let Some(last) = draft.cells[0].last_mut() {
            last.text.pop();
            last.text.push_str(tail);
        }
        let (moved, rest) = (tail.chars().count(), rest.to_owned());
        let first = &mut next.cells[0][0];
        first.addresses.iter_mut().for_each(|(after, _)| *after = after.saturating_sub(moved));
        first.text = rest;
    }
}
