use crate::{
    PageRun, Warning,
    index::{self, Markup, Metadata, MoreDetails, StoredDocument},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A document's details, as callers see them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct DocumentInfo {
    pub library: String,
    /// The path in the library, which is the document's identity.
    pub source: String,
    pub title: String,
    pub format: String,
    /// For a file, the SHA-256 of its bytes, in hex. Equal hashes mean an unchanged document.
    pub hash: String,
    pub bytes: u64,
    /// The ISO 639-1 code of the detected language, or empty.
    pub language: String,
    pub date: Option<String>,
    /// Who the file says wrote or sent it. Several names are joined by `; `.
    pub author: Option<String>,
    pub url: Option<String>,
    pub tags: Vec<String>,
    #[cfg_attr(feature = "ts", ts(type = "{ [key in string]: any }"))]
    pub metadata: BTreeMap<String, String>,
    /// The values of its metadata that are not text.
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub typed_metadata: Metadata,
    pub page_count: Option<u32>,
    pub slide_count: Option<u32>,
    /// The printed page numbers that differ from the pages' positions in the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "ts", ts(as = "Option<Vec<PageRun>>", optional))]
    pub page_numbers: Vec<PageRun>,
    pub warnings: Vec<Warning>,
    /// The length of the cleaned text, in UTF-8 bytes.
    pub text_bytes: u32,
    pub chunks: u32,
    /// How many of the chunks have a vector.
    pub embedded: u32,
    /// True if the document is never embedded.
    pub keyword_only: bool,
    /// For a file, `index` if `citelet index` added it, else `api`. Version 0.1.0 did not note it.
    /// For a record, `index-records` if that command added it.
    pub added_by: Option<String>,
    /// For a record that was added as Markdown or HTML.
    pub markup: Option<Markup>,
    /// True if an older version of Citelet read it. `reread` brings it up to date.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub outdated: bool,
    /// True if one of its warnings is of pages or pictures that OCR can read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub needs_ocr: bool,
}

impl DocumentInfo {
    pub const RECORD: &str = index::RECORD_FORMAT;

    pub(crate) fn new(stored: StoredDocument, library: &str, embedded: u32) -> Self {
        let more = MoreDetails::of(&stored);
        let (outdated, needs_ocr) = (more.is_outdated(&stored.format), more.needs_ocr(&stored));
        let MoreDetails {
            author, slide_count, page_numbers, added_by, markup, typed_metadata, ..
        } = more;
        Self {
            typed_metadata,
            markup,
            outdated,
            needs_ocr,
            added_by,
            author,
            slide_count,
            page_numbers,
            library: library.to_owned(),
            source: stored.source,
            title: stored.title,
            format: stored.format,
            hash: stored.hash,
            bytes: stored.bytes,
            language: stored.language,
            date: stored.date,
            url: stored.url,
            tags: stored.tags,
            metadata: stored.metadata.into_iter().collect(),
            page_count: stored.page_count,
            warnings: stored.warnings,
            text_bytes: stored.text_bytes,
            chunks: stored.chunks,
            embedded,
            keyword_only: stored.keyword_only,
        }
    }

    /// The file's name without folder and extension.
    pub fn file_stem(&self) -> Option<&str> {
        index::file_stem(&self.source, &self.format)
    }
}
