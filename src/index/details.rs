//! A document's details, as they are stored.

use super::{Metadata, MetadataValue, split_metadata};
use crate::{PageRun, Warning, chunk::Chunking};
use serde::{Deserialize, Serialize};
use std::ops::Not;

/// A document's details. Stored by position: a change to the fields is a change of the format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredDocument {
    /// [`MoreDetails`] as JSON, or empty. Earlier releases leave it empty, and copy it unread.
    pub more_details: String,
    pub source: String,
    pub title: String,
    pub format: String,
    pub hash: String,
    pub bytes: u64,
    pub language: String,
    pub date: Option<String>,
    pub url: Option<String>,
    pub tags: Vec<String>,
    /// In the order of its keys. A map is stored the same, and is more code in the search module.
    pub metadata: Vec<(String, String)>,
    pub page_count: Option<u32>,
    pub warnings: Vec<Warning>,
    pub text_bytes: u32,
    pub chunks: u32,
    /// Always 0. It keeps the layout that of the first format.
    pub unused_count: u32,
    pub keyword_only: bool,
}

/// The details that are stored by name, so that adding one is no change of the format.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct MoreDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide_count: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub page_numbers: Vec<PageRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added_by: Option<String>,
    /// The version of the readers that gave the text. The first did not note itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<u32>,
    /// Whether OCR was on. The first readers did not note it.
    #[serde(skip_serializing_if = "Not::not")]
    pub ocr: bool,
    /// For a record that a reader has read. Its text is kept as its original.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markup: Option<Markup>,
    /// Whether the title is the caller's, and not the reader's.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_given_title: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunking: Option<Chunking>,
    #[serde(skip_serializing_if = "Corrected::is_nothing")]
    pub corrected: Corrected,
    /// The values that are not text.
    #[serde(skip_serializing_if = "Metadata::is_empty", with = "super::metadata::stored")]
    pub typed_metadata: Metadata,
}

/// The details that were set after the document was added, and that no reader may undo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Corrected {
    pub title: bool,
    pub author: bool,
    pub date: bool,
    pub metadata: bool,
}

impl Corrected {
    fn is_nothing(&self) -> bool {
        *self == Self::default()
    }
}

/// What the text of a record is written in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Markup {
    Markdown,
    Html,
}

impl MoreDetails {
    /// Raise it when the readers get other text from the same files. Documents that note a lower
    /// version are then outdated, and reading them again is offered.
    pub const READER_VERSION: u32 = 2;

    /// Whether older readers gave the text of a document of this format.
    pub fn is_outdated(&self, format: &str) -> bool {
        let was_read = format != RECORD_FORMAT || self.markup.is_some();
        was_read && self.reader.unwrap_or(1) < Self::READER_VERSION
    }

    /// Whether the document, whose details these are, has pages or pictures that OCR can read.
    pub fn needs_ocr(&self, document: &StoredDocument) -> bool {
        self.markup.is_none() && document.warnings.iter().any(Self::ocr_can_mend)
    }

    /// Whether the warning is of text that OCR can read.
    pub fn ocr_can_mend(warning: &Warning) -> bool {
        ["no-text-layer", "unreadable-text", "unread-pictures"].contains(&&*warning.code)
    }

    /// A document is of use without them, so what cannot be read counts as absent.
    pub fn of(document: &StoredDocument) -> Self {
        if document.more_details.is_empty() {
            return Self::default();
        }
        serde_json::from_str(&document.more_details).unwrap_or_default()
    }

    pub fn to_stored(&self) -> String {
        if *self == Self::default() {
            return String::new();
        }
        serde_json::to_string(self).expect("details are plain data")
    }
}

/// The format of text that was given as such, not as a file.
pub const RECORD_FORMAT: &str = "record";

/// A file's name without folder and extension.
pub fn file_stem<'a>(source: &'a str, format: &str) -> Option<&'a str> {
    let name = source.rsplit('/').next().filter(|_| format != RECORD_FORMAT)?;
    Some(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

impl StoredDocument {
    pub(crate) fn all_metadata(&self) -> Metadata {
        let mut all = MoreDetails::of(self).typed_metadata;
        for (key, text) in &self.metadata {
            all.insert(key.clone(), MetadataValue::Text(text.clone()));
        }
        all
    }

    pub(crate) fn set_metadata(&mut self, all: Metadata) {
        let (texts, typed_metadata) = split_metadata(all);
        self.metadata = texts.into_iter().collect();
        self.more_details = MoreDetails { typed_metadata, ..MoreDetails::of(self) }.to_stored();
    }
}
