//! The part of a segment that every search reads.

use super::dictionary::Dictionary;
use crate::{storage::BlobId, text::Language};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    /// A document's chunks are numbered in a row, in this order.
    pub documents: Vec<DocumentEntry>,
    /// Each chunk's length in tokens.
    pub lengths: Vec<u16>,
    pub postings: Dictionary,
    pub positions: Dictionary,
    pub words: Dictionary,
    /// Each page of stored chunks, with the number of its first.
    pub pages: Vec<(u32, BlobId)>,
    pub names: BlobId,
    pub attachments: Vec<BlobId>,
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
    pub fn blobs(&self) -> impl Iterator<Item = BlobId> {
        [&self.postings, &self.positions, &self.words]
            .into_iter()
            .flat_map(Dictionary::blobs)
            .chain(self.pages.iter().map(|(_, id)| *id))
            .chain(self.attachments.iter().copied())
            .chain([self.names])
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
