//! A commit writes blobs, swaps the manifest, and only then deletes what is no longer named.
//! Whenever it is cut short, the store holds the state before or the state after. In a shared
//! store, one that loses the swap is [rebased](super::rebase), and [sweeps](super::sharing) delete.

use super::Library;
use crate::{
    Result,
    index::{Segment, SegmentWriter, Snapshot},
    storage::{BlobId, Layout, Lock, Manifest, NewBlobs, Output, StorageError, Store},
    text::ANALYSER_VERSION,
};
use async_trait::async_trait;
use rustc_hash::FxHashSet;
use std::{mem, rc::Rc};

pub struct Transaction<'a> {
    pub library: &'a Library,
    pub before: Rc<Snapshot>,
    /// Its first entries match `before.segments` until the commit.
    pub manifest: Manifest,
    pub blobs: NewBlobs,
    /// How many live chunks the library has with the changes so far, if only `add` makes those.
    pub chunks: u32,
    /// What the library's `needs_sweep` will be after a commit that goes well.
    needs_sweep: bool,
    /// False if `before` does not name every blob that is of value.
    pub may_sweep: bool,
    /// False if `before` is not quite what its manifest says, as in a repair.
    pub may_rebase: bool,
    /// The keys of the documents whose versions are all to be erased.
    pub purged: Vec<u64>,
    /// Whether it only moves documents to new segments, as a merge does.
    pub is_rewrite: bool,
    store: &'a dyn Store,
    _lock: Lock,
}

impl Library {
    /// Waits for the writer's lock. Dropping the transaction changes nothing.
    pub(super) async fn begin(&self) -> Result<Transaction<'_>> {
        let store = self.writable()?;
        let lock = store.lock().await?;
        let before = self.refresh().await?;
        Ok(Transaction::new(self, store, before, lock))
    }

    /// Deletes the blobs that an interrupted commit or clean-up may have left behind.
    pub(super) async fn sweep(&self) -> Result<()> {
        if let Some(shared) = self.shared_store() {
            return self.sweep_shared(shared).await;
        }
        if self.needs_sweep.get() {
            let transaction = self.begin().await?;
            // Or else it was set by a commit of our own, which has now ended well.
            if transaction.needs_sweep {
                transaction.sweep().await?;
                self.needs_sweep.set(false);
            }
        }
        Ok(())
    }
}

impl<'a> Transaction<'a> {
    pub fn new(
        library: &'a Library,
        store: &'a dyn Store,
        before: Rc<Snapshot>,
        lock: Lock,
    ) -> Self {
        Self {
            library,
            manifest: before.manifest.clone(),
            may_sweep: before.stored.is_some(),
            chunks: before.chunks(),
            before,
            blobs: NewBlobs::default(),
            needs_sweep: library.needs_sweep.get(),
            may_rebase: true,
            purged: Vec::new(),
            is_rewrite: false,
            store,
            _lock: lock,
        }
    }

    /// The one that the commit will have.
    pub fn generation(&self) -> u64 {
        self.before.manifest.generation + 1
    }

    pub fn segment_writer(&self) -> SegmentWriter {
        SegmentWriter::new(Layout::Packed, self.generation())
    }

    pub fn delete(&mut self, segment: usize, document: u32) {
        // A writer that was killed may have left another copy of the document.
        self.needs_sweep = true;
        let deleted = &mut self.manifest.segments[segment].deleted;
        if let Err(at) = deleted.binary_search(&document) {
            deleted.insert(at, document);
            self.chunks -= self.before.segments[segment].document(document).chunks;
        }
    }

    pub fn drop_segment(&mut self, segment: usize) {
        let documents = self.before.segments[segment].documents();
        self.manifest.segments[segment].deleted = (0..documents).collect();
    }

    async fn write_blobs(&mut self) -> Result<()> {
        let blobs = mem::take(&mut self.blobs).into_vec();
        if blobs.is_empty() {
            return Ok(());
        }
        self.library.needs_sweep.set(true);
        self.library.note_strays(blobs.iter().map(|(id, _)| *id));
        let written = self.store.write_blobs(blobs).await;
        if written.is_err() {
            // The cause may be a full disk, so the space is given back at once if it can be.
            let _ = self.sweep().await;
        }
        written
    }

