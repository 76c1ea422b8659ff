//! A document on its way into a library, and the catalog entry that is made for it.

use super::error::DocumentError;
use crate::{
    Block, BlockKind, Document, Result, Warning,
    chunk::Chunking,
    index::{
        Markup, Metadata, MetadataValue, MoreDetails, RECORD_FORMAT, StoredDocument, links,
        split_metadata,
    },
    retrieval::day_of,
    storage::{BlobId, encode},
    text::Language,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, mem};

/// With more text than this in table rows, embedding takes minutes and helps little.
const LARGE_TABLE_BYTES: usize = 2 << 20;
const MAX_SOURCE_BYTES: usize = 2048;
/// Every chunk repeats it. Signed addresses, the longest in use, have half of this.
const MAX_URL_BYTES: usize = 4096;

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct NewDocument {
    pub source: String,
    /// Of the bytes that were parsed. An equal one means that there is nothing to do, unless `force`.
    pub hash: String,
    pub force: bool,
    pub url: Option<String>,
    /// Used if the document states no date of its own.
    pub date: Option<String>,
    /// `None` keeps the tags of the document that this one replaces.
    pub tags: Option<Vec<String>>,
    pub metadata: BTreeMap<String, String>,
    /// Values of any kind, beside `metadata`. An unchanged file keeps its own if neither is given.
    #[cfg_attr(feature = "ts", ts(optional, type = "object"))]
    pub typed_metadata: Option<Metadata>,
    pub embed_large_tables: bool,
    /// `None` keeps the way of the document that this one replaces.
    pub chunking: Option<Chunking>,
    /// A BCP 47 tag that is believed, where the analyser knows it, whatever the text looks like.
    pub language: Option<String>,
    /// For a file, by default `api`.
    pub added_by: Option<String>,
    /// Stands in for the title that the reader found.
    pub title: Option<String>,
    /// What a record's text was read as.
    pub markup: Option<Markup>,
    /// Whether OCR was on.
    pub ocr: bool,
    /// With an equal hash, an outdated document gets this text and keeps its details.
    pub reread: bool,
    /// As `reread`, for the stored document of this hash. If that is gone, nothing is added.
    pub replaces: Option<String>,
    /// How much some words count, by the word in lower case. It is not stored, so it holds only
    /// until the document is indexed again.
    pub word_weights: BTreeMap<String, f32>,
    #[serde(skip)]
    pub original: Vec<u8>,
    #[serde(skip)]
    pub document: Document,
}

