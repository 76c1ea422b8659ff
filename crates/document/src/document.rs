//! But for `Document` itself, these types are stored in libraries through postcard, which goes by
//! position: a change to their fields is a change of the storage format.

use crate::{Error, PageRun, Result};
use serde::{Deserialize, Serialize};

/// A file's cleaned text, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Document {
    /// The file's own title, else its name without the extension.
    pub title: String,
    /// What the content turned out to be, such as `pdf`, `docx`, `markdown` or `text`.
    pub format: String,
    /// A BCP 47 tag, where the file declares one.
    pub language: Option<String>,
    /// When the file says it was written or sent, as `YYYY-MM-DD`.
    pub date: Option<String>,
    pub page_count: Option<u32>,
    pub blocks: Vec<Block>,
    pub warnings: Vec<Warning>,
    /// Who the file says wrote or sent it.
    pub author: Option<String>,
    pub slide_count: Option<u32>,
    /// The printed page numbers that differ from the pages' positions.
    pub page_numbers: Vec<PageRun>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Block {
    pub kind: BlockKind,
    /// A heading's rank, or a list item's depth, from 1. The chunker derives heading paths from it.
    pub level: u8,
    pub text: String,
    pub place: Place,
    /// Where the text stands on its page, a box to a line. Empty for formats without pages.
    pub boxes: Vec<TextBox>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum BlockKind {
    #[default]
    Paragraph,
    Heading,
    ListItem,
    Code,
    /// Column names joined by ` | `. Repeated in every chunk of the rows that follow.
    TableHeader,
    /// Cells joined by ` | `.
    TableRow,
    /// A footnote, endnote or speaker note.
    Note,
}

/// What a citation says about where a passage is. Numbers count from 1; ranges are inclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Place {
    pub page: Option<u32>,
    pub slide: Option<u32>,
    pub sheet: Option<String>,
    pub rows: Option<(u32, u32)>,
    /// A book's chapter, or a mail's attachment.
    pub chapter: Option<String>,
    /// The id of the nearest heading or section in a web page.
    pub anchor: Option<String>,
    pub lines: Option<(u32, u32)>,
}

/// A range of a block's text, and its rectangle in fractions of the page as it is shown, from the
/// top left. The range counts bytes in a `Document`, and UTF-16 units in a `DocumentText`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TextBox {
    pub start: u32,
    pub end: u32,
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// Something that was not read, in a file that was otherwise read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Warning {
    pub code: String,
    pub message: String,
    pub page: Option<u32>,
}

impl Warning {
    pub fn of(cause: impl Into<Error>) -> Self {
        let Error { code, message } = cause.into();
        Self { code: code.into(), message, page: None }
    }
}

crate::errors! {
    enum DecodeError {
        Undecodable => "invalid-document": "The parsed document could not be decoded.",
    }
}

impl Block {
    /// The `level` of a paragraph that is the caption of the table after it.
    pub const CAPTION: u8 = 1;

    pub fn new(kind: BlockKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), ..Self::default() }
    }

    pub fn heading(level: u8, text: impl Into<String>) -> Self {
        Self { level, ..Self::new(BlockKind::Heading, text) }
    }
}

impl Document {
    /// The form in which a document travels between wasm modules.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a document has no part that postcard refuses")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes).map_err(|_| DecodeError::Undecodable.into())
    }
}
