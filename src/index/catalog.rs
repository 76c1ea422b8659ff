//! What a segment knows about its documents, beyond what a plain search needs.

use super::{attachments::Attachments, links};
use crate::{
    Result,
    retrieve::DocumentInfo,
    storage::{BlobId, Blobs, NewBlobs, encode},
};
use serde::{Deserialize, Serialize};

/// Enough to find every document's file and blocks, so that a segment can be rebuilt from it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Catalog {
    /// One for each document.
    pub records: Vec<Record>,
    /// As in the header.
    pub attachments: Vec<BlobId>,
    /// Gives the second copy a name of its own.
    is_spare: bool,
}

impl Catalog {
    pub fn new(records: Vec<Record>, attachments: Vec<BlobId>) -> Self {
        Self { records, attachments, is_spare: false }
    }

    pub async fn read(blobs: &Blobs, id: BlobId) -> Result<Self> {
        let mut catalog: Self = blobs.read_as(id).await?;
        for Record { info, attachments } in &mut catalog.records {
            info.url.take_if(|url| links::runs_code(url));
            if !attachments.has_sound_size() {
                return Err(id.damaged());
            }
        }
        Ok(catalog)
    }

    /// Returns the ids of the catalog and of its spare.
    pub fn write(mut self, out: &mut NewBlobs) -> [BlobId; 2] {
        [false, true].map(|is_spare| {
            self.is_spare = is_spare;
            out.add(encode(&self))
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// `library` and `embedded` are filled in when it is read.
    pub info: DocumentInfo,
    pub attachments: Attachments,
}

/// Lets a trace name chunks, and a vector find its chunks, without reading their text.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Names {
    /// For each document.
    pub sources: Vec<String>,
    /// For each chunk.
    pub ids: Vec<u64>,
    /// For each chunk, the hash of the text that is embedded.
    pub text_keys: Vec<u64>,
}
