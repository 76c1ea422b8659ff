//! How writers get along in a [`SharedStore`], which has no lock.
//!
//! Nothing is deleted but in a sweep, which is announced in the manifest. No commit is made during
//! one, and a commit that one has overtaken first checks that its blobs are still there. So no
//! manifest ever names a deleted blob, however slow a writer or a sweeper is.

use super::{Library, transaction::without};
use crate::{
    Error, Result,
    index::{Mask, Segment, Snapshot, document_key},
    storage::{
        BLOB_MISSING, BlobId, Manifest, PROMPT_SECONDS, SharedStore, WRITE_CONFLICT, encode,
    },
};
use futures::future::LocalBoxFuture;
use rustc_hash::FxHashSet;
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// A sweep that has not ended by then can delete no more, and its sweeper is taken for dead.
const ABANDONED_MILLISECONDS: f64 = 2000.0 * PROMPT_SECONDS as f64;
/// A judgement: few enough to be deleted well within that time, on a slow network too.
const BLOBS_A_SWEEP: usize = 256;
const POLL_MILLISECONDS: f64 = 100.0;
const MOST_BACKOFF_MILLISECONDS: f64 = 2000.0;
/// A sweep holds every writer up, so one that is still embedding makes them seldom.
const MILLISECONDS_BETWEEN_SWEEPS: f64 = 60_000.0;

#[derive(Default)]
pub struct Sharing {
    /// What this writer has written or dropped since its last sweep.
    strays: RefCell<FxHashSet<BlobId>>,
    /// `None` until the sweep that also takes what dead writers have left.
    last_sweep: Cell<Option<f64>>,
    /// The keys of the documents that this writer embeds; `None` if all.
    share: RefCell<Option<FxHashSet<u64>>>,
}

impl Sharing {
    pub fn is_in_share(&self, key: u64) -> bool {
        self.share.borrow().as_ref().is_none_or(|keys| keys.contains(&key))
    }

    pub fn count_in_share(&self, segment: &Segment, chunks: &Mask) -> u32 {
        if self.share_size().is_none() || chunks.count() == 0 {
            return chunks.count();
        }
        let own = segment.live_documents().filter(|&it| self.is_in_share(segment.document(it).key));
        own.map(|number| chunks.count_in(segment.chunks_of(number))).sum()
    }

    pub fn share_size(&self) -> Option<usize> {
        self.share.borrow().as_ref().map(FxHashSet::len)
    }

    pub fn note_added(&self, source: &str) {
        self.share.borrow_mut().iter_mut().for_each(|keys| keys.extend([document_key(source)]));
    }
}

impl Library {
    /// From now on it embeds only the documents that it adds or is given here, and leaves the
    /// others to other writers.
    pub fn take_share(&self, sources: &[String]) {
        let keys = sources.iter().map(|source| document_key(source));
        self.sharing.share.borrow_mut().get_or_insert_default().extend(keys);
    }

    /// Runs `change` again whenever it fails because another machine's commit came in between.
    pub async fn retrying<T>(&self, change: impl AsyncFn() -> Result<T>) -> Result<T> {
        loop {
            let seen = self.snapshot();
            match change().await {
                Err(error) if self.was_overtaken(&error, &seen).await? => {}
                outcome => return outcome,
            }
        }
    }

    /// Boxed, or each kind of change would have its own copy.
    fn was_overtaken<'a>(
        &'a self,
        error: &Error,
        seen: &'a Snapshot,
    ) -> LocalBoxFuture<'a, Result<bool>> {
        let may_be =
            [WRITE_CONFLICT, BLOB_MISSING].contains(&&*error.code) && self.shared_store().is_some();
        Box::pin(async move { Ok(may_be && self.has_moved_past(seen).await?) })
    }

    pub(super) fn shared_store(&self) -> Option<&dyn SharedStore> {
        self.store.as_deref()?.shared()
    }

    pub(super) fn note_strays(&self, ids: impl Iterator<Item = BlobId>) {
        if self.shared_store().is_some() {
            self.sharing.strays.borrow_mut().extend(ids);
        }
    }

    /// Whether a sweep can wait until this writer has ended its embedding.
    pub(super) fn may_put_off_sweep(&self) -> bool {
        let is_recent = |last| self.clock.now() - last < MILLISECONDS_BETWEEN_SWEEPS;
        self.sharing.last_sweep.get().is_some_and(is_recent)
    }

    /// Waits a random time that grows with the losses, so that writers fall out of step.
    pub(super) async fn back_off(&self, losses: u32) {
        let share = f64::from(BlobId::of(&encode(&self.clock.now())).0[0]) / 255.0;
        let most = (25.0 * f64::from(losses - 1).exp2()).min(MOST_BACKOFF_MILLISECONDS);
        self.clock.sleep(share * most).await;
    }

    /// The latest state, once no sweep can delete any more.
    pub(super) async fn between_sweeps(&self) -> Result<Rc<Snapshot>> {
        let mut first_seen = None;
        loop {
            let asked = self.clock.now();
            let latest = self.refresh().await?;
            let sweeps = latest.manifest.sweeps;
            first_seen.take_if(|(earlier, _)| *earlier != sweeps);
            let (_, since) = *first_seen.get_or_insert((sweeps, self.clock.now()));
            if !latest.manifest.is_being_swept() || asked - since > ABANDONED_MILLISECONDS {
                return Ok(latest);
            }
            self.clock.sleep(POLL_MILLISECONDS).await;
        }
    }

    pub(super) async fn sweep_shared(&self, store: &dyn SharedStore) -> Result<()> {
        let Sharing { strays, last_sweep, .. } = &self.sharing;
        // It keeps this writer's own transactions out, whose blobs are among the strays.
        let _lock = self.writable()?.lock().await?;
        if last_sweep.get().is_none() {
            self.note_strays(store.old_blobs().await?.into_iter());
        }
        let (mut state, mut losses) = (self.snapshot(), 0);
        loop {
            let garbage = without(strays.borrow().iter().copied(), state.blob_ids());
            strays.replace(garbage.iter().copied().collect());
            if garbage.is_empty() || state.manifest.word_vectors.is_some() {
                last_sweep.set(Some(self.clock.now()));
                return Ok(());
            }
            // An abandoned sweep is ended first, by the same step as a finished one.
            let begun = match state.manifest.is_being_swept() {
                true => {
                    let latest = self.between_sweeps().await?;
                    if latest.manifest.is_being_swept() {
                        self.count_sweep(&latest).await?;
                    }
                    None
                }
                false => self.count_sweep(&state).await?,
            };
            if let Some(begun) = begun {
                let some = &garbage[..garbage.len().min(BLOBS_A_SWEEP)];
                store.delete_promptly(some).await?;
                some.iter().for_each(|id| _ = strays.borrow_mut().remove(id));
                self.count_sweep(&begun).await?;
            } else {
                losses += 1;
                self.back_off(losses).await;
            }
            state = self.refresh().await?;
        }
    }

    /// Begins or ends a sweep, unless the library has moved past `state`.
    async fn count_sweep(&self, state: &Snapshot) -> Result<Option<Rc<Snapshot>>> {
        let Manifest { generation, sweeps, .. } = state.manifest;
        let next =
            Manifest { generation: generation + 1, sweeps: sweeps + 1, ..state.manifest.clone() };
        let stored = next.to_bytes();
        if !self.writable()?.swap_manifest(state.stored.as_deref(), &stored).await? {
            return Ok(None);
        }
        state.advance(Some(stored)).await.map(Some)
    }
}
