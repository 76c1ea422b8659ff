use super::BlobId;
use crate::Result;
use async_trait::async_trait;
use std::any::Any;

/// The reading half of a store, which is all that a static host offers.
#[async_trait(?Send)]
pub trait BlobSource {
    /// `None` if no library is here.
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>>;

    /// `None` if there is no such blob. The core checks the content against the id.
    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>>;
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
}
