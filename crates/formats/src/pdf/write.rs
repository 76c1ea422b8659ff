//! Writes a page's drafts as blocks, with its comments and its pictures' text in their places.

use super::{
    blocks,
    hyphens::Vocabulary,
    page::{Rect, Span},
    region::{self, Draft},
    sheet::Aside,
    tables::Tables,
};
use crate::writer::Writer;
use citelet_document::{Block, BlockKind, Result};

/// Bounds the comparison of each aside with each line. The rest follow the page's text.
const MOST_PLACED: usize = 200;

/// Puts the text of one picture where that stands.
pub fn insert_picture(drafts: &mut Vec<Draft>, picture: Vec<Draft>) {
    let shown = Rect::around(picture.iter().flat_map(Draft::spans).map(|span| span.shown));
    let at = region::position(drafts, shown, |span| span.shown);
    drafts.splice(at..at, picture);
}

pub fn page(
    drafts: &[Draft],
    asides: &[Aside],
    words: &Vocabulary,
    tables: &mut Tables,
    out: &mut Writer,
) -> Result<()> {
    let place = |(count, aside): (usize, &Aside)| match aside.kind {
        BlockKind::Paragraph if count < MOST_PLACED => {
            region::position(drafts, aside.shown, |span: &Span| span.shown)
        }
        _ => drafts.len(),
    };
    let mut placed: Vec<_> = asides.iter().enumerate().map(place).zip(asides).collect();
    placed.sort_by_key(|(at, _)| *at);
    let mut placed = placed.into_iter().peekable();
    for at in 0..=drafts.len() {
        while let Some((_, Aside { kind, text, shown })) = placed.next_if(|(own, _)| *own == at) {
            let boxes = vec![blocks::text_box(0..text.len(), *shown)];
            blocks::push(Block { boxes, ..Block::new(*kind, text) }, out);
        }
        let Some(draft) = drafts.get(at) else { break };
        let first = out.document.blocks.len();
        if draft.is_table() {
            tables.write(draft, words, out)?;
        } else {
            blocks::push(blocks::block(draft, draft.lines(), words), out);
        }
        if draft.kind == BlockKind::Heading {
            for line in draft.lines() {
                for (_, address) in &line.addresses {
                    let text = format!("Link{address}");
                    let boxes = vec![blocks::text_box(0..text.len(), line.shown)];
                    blocks::push(Block { boxes, ..Block::new(BlockKind::Paragraph, text) }, out);
                }
            }
        }
        if draft.is_hidden {
            mark_hidden(first, out);
        }
    }
    Ok(())
}

fn mark_hidden(first: usize, out: &mut Writer) {
    let lengths: Vec<_> =
        out.document.blocks[first..].iter().map(|block| block.text.len()).collect();
    out.mark_hidden(first);
    for (block, before) in out.document.blocks[first..].iter_mut().zip(lengths) {
        // A row's mark follows it, and any other block's comes first.
        let shift =
            if block.kind == BlockKind::TableRow { 0 } else { (block.text.len() - before) as u32 };
        block
            .boxes
            .iter_mut()
            .for_each(|line| (line.start, line.end) = (line.start + shift, line.end + shift));
    }
}
