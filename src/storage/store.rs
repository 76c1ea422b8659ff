use super::{BlobId, deflate::inflate};
use crate::Result;
use async_trait::async_trait;
use std::{any::Any, ops::Range};

pub type BlobRange = (BlobId, Range<u32>);

/// The reading half of a store, which is all that a static host offers.
#[async_trait(?Send)]
pub trait BlobSource {
    /// `None` if no library is here.
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>>;

    /// `None` if there is no such blob. The core checks the content against the id.
    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>>;

    /// For each range, as much of it as the blob has, or `None` if there is no such blob. A large
    /// library is slow to search in a store that leaves this to read whole blobs.
    async fn read_ranges(&self, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        ranges_of_whole_blobs(self, ranges).await
    }

    /// Inflates a zlib stream, unless it is malformed. A host that can do this saves the code.
    async fn inflate(&self, deflated: &[u8]) -> Option<Vec<u8>> {
        inflate(deflated)
    }

    /// Whether a read is a trip over a network. A query then reads more at a time, in fewer trips.
    fn is_remote(&self) -> bool {
        false
    }
}

/// As much of the range as the blob has.
pub fn bytes_in(blob: &[u8], range: &Range<u32>) -> Vec<u8> {
    let end = blob.len().min(range.end as usize);
    blob[end.min(range.start as usize)..end].to_vec()
}

/// [`BlobSource::read_ranges`] for a source that gives only whole blobs.
pub async fn ranges_of_whole_blobs(
    source: &(impl BlobSource + ?Sized),
    ranges: &[BlobRange],
) -> Result<Vec<Option<Vec<u8>>>> {
    let mut found = Vec::new();
    for run in ranges.chunk_by(|a, b| a.0 == b.0) {
        let blob = source.read_blob(run[0].0).await?;
        found.extend(run.iter().map(|(_, range)| Some(bytes_in(blob.as_ref()?, range))));
    }
    Ok(found)
}

/// Held until dropped.
pub type Lock = Box<dyn Any>;

/// The core calls the writing methods only while it holds the lock.
#[async_trait(?Send)]
pub trait Store: BlobSource {
    /// Waits until no other caller, in any tab or process, holds the lock. A holder's death frees it.
    async fn lock(&self) -> Result<Lock>;

    /// Like `lock`, for one kind of slow work, which two tabs should not both do. Commits stay
    /// correct without it.
    async fn claim(&self, _job: &str) -> Result<Lock> {
        Ok(Box::new(()))
    }

    /// On return the blobs are durable. After a failure, any of them may exist, but none in part.
    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()>;

    /// Replaces the manifest, atomically and durably, if it is still `expected`.
    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool>;

    async fn list_blobs(&self) -> Result<Vec<BlobId>>;

    /// Blobs that are already gone are no error.
    async fn delete_blobs(&self, ids: &[BlobId]) -> Result<()>;

    /// For a store whose `lock` holds only among the callers of this very value.
    fn shared(&self) -> Option<&dyn SharedStore> {
        None
    }
}

/// How long after a swap [`SharedStore::delete_promptly`] may take effect.
pub const PROMPT_SECONDS: u32 = 10;

/// A store that many machines write to, with nothing between them but `swap_manifest`.
#[async_trait(?Send)]
pub trait SharedStore {
    /// Those that were written so long ago that no writer should still be about to name them.
    async fn old_blobs(&self) -> Result<Vec<BlobId>>;

    /// Deletes nothing later than [`PROMPT_SECONDS`] after this caller's last swap, even if the
    /// caller is suspended meanwhile. On success, no deletion is still under way.
    async fn delete_promptly(&self, ids: &[BlobId]) -> Result<()>;
}
