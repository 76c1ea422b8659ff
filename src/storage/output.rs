//! Where new blobs go.

use super::BlobId;
use crate::{Result, sort::Order};
use async_trait::async_trait;

/// Blobs that are still to be written.
#[derive(Default)]
pub struct NewBlobs {
    blobs: Vec<(BlobId, Vec<u8>)>,
    bytes: usize,
    /// Old blobs that are named again. Whoever writes to another store must copy them.
    pub reused: Vec<BlobId>,
}

impl NewBlobs {
    pub fn add(&mut self, bytes: Vec<u8>) -> BlobId {
        let id = BlobId::of(&bytes);
        self.bytes += bytes.len();
        self.blobs.push((id, bytes));
        id
    }

    /// Long work then writes what it has, so that memory levels off.
    pub fn is_full(&self) -> bool {
        self.bytes > 16 << 20
    }

    /// Each blob once.
    pub fn into_vec(mut self) -> Vec<(BlobId, Vec<u8>)> {
        self.blobs.order_by_key(|(id, _)| *id);
        self.blobs.dedup_by_key(|(id, _)| *id);
        self.blobs
    }
}

/// Takes the blobs of long work.
#[async_trait(?Send)]
pub trait Output {
    fn blobs(&mut self) -> &mut NewBlobs;

    /// To be called between the steps. It may write the blobs so far, and let other work in.
    async fn pause(&mut self) -> Result<()>;
}

/// Keeps everything in memory.
#[async_trait(?Send)]
impl Output for NewBlobs {
    fn blobs(&mut self) -> &mut NewBlobs {
        self
    }

    async fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}
