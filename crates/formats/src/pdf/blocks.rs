//! Joins the lines of drafts into blocks, keeping each line's box.

use super::{
    hyphens::{Joint, Vocabulary},
    page::Span,
    paragraphs::{could_follow, ends_short},
    prose,
    region::Draft,
};
use citelet_document::{Block, BlockKind, TextBox};

/// The width of Courier's letters, which most code fonts share.
const MONOSPACE_WIDTH: f32 = 0.6;
/// In spaces. Keeps a misplaced line from becoming mostly blank.
const DEEPEST_INDENT: usize = 40;

pub fn block(draft: &Draft, words: &Vocabulary) -> Block {
    let mut block = Block { level: draft.level, ..Block::new(draft.kind, "") };
    let mut previous = 0;
    for (index, cell) in draft.cells.iter().enumerate() {
        let column = draft.columns.get(index).copied().unwrap_or(index);
        block.text.push_str(&" | ".repeat(column - previous));
        previous = column;
        for (at, line) in cell.iter().enumerate() {
            let mut text = line.text.as_str();
            if at > 0 {
                join(&mut block, draft, &cell[at - 1], line, words);
            } else if draft.kind == BlockKind::ListItem {
                // A box or a tick says something; a bullet does not.
                text = prose::after_bullet(text)
                    .filter(|_| !text.starts_with(['□', '✓', '✔']))
                    .unwrap_or(text);
            }
            let start = block.text.len() as u32;
            block.text.push_str(text);
            let shown = line.shown;
            block.boxes.push(TextBox {
                start,
                end: block.text.len() as u32,
                x: shown.left,
                y: shown.top,
                width: shown.width(),
                height: shown.bottom - shown.top,
            });
        }
    }
    block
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
            block.text.pop();
            if let Some(last) = block.boxes.last_mut() {
                last.end = block.text.len() as u32;
            }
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
        next.cells[0][0].text = rest.to_owned();
    }
}
