//! Export and import: a library moves between stores as the very same blobs.

use super::{
    Library,
    inspect::{self, BLOBS_AT_A_TIME},
};
use crate::{
    Result,
    index::Snapshot,
    storage::{BlobId, BlobSource, StorageError, Store, VACANT, memory::MemoryStore},
};
use std::{collections::BTreeSet, rc::Rc};

fn hides_documents(snapshot: &Snapshot) -> bool {
    snapshot.manifest.segments.iter().any(|segment| !segment.deleted.is_empty())
}

impl Library {
    /// Copies the library into an empty store. Deleted documents are purged first.
    pub async fn export(&self, to: &dyn Store) -> Result<()> {
        if self.store.is_some() && hides_documents(&*self.refresh().await?) {
            // On a full disk this fails, and an export matters most.
            let _ = self.tidy().await;
        }
        // The lock keeps writers from deleting blobs meanwhile, where it can be had.
        let transaction = self.begin().await;
        let snapshot = self.refresh().await?;
        if !hides_documents(&snapshot) {
            return copy(&snapshot, to, None).await;
        }
        // What cannot be purged in its place is purged in a copy.
        let scratch = Rc::new(MemoryStore::default());
        copy(&snapshot, &*scratch, None).await?;
        drop(transaction);
        let library = Self::open(&self.name, scratch, self.clock.clone(), Box::new(|| ())).await?;
        library.tidy().await?;
        copy(&library.snapshot(), to, None).await
    }
}

/// Copies a library into a store that has none. All of it is checked before anything is written.
pub async fn import(from: Rc<dyn BlobSource>, to: &dyn Store) -> Result<()> {
    let snapshot = Snapshot::open(from).await?;
    if !snapshot.exists() {
        return Err(StorageError::NotAnExport.into());
    }
    inspect::expect_whole(&snapshot).await?;

    let _lock = to.lock().await?;
    let (manifest, blobs) = (to.read_manifest().await?, to.list_blobs().await?);
    let is_vacant = match manifest {
        Some(manifest) => manifest == VACANT,
        // Blobs with no manifest are a library that can still be repaired.
        None => blobs.is_empty() && to.swap_manifest(None, VACANT).await?,
    };
    if !is_vacant {
        return Err(StorageError::Exists.into());
    }
    to.delete_blobs(&blobs).await?;
    let outcome = copy(&snapshot, to, Some(VACANT)).await;
    if outcome.is_err() && to.read_manifest().await == Ok(Some(VACANT.to_vec())) {
        let _ = async { to.delete_blobs(&to.list_blobs().await?).await }.await;
    }
    outcome
}

/// `replaced` is the manifest that `to` has now.
async fn copy(snapshot: &Snapshot, to: &dyn Store, replaced: Option<&[u8]>) -> Result<()> {
    let ids: Vec<BlobId> = snapshot.blob_ids().collect::<BTreeSet<_>>().into_iter().collect();
    for ids in ids.chunks(BLOBS_AT_A_TIME) {
        let contents = crate::join::all(ids.iter().map(|&id| snapshot.blobs.read(id))).await?;
        to.write_blobs(ids.iter().copied().zip(contents).collect()).await?;
    }
    let manifest = snapshot.manifest.to_bytes();
    if to.swap_manifest(replaced, &manifest).await? {
        Ok(())
    } else {
        Err(StorageError::Exists.into())
    }
}