impl NewDocument {
    /// Fills in the content from text that needs no parsing.
    pub fn with_text(mut self, title: &str, text: &str) -> Self {
        self.title = None;
        let text = if text.trim().is_empty() { title } else { text }.replace("\r\n", "\n");
        let paragraphs =
            text.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty());
        self.document = Document {
            title: title.trim().to_owned(),
            format: RECORD_FORMAT.to_owned(),
            blocks: paragraphs
                .map(|paragraph| Block::new(BlockKind::Paragraph, paragraph))
                .collect(),
            ..Document::default()
        };
        self.hash = self.hash_of_record((title, &text));
        self
    }

    /// Fills in the content from a record's text, and what a reader made of it.
    pub fn with_markup(mut self, markup: Markup, text: Vec<u8>, read: Document) -> Self {
        self.title = self.title.map(|title| title.trim().to_owned()).filter(|own| !own.is_empty());
        self.hash = self.hash_of_record((markup, &text, &self.title));
        let date = self.date.as_deref().and_then(day).or(read.date);
        let document = Document { format: RECORD_FORMAT.to_owned(), date, ..read };
        Self { markup: Some(markup), original: text, document, ..self }
    }

    /// With text alone in its metadata, it is the hash that the first release gave.
    fn hash_of_record(&self, content: impl Serialize) -> String {
        let (texts, others) = split_metadata(self.given_metadata().unwrap_or_default());
        let mut bytes = encode(&(content, &self.url, &self.date, &self.tags, texts));
        if !others.is_empty() {
            bytes.extend(serde_json::to_vec(&others).expect("metadata is plain data"));
        }
        BlobId::of(&bytes).to_string()
    }

    pub(super) fn given_metadata(&self) -> Option<Metadata> {
        let mut all = self.typed_metadata.clone();
        for (key, text) in &self.metadata {
            all.get_or_insert_default().insert(key.clone(), MetadataValue::Text(text.clone()));
        }
        all
    }

    /// Notes the usual adder of a file. One that is only read again keeps its own, even none.
    pub(super) fn note_adder(&mut self) {
        if !self.original.is_empty() && self.markup.is_none() {
            self.added_by.get_or_insert_with(|| "api".into());
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        expect_source(&self.source)?;
        expect_metadata(self.typed_metadata.as_ref())?;
        match &self.url {
            Some(url) if links::runs_code(url) => Err(DocumentError::UrlRunsCode.into()),
            Some(url) if url.len() > MAX_URL_BYTES => {
                Err(DocumentError::UrlLength { most: MAX_URL_BYTES }.into())
            }
            _ => expect_date(self.date.as_deref()),
        }
    }

    pub(super) fn describe(&mut self, earlier_tags: &[String]) -> StoredDocument {
        let (texts, typed_metadata) = split_metadata(self.given_metadata().unwrap_or_default());
        let document = &mut self.document;
        let title = self.title.as_ref().unwrap_or(&document.title).clone();
        // As a record of plain text is, one with nothing else is found by its title.
        if self.markup.is_some() && document.blocks.is_empty() && !title.is_empty() {
            document.blocks.push(Block::new(BlockKind::Paragraph, &title));
        }
        let text_bytes: usize = document.blocks.iter().map(|block| block.text.len()).sum();
        let rows = document.blocks.iter().filter(|block| block.kind == BlockKind::TableRow);
        let row_bytes: usize = rows.map(|block| block.text.len()).sum();
        let keyword_only =
            !self.embed_large_tables && row_bytes > LARGE_TABLE_BYTES.max(text_bytes / 2);
        if keyword_only {
            document.warnings.push(Warning::of(DocumentError::LargeTable));
        }
        let language = match Language::from_tag(self.language.as_deref().unwrap_or_default()) {
            Language::UNKNOWN => language_of(document),
            given => given,
        };
        let is_plain_record = document.format == RECORD_FORMAT && self.markup.is_none();
        let more_details = MoreDetails {
            reader: (!is_plain_record).then_some(MoreDetails::READER_VERSION),
            ocr: self.ocr,
            chunking: self.chunking,
            markup: self.markup,
            has_given_title: self.title.is_some(),
            added_by: self.added_by.take(),
            author: document.author.take(),
            slide_count: document.slide_count,
            page_numbers: mem::take(&mut document.page_numbers),
            typed_metadata,
            ..MoreDetails::default()
        };
        StoredDocument {
            more_details: more_details.to_stored(),
            source: self.source.clone(),
            title,
            format: document.format.clone(),
            hash: self.hash.clone(),
            bytes: if self.original.is_empty() { text_bytes } else { self.original.len() } as u64,
            language: language.code().to_owned(),
            date: document.date.take().or(self.date.as_deref().and_then(day)),
            url: self.url.take(),
            tags: self.tags.take().unwrap_or_else(|| earlier_tags.to_vec()),
            metadata: texts.into_iter().collect(),
            page_count: document.page_count,
            warnings: mem::take(&mut document.warnings),
            text_bytes: text_bytes as u32,
            keyword_only,
            ..StoredDocument::default()
        }
    }
}

pub(super) fn expect_source(source: &str) -> Result<()> {
    match source.len() {
        1..=MAX_SOURCE_BYTES => Ok(()),
        _ => Err(DocumentError::SourceLength { most: MAX_SOURCE_BYTES }.into()),
    }
}

/// What is stored of a date or a timestamp.
pub(super) fn day(date: &str) -> Option<String> {
    day_of(date).map(String::from)
}

pub(super) fn expect_metadata(metadata: Option<&Metadata>) -> Result<()> {
    let wrong = metadata.into_iter().flatten().find(|(_, value)| !value.is_valid());
    wrong.map_or(Ok(()), |(key, _)| Err(DocumentError::NotMetadata { key }.into()))
}

pub(super) fn expect_date(date: Option<&str>) -> Result<()> {
    let wrong = date.filter(|date| day_of(date).is_none());
    wrong.map_or(Ok(()), |date| Err(DocumentError::NotADate { date }.into()))
}

/// By a sample from all over the text. What a file declares counts only if that says nothing,
/// since templates declare English whatever is typed into them.
fn language_of(document: &Document) -> Language {
    const SAMPLED_BLOCKS: usize = 30;
    let blocks =
        document.blocks.iter().step_by(document.blocks.len().div_ceil(SAMPLED_BLOCKS).max(1));
    let share = (6000 / document.blocks.len().clamp(1, SAMPLED_BLOCKS)).min(1000);
    let sample: Vec<&str> =
        blocks.map(|block| &block.text[..block.text.floor_char_boundary(share)]).collect();
    match Language::detect(&sample.join(" ")) {
        Language::UNKNOWN => Language::from_tag(document.language.as_deref().unwrap_or_default()),
        detected => detected,
    }
}
