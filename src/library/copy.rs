//! Writes a library into another store, as an export, an import and a publication do.

use super::inspect::BLOBS_AT_A_TIME;
use crate::{
    Result,
    storage::{BlobId, Blobs, Manifest, NewBlobs, Output, StorageError, Store},
};
use async_trait::async_trait;
use rustc_hash::FxHashSet;
use std::mem;

/// Writes each blob once, and fetches those that are only named.
pub struct Copying<'a> {
    from: &'a Blobs,
    to: &'a dyn Store,
    blobs: NewBlobs,
    written: FxHashSet<BlobId>,
}

impl<'a> Copying<'a> {
    pub fn new(from: &'a Blobs, to: &'a dyn Store) -> Self {
        Self { from, to, blobs: NewBlobs::default(), written: FxHashSet::default() }
    }

    async fn write(&mut self) -> Result<()> {
        let mut reused = mem::take(&mut self.blobs.reused);
        let mut fresh = mem::take(&mut self.blobs).into_vec();
        fresh.retain(|(id, _)| self.written.insert(*id));
        if !fresh.is_empty() {
            self.to.write_blobs(fresh).await?;
        }
        reused.retain(|id| self.written.insert(*id));
        for ids in reused.chunks(BLOBS_AT_A_TIME) {
            let contents = crate::join::all(ids.iter().map(|&id| self.from.read(id))).await?;
            self.to.write_blobs(ids.iter().copied().zip(contents).collect()).await?;
        }
        Ok(())
    }

    /// `replaced` is the manifest that the other store has now.
    pub async fn finish(mut self, replaced: Option<&[u8]>, manifest: &Manifest) -> Result<()> {
        self.write().await?;
        let is_swapped = self.to.swap_manifest(replaced, &manifest.to_bytes()).await?;
        if is_swapped { Ok(()) } else { Err(StorageError::Exists.into()) }
    }
}

#[async_trait(?Send)]
impl Output for Copying<'_> {
    fn blobs(&mut self) -> &mut NewBlobs {
        &mut self.blobs
    }

    async fn pause(&mut self) -> Result<()> {
        if self.blobs.is_full() { self.write().await } else { Ok(()) }
    }
}
