//! The one mutable value of a library: which blobs make it up now.

use super::{BlobId, encode};
use crate::{Error, Result, host::Model, text::ANALYSER_VERSION};
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u8 = 1;
const MAGIC: &[u8] = b"citelet";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub analyser: u32,
    /// Rises with every commit.
    pub generation: u64,
    /// The model whose vectors are searched.
    pub model: Option<Model>,
    /// The model that takes over once every chunk has its vector.
    pub next_model: Option<Model>,
    pub segments: Vec<SegmentEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SegmentEntry {
    pub header: BlobId,
    /// Apart from the header, so that a change of tags rewrites nothing else.
    pub catalog: BlobId,
    /// The numbers of documents that are hidden until the segment is rewritten without them.
    pub deleted: Vec<u32>,
    pub vectors: Vec<BatchEntry>,
}

/// Vectors for some of a segment's chunks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchEntry {
    pub model: String,
    pub count: u32,
    /// Which chunks; apart from the values, so that finding unembedded chunks reads little.
    pub chunks: BlobId,
    pub values: BlobId,
    pub graph: Option<BlobId>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            analyser: ANALYSER_VERSION,
            generation: 0,
            model: None,
            next_model: None,
            segments: Vec::new(),
        }
    }
}

impl Manifest {
    /// The model that new vectors are made with.
    pub fn target_model(&self) -> Option<&Model> {
        self.next_model.as_ref().or(self.model.as_ref())
    }

    /// The magic word, the format's version, a checksum and the content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let content = encode(self);
        [MAGIC, &[FORMAT_VERSION], &BlobId::of(&content).0, &content].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::new("manifest-damaged", "The library's manifest is damaged.");
        let too_new = || {
            Error::new(
                "library-too-new",
                "This library was written by a newer version of Citelet. Update to open it.",
            )
        };
        let Some([version, rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(Error::new(
                "not-a-library",
                "What is stored there is not a Citelet library.",
            ));
        };
        if *version > FORMAT_VERSION {
            return Err(too_new());
        }
        let (checksum, content) = rest.split_first_chunk().ok_or_else(damaged)?;
        if *version != FORMAT_VERSION || BlobId::of(content) != BlobId(*checksum) {
            return Err(damaged());
        }
        let manifest: Self = postcard::from_bytes(content).map_err(|_| damaged())?;
        if manifest.analyser > ANALYSER_VERSION { Err(too_new()) } else { Ok(manifest) }
    }
}
