//! Cuts a document into passages along its headings, paragraphs and sentences.
//!
//! The sizes in this folder are judgements, not fits to data.

mod captions;
mod layout;
mod outline;
mod split;
mod tables;
#[cfg(test)]
mod tests;
mod topics;

pub use layout::separator;
pub(crate) use outline::is_heading;

use crate::{
    Block, BlockKind, Place,
    text::{self, Language},
};
use layout::Layout;
use outline::Outline;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use tables::Table;

/// Sizes are in word pieces. With its title and headings, a chunk then fits a 256-token window.
const TARGET: usize = 200;
/// A paragraph up to this size is better left whole than split.
const LIMIT: usize = 225;
/// A scrap up to this size, such as a caption or a lead-in, joins what follows whatever its size.
const SCRAP: usize = 25;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    pub headings: Vec<String>,
    pub place: Place,
    /// A table's repeated caption and header, if any, and then the document's text from `start` to `end`.
    pub text: String,
    /// The three offsets count UTF-16 units, which is how every reader of them counts.
    pub lead: u32,
    pub start: u32,
    pub end: u32,
}

/// Where a long run of paragraphs is cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Chunking {
    /// At paragraphs, by their sizes. An edit then changes only the chunks around it.
    #[default]
    Paragraphs,
    /// At paragraphs or sentences, where the words change.
    Topics,
}

/// Every block's text ends up in a chunk's text or in its headings.
pub fn chunk(blocks: &[Block]) -> Vec<Chunk> {
    chunk_by(blocks, Chunking::default(), Language::UNKNOWN)
}

pub fn chunk_by(blocks: &[Block], chunking: Chunking, language: Language) -> Vec<Chunk> {
    let mut chunker = Chunker { layout: Layout::new(blocks), ..Chunker::default() };
    let tables = tables::tables(blocks);
    let (mut tables, mut index) = (tables.iter().peekable(), 0);
    while index < blocks.len() {
        tables.next_if(|table| table.blocks.end.max(table.together.end) <= index);
        let table = tables.peek().copied();
        let end = table.map_or(blocks.len(), |next| next.blocks.start.min(next.together.start));
        let run = match chunking {
            Chunking::Topics => long_run(blocks.get(index..end).unwrap_or_default()),
            Chunking::Paragraphs => 0,
        };
        match run {
            0 => chunker.take(blocks, index, table),
            _ => chunker.take_by_topic(blocks, index..index + run, language),
        }
        index += run.max(1);
    }
    chunker.close();
    chunker.chunks
}

/// How many of the first blocks are paragraphs of one page, if those need more than one chunk.
fn long_run(blocks: &[Block]) -> usize {
    let is_prose = |block: &&Block| {
        let is_text = block.kind == BlockKind::Paragraph && !block.text.trim().is_empty();
        is_text && same_page(&block.place, &blocks[0].place)
    };
    let run = blocks.iter().take_while(is_prose);
    if run.clone().map(|block| size(&block.text)).sum::<usize>() > LIMIT { run.count() } else { 0 }
}

/// The chunk being filled. Its range is in bytes of the document's text.
struct Open {
    range: Range<usize>,
    size: usize,
    lead: String,
    place: Place,
}

#[derive(Default)]
struct Chunker {
    layout: Layout,
    outline: Outline,
    open: Option<Open>,
    chunks: Vec<Chunk>,
}

impl Chunker {
    /// `table` is the one that the block belongs to, or else the next.
    fn take(&mut self, blocks: &[Block], index: usize, table: Option<&Table>) {
        let block = &blocks[index];
        if block.text.trim().is_empty() {
            return;
        }
        if let Some(open) = self.open.as_mut().filter(|open| !same_page(&open.place, &block.place))
        {
            if block.kind == BlockKind::Paragraph && block.place.page.is_some() {
                open.range.end =
                    self.layout.end_of_run_on_sentence(index).unwrap_or(open.range.end);
            }
            self.close();
        }
        if index > 0 && !same_part(&blocks[index - 1].place, &block.place) {
            self.outline.clear();
        }
        if outline::is_heading(block) {
            self.close();
            self.outline.leave(block);
            if outline::has_content(block, &blocks[index + 1..]) {
                return self.outline.enter(block);
            }
        }
        let lead = table.map_or(String::new(), |table| self.start_table(blocks, index, table));
        let is_tied = table.is_some_and(|Table { together, .. }| {
            together.contains(&index) && index + 1 < together.end
        });
        self.take_body(block, self.layout.range(index), &lead, is_tied);
    }

    fn take_by_topic(&mut self, blocks: &[Block], run: Range<usize>, language: Language) {
        self.close();
        if run.start > 0 && !same_part(&blocks[run.start - 1].place, &blocks[run.start].place) {
            self.outline.clear();
        }
        let paragraphs = Vec::from_iter(blocks[run.clone()].iter().map(|block| &*block.text));
        for units in topics::chunks(&paragraphs, language) {
            for unit in units {
                let index = run.start + unit.paragraph;
                let start = self.layout.range(index).start;
                let range = start + unit.range.start..start + unit.range.end;
                self.extend(range, 0, "", &blocks[index].place);
            }
            self.close();
        }
    }

