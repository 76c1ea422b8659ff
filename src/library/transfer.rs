//! Export and import: a library moves between stores as the very same blobs.

use super::Library;
use crate::{
    Error, Result,
    index::Snapshot,
    storage::{BlobId, BlobSource, Store},
};
use std::{collections::BTreeSet, rc::Rc};

const BLOBS_AT_A_TIME: usize = 32;

impl Library {
    /// Copies the library into an empty store. Deleted documents are purged first.
    pub async fn export(&self, to: &dyn Store) -> Result<()> {
        if self.store.is_none() {
            let snapshot = self.refresh().await?;
            return copy(&snapshot, to).await;
        }
        loop {
            self.tidy().await?;
            let transaction = self.begin().await?;
            if transaction.manifest.segments.iter().all(|segment| segment.deleted.is_empty()) {
                return copy(&transaction.before, to).await;
            }
        }
    }
}

/// Copies a library into a store that has none. Every blob is checked on the way.
pub async fn import(from: Rc<dyn BlobSource>, to: &dyn Store) -> Result<()> {
    let snapshot = Snapshot::open(from).await?;
    copy(&snapshot, to).await
}

async fn copy(snapshot: &Snapshot, to: &dyn Store) -> Result<()> {
    let manifest = snapshot
        .stored
        .as_ref()
        .ok_or_else(|| Error::new("not-a-library", "That is not a Citelet library."))?;
    let exists = || Error::new("library-exists", "A library of that name already exists.");
    let _lock = to.lock().await?;
    if to.read_manifest().await?.is_some() {
        return Err(exists());
    }
    let ids: Vec<BlobId> = snapshot.blob_ids().collect::<BTreeSet<_>>().into_iter().collect();
    let written = async {
        for ids in ids.chunks(BLOBS_AT_A_TIME) {
            let contents = crate::join::all(ids.iter().map(|&id| snapshot.blobs.read(id))).await?;
            to.write_blobs(ids.iter().copied().zip(contents).collect()).await?;
        }
        if to.swap_manifest(None, manifest).await? { Ok(()) } else { Err(exists()) }
    };
    let outcome = written.await;
    if outcome.is_err() && to.read_manifest().await == Ok(None) {
        let _ = to.delete_blobs(&ids).await;
    }
    outcome
}