    async fn sweep(&self) -> Result<()> {
        // Only their own blobs name those of word vectors. The first commit drops them.
        let has_word_vectors = self.before.manifest.word_vectors.is_some();
        if !self.may_sweep || has_word_vectors || self.store.shared().is_some() {
            return Ok(());
        }
        let garbage = without(self.store.list_blobs().await?, self.before.blob_ids());
        self.store.delete_blobs(&garbage).await
    }

    pub async fn commit(mut self) -> Result<()> {
        self.needs_sweep |= self.manifest.word_vectors.take().is_some();
        let mut after = self.stage(&[]).await?;
        let is_shared = self.store.shared().is_some();
        let mut losses = 0;
        while (is_shared && self.before.manifest.is_being_swept() && losses == 0)
            || !self.swap_manifest(after.stored.as_deref().unwrap_or_default()).await?
        {
            if !(is_shared && self.may_rebase) {
                return Err(StorageError::WriteConflict.into());
            }
            losses += 1;
            after = self.catch_up(&after, losses).await?;
        }
        self.library.current.replace(after.clone());
        // The commit stands whatever happens here; the next sweep finishes a failed clean-up.
        let garbage = garbage(&self.before, &after);
        if !garbage.is_empty() {
            after.blobs.forget(&garbage);
        }
        self.library.note_strays(garbage.iter().copied());
        (self.library.on_commit)();
        let is_clean =
            garbage.is_empty() || is_shared || self.store.delete_blobs(&garbage).await.is_ok();
        self.library.needs_sweep.set(self.needs_sweep || !is_clean);
        Ok(())
    }

    /// Writes the blobs, and opens the new state, so that the manifest never names what cannot be
    /// read back. The `opened` segments need not be read again.
    async fn stage(&mut self, opened: &[Rc<Segment>]) -> Result<Rc<Snapshot>> {
        let (mut next, mut earlier) = (self.manifest.clone(), self.before.segments.iter());
        next.segments.retain(|entry| {
            earlier.next().is_none_or(|segment| entry.deleted.len() < segment.documents() as usize)
        });
        (next.generation, next.analyser) = (self.generation(), ANALYSER_VERSION);
        next.sweeps = next.sweeps.next_multiple_of(2);
        self.write_blobs().await?;
        let (segments, blobs) =
            ([&self.before.segments, opened].concat(), self.before.blobs.clone());
        let known = Snapshot { manifest: Manifest::default(), stored: None, segments, blobs };
        known.advance(Some(next.to_bytes())).await
    }

    /// Stages the changes anew, on what other writers have committed since `staged` was made.
    async fn catch_up(&mut self, staged: &Snapshot, losses: u32) -> Result<Rc<Snapshot>> {
        self.library.back_off(losses).await;
        let latest = self.library.between_sweeps().await?;
        let was_swept = latest.manifest.sweeps != self.before.manifest.sweeps
            || latest.manifest.is_being_swept();
        self.rebase(staged, latest).await?;
        let after = self.stage(&staged.segments).await?;
        if was_swept
            && !after.blobs.has_all(&without(after.blob_ids(), self.before.blob_ids())).await?
        {
            return Err(StorageError::WriteConflict.into());
        }
        Ok(after)
    }

    async fn swap_manifest(&self, next: &[u8]) -> Result<bool> {
        self.library.needs_sweep.set(true);
        match self.store.swap_manifest(self.before.stored.as_deref(), next).await {
            Ok(is_swapped) => Ok(is_swapped),
            Err(error) => {
                // A swap may fail after it has happened, when it cannot be made durable.
                if self.store.read_manifest().await.as_ref() == Ok(&self.before.stored) {
                    let _ = self.sweep().await;
                }
                Err(error)
            }
        }
    }
}

#[async_trait(?Send)]
impl Output for Transaction<'_> {
    fn blobs(&mut self) -> &mut NewBlobs {
        &mut self.blobs
    }

    async fn pause(&mut self) -> Result<()> {
        if self.blobs.is_full() {
            self.write_blobs().await?;
        }
        self.library.yield_if_due().await;
        Ok(())
    }
}

pub fn without(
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
    let dropped = changed(before, after).chain(before.manifest.loose_blobs());
    without(dropped, changed(after, before).chain(after.blob_ids()))
}
