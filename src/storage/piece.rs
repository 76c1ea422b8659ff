//! A piece is the unit of reading: a shard of a dictionary, a page of text or of vectors. It is a
//! blob of its own, or lies with others in a blob that is called a pack.

use super::BlobId;
use serde::{Deserialize, Serialize};
use std::{num::NonZeroU32, ops::Range};

pub(super) const PACK_MARK: &[u8] = b"\0pack";

/// Whether a blob will be read by range. A store may keep such blobs in another way than the rest.
pub fn is_pack(blob: &[u8]) -> bool {
    blob.starts_with(PACK_MARK)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Piece {
    pub blob: BlobId,
    /// As stored. The first format did not note it, and has 0.
    pub length: u32,
    pub is_deflated: bool,
    /// Its offset and its checksum, since a range cannot be checked against the pack's name.
    pub in_pack: Option<(NonZeroU32, [u8; 8])>,
}

impl Piece {
    /// A blob of the first format.
    pub fn whole(blob: BlobId) -> Self {
        Self { blob, length: 0, is_deflated: false, in_pack: None }
    }

    pub fn offset(&self) -> u32 {
        self.in_pack.map_or(0, |(offset, _)| offset.get())
    }

    pub fn range(&self) -> Range<u32> {
        self.offset()..self.offset().saturating_add(self.length)
    }

    pub fn checksum(bytes: &[u8]) -> [u8; 8] {
        BlobId::of(bytes).0.first_chunk().copied().unwrap_or_default()
    }
}
