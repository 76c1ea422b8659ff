use super::{Filter, Hit, Retrieval, SearchOptions};
use crate::{Result, Warning, trace::Trace};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What answering needs of one library or several.
#[async_trait(?Send)]
pub trait Corpus {
    /// Runs the query path and appends its stages to `trace`.
    async fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval>;

    /// The documents in scope, by path.
    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>>;

    /// Every chunk of a document, in reading order, with no score.
    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>>;

    /// Stores a note for each chunk id. A note is indexed and embedded with its chunk, and stays
    /// with that chunk when the document is replaced.
    async fn annotate(
        &self,
        document: &DocumentInfo,
        notes: BTreeMap<String, String>,
    ) -> Result<()>;
}

/// Stored in catalogs by position: a change to the fields is a change of the storage format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct DocumentInfo {
    pub library: String,
    /// The path in the library, which is the document's identity.
    pub source: String,
    pub title: String,
    pub format: String,
    /// Of the bytes that were added; equal hashes mean an unchanged file.
    pub hash: String,
    pub bytes: u64,
    /// The ISO 639-1 code of the detected language, or empty.
    pub language: String,
    pub date: Option<String>,
    pub url: Option<String>,
    pub tags: Vec<String>,
    pub metadata: BTreeMap<String, String>,
    pub page_count: Option<u32>,
    pub warnings: Vec<Warning>,
    /// The length of the cleaned text, in UTF-8 bytes.
    pub text_bytes: u32,
    pub chunks: u32,
    /// How many of the chunks have a vector.
    pub embedded: u32,
    /// True if the document is never embedded.
    pub keyword_only: bool,
}

impl DocumentInfo {
    /// The format of text that was given as such, not as a file.
    pub const RECORD: &str = "record";

    /// The file's name without folder and extension.
    pub fn file_stem(&self) -> Option<&str> {
        let name = self.source.rsplit('/').next().filter(|_| self.format != Self::RECORD)?;
        Some(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    }
}
