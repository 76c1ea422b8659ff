//! The part of a segment that every search reads.

use super::{dictionary::Dictionary, words::Words};
use crate::{
    storage::{BlobId, Layout, Piece},
    text::Language,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// The version that cut and stemmed its words.
    pub analyser: u32,
    pub layout: Layout,
    /// A document's chunks are numbered in a row, in this order.
    pub documents: Vec<DocumentEntry>,
    /// Each chunk's length in tokens.
    pub lengths: Vec<u16>,
    pub postings: Dictionary,
    pub positions: Dictionary,
    pub words: Words,
    /// Each page of stored chunks, with the number of its first.
    pub pages: Vec<(u32, Piece)>,
    pub names: Vec<Piece>,
    pub text_keys: Piece,
    /// The blobs that the catalog names, in order.
    pub attachments: Vec<BlobId>,
    /// Then one blob has the names and the keys, and the paths are not among the terms.
    #[serde(skip)]
    pub is_first_format: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DocumentEntry {
    /// Finds a document, and breaks ties in a way that no merge can change.
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    pub chunks: u32,
    pub language: Language,
    pub keyword_only: bool,
}

impl Header {
    /// All but the attachments.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        [&self.postings, &self.positions, &self.words.all, &self.words.common]
            .into_iter()
            .flat_map(Dictionary::pieces)
            .chain(self.pages.iter().map(|(_, piece)| *piece))
            .chain(self.names.iter().copied())
            .chain([self.text_keys])
    }
}

pub fn document_key(source: &str) -> u64 {
    hash(&[source.as_bytes()])
}

pub fn hash(parts: &[&[u8]]) -> u64 {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u32).to_le_bytes()).update(part);
    }
    hasher.finalize().as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
}
