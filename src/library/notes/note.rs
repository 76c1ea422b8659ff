//! What a note is made of.

use crate::{Result, cite::CitedText};
use serde::{Deserialize, Serialize};

const MAX_TITLE_BYTES: usize = 2000;
const MAX_TEXT_BYTES: usize = 200_000;

citelet_document::errors! {
    pub enum NoteError<'a> {
        NotFound { id: &'a str } => "note-not-found": "The library has no note \"{id}\".",
        NoSuchPassage { source: &'a str } => "passage-not-found":
            "\"{source}\" does not have that text, so it cannot be pinned.",
        Empty => "invalid-input": "A note needs a passage, an answer, a title or a comment.",
        TwoBodies => "invalid-input": "A note holds a passage or an answer, not both.",
        TooLong { part: &'a str, most: usize } => "too-large":
            "A note's {part} can have {most} bytes at most.",
        TooMany { most: u32 } => "too-large": "A library holds at most {most} notes.",
    }
}

/// Stored by name, as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Note {
    pub id: String,
    pub kind: NoteKind,
    pub title: String,
    /// The user's own words, as plain text.
    pub comment: String,
    /// What was pinned. It never changes, so that its citations hold.
    pub body: CitedText,
    /// For each of the body's citations, whether its document still says so.
    pub standings: Vec<Standing>,
    /// The name of the model that wrote the body, if that was given.
    pub model: Option<String>,
    /// In milliseconds since 1970.
    pub created: f64,
}

/// Whose words the body is. Only a model's is Markdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum NoteKind {
    /// It has no body.
    #[default]
    Comment,
    Passage,
    /// An answer that no model wrote.
    Quotations,
    Model,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Standing {
    /// The document has the text. The citation says where it is now.
    Intact,
    /// It has text much like it.
    Reworded,
    /// It no longer has the text.
    Gone,
    /// The library no longer has the document.
    Removed,
    /// The document is in another library, which was not looked at.
    Unchecked,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NewNote {
    pub title: String,
    pub comment: String,
    pub passage: Option<Pin>,
    pub answer: Option<CitedText>,
    /// Whether the answer is made of quotations.
    pub is_quoted: bool,
    pub model: Option<String>,
}

/// Text that a document has, such as a hit's or a selection's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pin {
    pub source: String,
    pub text: String,
    /// About where, which decides between equal places.
    pub start: u32,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct NoteChange {
    pub title: Option<String>,
    pub comment: Option<String>,
    /// Its new place among all notes, from 0.
    pub position: Option<usize>,
}

impl Note {
    pub(super) fn validate(&self) -> Result<()> {
        let sources: usize = self.body.citations.iter().map(|one| one.source.text.len()).sum();
        let lengths = [
            ("title", self.title.len(), MAX_TITLE_BYTES),
            ("comment", self.comment.len(), MAX_TEXT_BYTES),
            ("text", self.body.text.len(), MAX_TEXT_BYTES),
            ("sources", sources, 10 * MAX_TEXT_BYTES),
        ];
        match lengths.into_iter().find(|(_, length, most)| length > most) {
            Some((part, _, most)) => Err(NoteError::TooLong { part, most }.into()),
            None if self.texts().all(|text| text.trim().is_empty()) => Err(NoteError::Empty.into()),
            None => Ok(()),
        }
    }

    /// All by which it is found.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let sources =
            self.body.citations.iter().flat_map(|one| [&one.source.source, &one.source.title]);
        [&self.title, &self.comment, &self.body.text].into_iter().chain(sources).map(String::as_str)
    }
}
