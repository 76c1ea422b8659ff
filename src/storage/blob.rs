use super::StorageError;
use crate::{Error, Result, site_module::IS_SITE_MODULE};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The first 128 bits of the content's BLAKE3 hash: a blob's name is its checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlobId(pub [u8; 16]);

impl BlobId {
    pub fn of(bytes: &[u8]) -> Self {
        let mut id = [0; 16];
        id.copy_from_slice(&blake3::hash(bytes).as_bytes()[..16]);
        Self(id)
    }

    /// The inverse of `to_string`.
    pub fn parse(name: &str) -> Option<Self> {
        let is_hex =
            name.len() == 32 && name.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        is_hex
            .then(|| u128::from_str_radix(name, 16).ok())?
            .map(|number| Self(number.to_be_bytes()))
    }

    /// A site's module has no room for BLAKE3. All its blobs are deflated, and zlib has a checksum.
    pub fn verify(self, bytes: &[u8]) -> Result<()> {
        if IS_SITE_MODULE || Self::of(bytes) == self { Ok(()) } else { Err(self.damaged()) }
    }

    pub fn damaged(self) -> Error {
        StorageError::BlobDamaged { id: &self }.into()
    }

    pub fn missing(self) -> Error {
        StorageError::BlobMissing { id: &self }.into()
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).expect("stored types have no part that postcard refuses")
}

/// `id` names the blob that `bytes` come from, for the error.
pub fn decode<'a, T: Deserialize<'a>>(id: BlobId, bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| id.damaged())
}
