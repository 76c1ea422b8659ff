//! A document's text in one piece, of which any range can be cited.

use crate::{
    Block, BlockKind, Place,
    chunk::{extend_place, is_heading, separator},
    context::Source,
    retrieval::DocumentInfo,
    text::{sentences, skip_utf16, utf16_len},
};
use std::ops::Range;

pub struct Paragraph {
    pub kind: BlockKind,
    pub bytes: Range<usize>,
    /// In UTF-16 units.
    start: u32,
    place: Place,
    /// The number of the heading that it stands under.
    parent: Option<usize>,
}

pub struct Text {
    pub info: DocumentInfo,
    pub whole: String,
    pub paragraphs: Vec<Paragraph>,
}

impl Text {
    /// `blocks` are the document's first ones, or all, each with its start.
    pub fn new(info: DocumentInfo, blocks: Vec<(u32, Block)>) -> Self {
        let (mut whole, mut paragraphs) = (String::new(), Vec::new());
        let mut open_headings: Vec<(u8, usize)> = Vec::new();
        for (number, (start, block)) in blocks.iter().enumerate() {
            if let Some((_, before)) = blocks[..number].last() {
                whole += separator(before, block);
            }
            open_headings.retain(|&(level, _)| !is_heading(block) || level < block.level);
            paragraphs.push(Paragraph {
                kind: block.kind,
                bytes: whole.len()..whole.len() + block.text.len(),
                start: *start,
                place: block.place.clone(),
                parent: open_headings.last().map(|&(_, number)| number),
            });
            open_headings.extend(is_heading(block).then_some((block.level, number)));
            whole += &block.text;
        }
        Self { info, whole, paragraphs }
    }

    /// A row or a heading is one, whatever full stops it has.
    pub fn sentences(&self, paragraph: &Paragraph) -> Vec<Range<usize>> {
        let Range { start, end } = paragraph.bytes;
        match paragraph.kind {
            BlockKind::Heading | BlockKind::TableHeader | BlockKind::TableRow => {
                std::iter::once(start..end).collect()
            }
            _ => sentences(&self.whole[start..end])
                .into_iter()
                .map(|own| start + own.start..start + own.end)
                .collect(),
        }
    }

    /// The headings above the paragraph, the nearest first.
    pub fn headings(&self, paragraph: &Paragraph) -> impl Iterator<Item = &str> {
        std::iter::successors(paragraph.parent, |&number| self.paragraphs[number].parent)
            .map(|number| self.whole[self.paragraphs[number].bytes.clone()].trim())
    }

    /// The byte at an offset in UTF-16 units.
    pub fn byte_at(&self, offset: u32) -> usize {
        let number = self.paragraphs.partition_point(|one| one.start <= offset);
        let Some(own) = self.paragraphs[..number].last() else { return 0 };
        self.whole.len() - skip_utf16(&self.whole[own.bytes.start..], offset - own.start).len()
    }

    /// A range of bytes that is not empty, as a citation needs it.
    pub fn excerpt(&self, bytes: Range<usize>) -> Source {
        let [first, last] = [bytes.start, bytes.end - 1].map(|at| {
            &self.paragraphs[self.paragraphs.partition_point(|one| one.bytes.start <= at) - 1]
        });
        let mut headings = Vec::from_iter(self.headings(first).map(str::to_owned));
        headings.reverse();
        let mut place = first.place.clone();
        extend_place(&mut place, &last.place);
        let before = utf16_len(&self.whole[first.bytes.start..bytes.start]);
        let (start, text) = (first.start.saturating_add(before), &self.whole[bytes]);
        Source {
            library: self.info.library.clone(),
            source: self.info.source.clone(),
            title: self.info.title.clone(),
            url: self.info.url.clone(),
            date: self.info.date.clone(),
            headings,
            place,
            text: text.to_owned(),
            start,
            end: start.saturating_add(utf16_len(text)),
            ..Source::default()
        }
    }
}
