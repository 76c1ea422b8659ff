//! What a segment knows about its documents, beyond what a plain search needs.

use super::attachments::Attachments;
use crate::retrieve::DocumentInfo;
use serde::{Deserialize, Serialize};

/// A segment's catalog is one record for each document.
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