    /// Makes room for what belongs together. Returns what a chunk repeats that starts at `index`.
    fn start_table(&mut self, blocks: &[Block], index: usize, table: &Table) -> String {
        if index == table.together.start {
            let together = blocks[table.together.clone()].iter();
            self.make_room(together.map(|block| size(&block.text)).sum());
            if table.repeats_at_start {
                self.close();
                return table.caption.clone();
            }
        }
        match blocks[index].kind {
            _ if !table.blocks.contains(&index) => String::new(),
            BlockKind::TableHeader => table.caption.clone(),
            _ => format!("{}{}", table.caption, table.header),
        }
    }

    fn make_room(&mut self, size: usize) {
        if self.open.as_ref().is_some_and(|open| open.size > SCRAP && open.size + size > TARGET) {
            self.close();
        }
    }

    /// `is_tied` says that the next block belongs with this one.
    fn take_body(&mut self, block: &Block, range: Range<usize>, lead: &str, is_tied: bool) {
        let size = size(&block.text);
        self.make_room(size);
        // The lead counts only where it is written, so most rows need not measure it.
        let needs_lead = self.open.is_none() || size > LIMIT - TARGET / 2;
        let lead_size = if needs_lead { self::size(lead).min(TARGET / 2) } else { 0 };
        if size + lead_size > LIMIT {
            let mut lines = Lines::default();
            for piece in split::split(&block.text, TARGET - lead_size) {
                let place = lines.place_of_piece(block, &piece);
                self.extend(range.start + piece.start..range.start + piece.end, 0, lead, &place);
                self.close();
            }
            return;
        }
        let added = if self.open.is_none() { size + lead_size } else { size };
        if self.extend(range, added, lead, &block.place) >= TARGET * 3 / 5
            && !is_tied
            && is_cut_point(block, size)
        {
            self.close();
        }
    }

    /// Returns the size of the open chunk.
    fn extend(&mut self, range: Range<usize>, size: usize, lead: &str, place: &Place) -> usize {
        let open = self.open.get_or_insert_with(|| Open {
            range: range.clone(),
            size: 0,
            lead: lead.into(),
            place: place.clone(),
        });
        open.range.end = range.end;
        open.size += size;
        extend_place(&mut open.place, place);
        open.size
    }

    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        let body = &self.layout.text[open.range.clone()];
        // Rules and rows of dots give nothing to search for.
        if !body.chars().any(char::is_alphanumeric) && self.outline.path().is_empty() {
            return;
        }
        let (text, length) = (format!("{}{body}", open.lead), text::utf16_len(body));
        let start = self.layout.utf16_offset(open.range.start);
        self.chunks.push(Chunk {
            headings: self.outline.path(),
            place: open.place,
            text,
            lead: text::utf16_len(&open.lead),
            start,
            end: start + length,
        });
    }
}

/// In word pieces. A link's address is not embedded, but takes room in a prompt, so it counts a little.
fn size(text: &str) -> usize {
    let addresses = text::links::addresses(text).map(|address| text::word_pieces(&text[address]));
    text::word_pieces(text).saturating_sub(addresses.sum::<usize>() * 3 / 4)
}

/// Makes the rows and lines of `place` reach to the end of those of `next`.
pub(crate) fn extend_place(place: &mut Place, next: &Place) {
    let join = |a: Option<(u32, u32)>, b: Option<(u32, u32)>| Some((a.or(b)?.0, b.or(a)?.1));
    place.rows = join(place.rows, next.rows);
    place.lines = join(place.lines, next.lines);
}

/// Headings hold within a slide, a sheet or a chapter.
fn same_part(a: &Place, b: &Place) -> bool {
    (a.slide, &a.sheet, &a.chapter) == (b.slide, &b.sheet, &b.chapter)
}

/// A chunk stays on one page, so that its citation is exact.
pub(crate) fn same_page(a: &Place, b: &Place) -> bool {
    a.page == b.page && same_part(a, b)
}

/// Ending chunks at blocks chosen by their content keeps an edit from shifting every later
/// boundary, each of which would cost an embedding.
fn is_cut_point(block: &Block, size: usize) -> bool {
    let hash = block
        .text
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619));
    block.kind != BlockKind::TableHeader && (hash >> 8) as usize % (TARGET * 4 / 5) < size
}

/// Counts a block's lines once, for its pieces in their order.
#[derive(Default)]
struct Lines {
    offset: usize,
    before: u32,
}

impl Lines {
    /// With the piece's own lines, where the block has kept its line breaks.
    fn place_of_piece(&mut self, block: &Block, piece: &Range<usize>) -> Place {
        let mut place = block.place.clone();
        if let (BlockKind::Code, Some((first, last))) = (block.kind, place.lines) {
            let count = |range: Range<usize>| block.text[range].matches('\n').count() as u32;
            self.before += count(self.offset..piece.start);
            self.offset = piece.start;
            let start = first + self.before;
            place.lines = Some((start.min(last), (start + count(piece.clone())).min(last)));
        }
        place
    }
}
