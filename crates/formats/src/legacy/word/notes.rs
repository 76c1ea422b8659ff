//! Footnotes, endnotes and comments.

use super::file::{File, Story, Table};
use crate::ole::bytes::{Bytes, Fields, utf16};
use std::{collections::BTreeMap, ops::Range};

const LONGEST_NAME_BYTES: usize = 256;

pub struct Note {
    pub text: Range<usize>,
    /// Only a comment has one.
    pub author: Option<String>,
}

/// By the position of their marks.
pub fn all(file: &File) -> BTreeMap<usize, Note> {
    let mut names = Fields(file.table(Table::CommentAuthors));
    let names: Vec<_> =
        std::iter::from_fn(|| (!names.is_empty()).then(|| names.counted(2))).collect();
    let author = |mark: &[u8]| {
        let name = names.get(usize::from(mark.u16_at(20))).copied().unwrap_or_default();
        utf16(name.part(0, LONGEST_NAME_BYTES))
    };
    let mut notes = BTreeMap::new();
    for (marks, mark_size, texts, story) in [
        (Table::FootnoteMarks, 2, Table::Footnotes, Story::Footnotes),
        (Table::EndnoteMarks, 2, Table::Endnotes, Story::Endnotes),
        (Table::CommentMarks, 30, Table::Comments, Story::Comments),
    ] {
        let marks = super::file::ranges(file.table(marks), mark_size);
        for ((place, mark), (text, _)) in marks.zip(file.ranges(texts, 0, story)) {
            let author = matches!(story, Story::Comments).then(|| author(mark));
            notes.insert(place.start, Note { text, author });
        }
    }
    notes
}
