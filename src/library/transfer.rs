//! Export and import: a library moves between stores as the very same blobs.

use super::{Library, copy::Copying, inspect, rewrite::rewrite};
use crate::{
    Result,
    index::Snapshot,
    storage::{BlobSource, Manifest, Output, StorageError, Store, VACANT},
};
use std::rc::Rc;

impl Library {
    /// Copies the library into an empty store, without what was removed or replaced.
    pub async fn export(&self, to: &dyn Store) -> Result<()> {
        if self.store.is_some()
            && self.refresh().await?.manifest.segments.iter().any(|it| it.must_purge)
        {
            // On a full disk this fails. The copy is then purged as it is written.
            let _ = self.tidy().await;
        }
        // The lock keeps writers from deleting blobs meanwhile, where it can be had.
        let _transaction = self.begin().await;
        let snapshot = self.refresh().await?;
        let mut out = Copying::new(&snapshot.blobs, to);
        let mut manifest = Manifest {
            segments: Vec::new(),
            word_vectors: None,
            sweeps: 0,
            ..snapshot.manifest.clone()
        };
        out.blobs().reused.extend(manifest.loose_blobs());
        for segment in &snapshot.segments {
            if segment.entry.deleted.is_empty() {
                out.blobs().reused.extend(segment.blob_ids());
                manifest.segments.push(segment.entry.clone());
            } else {
                let rewritten =
                    rewrite(&snapshot, &[segment], manifest.generation, &mut out).await?;
                manifest.segments.extend(rewritten);
            }
        }
        out.finish(None, &manifest).await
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
    let mut out = Copying::new(&snapshot.blobs, to);
    out.blobs().reused.extend(snapshot.blob_ids());
    let manifest = Manifest { word_vectors: None, ..snapshot.manifest.clone() };
    let outcome = out.finish(Some(VACANT), &manifest).await;
    if outcome.is_err() && to.read_manifest().await == Ok(Some(VACANT.to_vec())) {
        let _ = async { to.delete_blobs(&to.list_blobs().await?).await }.await;
    }
    outcome
}
