//! The streams of a Word file, and the header that says where its tables and stories are.

use crate::ole::{
    Compound,
    bytes::{Bytes, Fields},
};
use citelet_document::Result;
use std::ops::Range;

/// Each has the number of its entry in the header.
#[derive(Clone, Copy)]
pub enum Table {
    Styles = 1,
    FootnoteMarks = 2,
    Footnotes = 3,
    CommentMarks = 4,
    Comments = 5,
    Margins = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    Fonts = 15,
    Pieces = 33,
    CommentAuthors = 36,
    Anchors = 40,
    MarginAnchors = 41,
    EndnoteMarks = 46,
    Endnotes = 47,
    Drawings = 50,
    TextBoxes = 56,
    MarginTextBoxes = 58,
    Lists = 73,
    ListOverrides = 74,
}

/// The stretches of the text, in their order.
#[derive(Clone, Copy)]
pub enum Story {
    Body,
    Footnotes,
    /// Headers and footers.
    Margins,
    Comments = 4,
    Endnotes,
    TextBoxes,
    MarginTextBoxes,
}

pub struct File<'a> {
    pub container: &'a Compound<'a>,
    pub main: Vec<u8>,
    tables: Vec<u8>,
    /// Pictures, the state of form fields, and properties too long for their page.
    pub data: Vec<u8>,
}

impl<'a> File<'a> {
    pub fn open(container: &'a Compound<'a>, main: Vec<u8>) -> Result<Self> {
        let tables =
            container.stream(if main.u16_at(10) & 0x200 == 0 { "0Table" } else { "1Table" })?;
        Ok(Self { container, main, tables, data: container.stream_if_any("Data")? })
    }

    /// The header's lengths of stories, and its places of tables.
    fn header(&self) -> (&[u8], &[u8]) {
        let mut fields = Fields(self.main.after(32));
        fields.counted(2);
        (fields.counted(4).after(12), fields.counted(8))
    }

    pub fn story(&self, story: Story) -> Range<usize> {
        let lengths = self.header().0.chunks_exact(4).map(|length| length.size_at(0));
        let sum = |count| lengths.clone().take(count).fold(0, usize::saturating_add);
        sum(story as usize)..sum(story as usize + 1)
    }

    pub fn table(&self, table: Table) -> &[u8] {
        self.table_and_rest(table).part(0, self.header().1.size_at(table as usize * 8 + 4))
    }

    /// For a table that goes on past the length that the header states.
    pub fn table_and_rest(&self, table: Table) -> &[u8] {
        let place = self.header().1.after(table as usize * 8);
        if place.u32_at(4) == 0 { &[] } else { self.tables.after(place.size_at(0)) }
    }

    /// The entries of a table of positions in a story, each with its range in the whole text.
    pub fn ranges(
        &self,
        table: Table,
        entry_size: usize,
        story: Story,
    ) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        let story = self.story(story);
        let mut reached = story.start;
        ranges(self.table(table), entry_size).map(move |(range, entry)| {
            // In a damaged table they could overlap, and have the same text read without end.
            let [start, end] = [range.start, range.end].map(|position| {
                reached = story.start.saturating_add(position).clamp(reached, story.end);
                reached
            });
            (start..end, entry)
        })
    }
}

/// Word's usual table: positions, and then an entry for each range between two of them.
pub fn ranges(table: &[u8], entry_size: usize) -> impl Iterator<Item = (Range<usize>, &[u8])> {
    let count = table.len().saturating_sub(4) / (4 + entry_size);
    (0..count).map(move |index| {
        let entry = table.part(4 * (count + 1) + index * entry_size, entry_size);
        (table.size_at(4 * index)..table.size_at(4 * index + 4), entry)
    })
}
