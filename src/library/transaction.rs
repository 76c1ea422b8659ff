//! A commit writes blobs, swaps the manifest, and only then deletes what is no longer named.
//! Whenever it is cut short, the store holds the state before or the state after.

use super::Library;
use crate::{
    Error, Result,
    index::{Segment, Snapshot},
    storage::{BlobId, Lock, Manifest, NewBlobs, Store},
};
use rustc_hash::FxHashSet;
use std::{mem, rc::Rc};

/// Long work writes its blobs as it goes, so that memory levels off.
const MAX_UNWRITTEN_BYTES: usize = 16 << 20;

pub struct Transaction<'a> {
    pub library: &'a Library,
    pub before: Rc<Snapshot>,
    /// Its first entries match `before.segments` until the commit.
    pub manifest: Manifest,
    pub blobs: NewBlobs,
    store: &'a dyn Store,
    _lock: Lock,
}

impl Library {
    /// Waits for the writer's lock. Dropping the transaction changes nothing.
    pub(super) async fn begin(&self) -> Result<Transaction<'_>> {
        let read_only =
            || Error::new("read-only", format!("The library \"{}\" is read-only.", self.name));
        let store = self.store.as_deref().ok_or_else(read_only)?;
        let lock = store.lock().await?;
        let before = self.refresh().await?;
        Ok(Transaction {
            library: self,
            manifest: before.manifest.clone(),
            before,
            blobs: NewBlobs::default(),
            store,
            _lock: lock,
        })
    }

    /// Deletes the blobs that an interrupted commit or clean-up left behind.
    pub async fn sweep(&self) -> Result<()> {
        let transaction = self.begin().await?;
        transaction.sweep().await
    }
}

impl Transaction<'_> {
    pub fn delete(&mut self, segment: usize, document: u32) {
        let deleted = &mut self.manifest.segments[segment].deleted;
        if let Err(at) = deleted.binary_search(&document) {
            deleted.insert(at, document);
        }
    }

    /// To be called between the steps of long work.
    pub async fn breathe(&mut self) -> Result<()> {
        if self.blobs.bytes() > MAX_UNWRITTEN_BYTES {
            self.write_blobs().await?;
        }
        self.library.breathe().await;
        Ok(())
    }

    async fn write_blobs(&mut self) -> Result<()> {
        let written = self.store.write_blobs(mem::take(&mut self.blobs).into_vec()).await;
        if written.is_err() {
            // The cause may be a full disk, so the space is given back at once if it can be.
            let _ = self.sweep().await;
        }
        written
    }

    async fn sweep(&self) -> Result<()> {
        if self.before.stored.is_none() {
            return Ok(());
        }
        let garbage = without(self.store.list_blobs().await?, self.before.blob_ids());
        self.store.delete_blobs(&garbage).await
    }

    pub async fn commit(mut self) -> Result<()> {
        let mut earlier = self.before.segments.iter();
        self.manifest.segments.retain(|entry| {
            earlier.next().is_none_or(|segment| entry.deleted.len() < segment.documents() as usize)
        });
        self.manifest.generation += 1;
        let stored = self.manifest.to_bytes();
        self.write_blobs().await?;
        // Opened first, so that the manifest never names what cannot be read back.
        let after = self.before.advance(Some(stored.clone())).await?;
        if !self.store.swap_manifest(self.before.stored.as_deref(), &stored).await? {
            return Err(Error::new(
                "write-conflict",
                "Another writer changed the library at the same time. Try again.",
            ));
        }
        self.library.current.replace(after.clone());
        (self.library.on_commit)();
        // The commit stands whatever happens here; the next sweep finishes a failed clean-up.
        let garbage = garbage(&self.before, &after);
        if !garbage.is_empty() {
            let _ = self.store.delete_blobs(&garbage).await;
        }
        Ok(())
    }
}

fn without(
    ids: impl IntoIterator<Item = BlobId>,
    needed: impl Iterator<Item = BlobId>,
) -> Vec<BlobId> {
    let mut ids: FxHashSet<BlobId> = ids.into_iter().collect();
    for id in needed {
        if ids.is_empty() {
            break;
        }
        ids.remove(&id);
    }
    ids.into_iter().collect()
}

/// Looks at unchanged segments only if a blob was dropped, since equal blobs may be shared.
fn garbage(before: &Snapshot, after: &Snapshot) -> Vec<BlobId> {
    fn changed<'a>(one: &'a Snapshot, other: &'a Snapshot) -> impl Iterator<Item = BlobId> {
        let is_changed =
            |segment: &&Rc<Segment>| !other.segments.iter().any(|same| Rc::ptr_eq(same, segment));
        one.segments.iter().filter(is_changed).flat_map(|segment| segment.blob_ids())
    }
    without(changed(before, after), changed(after, before).chain(after.blob_ids()))
}
