//! The workflows of a library: adding, removing, merging, embedding, reading, copying and
//! repairing.

mod add;
mod browse;
mod copy;
mod counts;
mod curate;
mod edit;
mod embed;
mod embed_queue;
mod error;
mod expand;
mod glance;
mod inspect;
mod likeness;
mod locate;
mod merge;
mod narrowed;
mod navigate;
mod neighbours;
mod new_document;
mod notes;
mod overview;
pub mod publish;
mod read;
mod rebase;
mod rebuild;
pub mod repair;
mod reread;
mod rewrite;
mod sample;
mod searcher;
mod sharing;
mod transaction;
pub mod transfer;
mod update;
mod upkeep;
mod vectors;
mod warm;
mod word_vectors;

pub use crate::index::Markup;
pub use crate::retrieval::Facet;
pub use crate::storage::{Curation, PinnedResult};
pub use add::AddOutcome;
pub use browse::{DocumentPage, PageRequest};
pub use counts::Counts;
pub use glance::Summary;
pub use likeness::{NearDuplicates, SimilarDocument};
pub use locate::Location;
pub use merge::Backlog;
pub use navigate::{Heading, Occurrences, Outline, PageStart};
pub use new_document::NewDocument;
pub use notes::{NewNote, Note, NoteChange, NoteKind, Pin, Standing};
pub use overview::{Overview, Topic};
pub use read::{DocumentText, PlacedBlock, Status};
pub use searcher::Searcher;
pub use update::DocumentChange;
pub use upkeep::Upkeep;
pub use word_vectors::{WordVectorFiles, general_words};

use crate::{
    Result,
    host::Clock,
    index::Snapshot,
    retrieval::EarlyVectors,
    storage::{BlobSource, StorageError, Store, retry_on_missing_blob},
};
use embed_queue::Favourites;
use sharing::Sharing;
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// Caps the memory that building a segment takes. Only a single huge document exceeds it.
pub const MAX_SEGMENT_CHUNKS: u32 = 16_384;
/// Caps the work of a merge and of a purge. A query reads a little of every segment.
pub const MAX_MERGED_CHUNKS: u32 = 262_144;
/// The largest library that has been measured. A larger one opens, but takes no more.
pub const MAX_CHUNKS: u32 = 1_500_000;
/// Long work lets searches in this often.
const YIELD_MILLISECONDS: f64 = 40.0;

/// Documents and their indexes, in one store. Each change is one commit.
///
/// ```
/// # mod hosts { include!("../../tests/core/doctest.rs"); } use hosts::*; block_on(async {
/// let (store, clock) = (Rc::new(MemoryStore::default()), Rc::new(StoppedClock));
/// let library = Library::open("contracts", store, clock, Box::new(|| ())).await?;
/// let lease = NewDocument { source: "lease".into(), ..Default::default() };
/// library.add(vec![lease.with_text("Lease", "Give sixty days' notice.")]).await?;
/// assert_eq!(library.list(&Filter::default()).await?[0].title, "Lease");
/// # citelet::Result::<()>::Ok(()) }).unwrap();
/// ```
pub struct Library {
    pub name: String,
    /// `None` if the library is read-only.
    store: Option<Rc<dyn Store>>,
    clock: Rc<dyn Clock>,
    current: RefCell<Rc<Snapshot>>,
    on_commit: Box<dyn Fn()>,
    last_yield: Cell<f64>,
    /// Whether the store may hold blobs that the manifest does not name.
    needs_sweep: Cell<bool>,
    early: EarlyVectors,
    favourites: RefCell<Favourites>,
    sharing: Sharing,
}

impl Library {
    /// Creates the library if the store is empty. `on_commit` is called after each change.
    pub async fn open(
        name: &str,
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
        on_commit: Box<dyn Fn()>,
    ) -> Result<Self> {
        let snapshot = Snapshot::open(store.clone()).await?;
        let library = Self { on_commit, ..Self::new(name, Some(store.clone()), snapshot, clock) };
        if !library.snapshot().exists() {
            let transaction = library.begin().await?;
            if !transaction.before.exists() {
                // A new manifest would make these blobs garbage, and clean-up would delete them.
                // In a shared store, another writer may have made the library just now.
                if transaction.before.stored.is_none()
                    && !store.list_blobs().await?.is_empty()
                    && store.read_manifest().await?.is_none()
                {
                    return Err(StorageError::ManifestMissing.into());
                }
                transaction.commit().await?;
            }
        }
        Ok(library)
    }

    pub async fn open_read_only(
        name: &str,
        source: Rc<dyn BlobSource>,
        clock: Rc<dyn Clock>,
    ) -> Result<Self> {
        let snapshot = Snapshot::open(source).await?;
        if !snapshot.exists() {
            return Err(StorageError::NotFound { name }.into());
        }
        Ok(Self::new(name, None, snapshot, clock))
    }

    fn new(
        name: &str,
        store: Option<Rc<dyn Store>>,
        snapshot: Rc<Snapshot>,
        clock: Rc<dyn Clock>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            store,
            clock,
            current: RefCell::new(snapshot),
            on_commit: Box::new(|| ()),
            last_yield: Cell::new(0.0),
            needs_sweep: Cell::new(true),
            early: EarlyVectors::default(),
            favourites: RefCell::default(),
            sharing: Sharing::default(),
        }
    }

    pub fn snapshot(&self) -> Rc<Snapshot> {
        self.current.borrow().clone()
    }

    /// Bounds all that is cached, in bytes. Only the segments' headers, and what a call is using at
    /// the moment, come on top.
    pub fn set_memory_budget(&self, bytes: usize) {
        self.snapshot().blobs.set_budget(bytes);
    }

    /// Takes in what other tabs and processes have committed.
    pub async fn refresh(&self) -> Result<Rc<Snapshot>> {
        loop {
            let seen = self.snapshot();
            let latest = seen.latest().await?;
            // To go on from nothing would hide the loss, and make garbage of what is left.
            if seen.exists() && !latest.exists() {
                return Err(StorageError::ManifestMissing.into());
            }
            // Otherwise a commit of our own came in between, and `latest` may be the older state.
            if Rc::ptr_eq(&seen, &self.snapshot()) {
                self.current.replace(latest.clone());
                return Ok(latest);
            }
        }
    }

    pub async fn has_moved_past(&self, snapshot: &Snapshot) -> Result<bool> {
        Ok(self.refresh().await?.stored != snapshot.stored)
    }

    fn writable(&self) -> Result<&dyn Store> {
        Ok(self.store.as_deref().ok_or(StorageError::ReadOnly { name: &self.name })?)
    }

    async fn read<T>(&self, reader: impl AsyncFn(&Snapshot) -> Result<T>) -> Result<T> {
        let read = async |snapshot: &Rc<Snapshot>| reader(snapshot).await;
        retry_on_missing_blob(self.snapshot(), read, async || self.refresh().await).await
    }

    async fn yield_if_due(&self) {
        if self.clock.now() - self.last_yield.get() > YIELD_MILLISECONDS {
            self.clock.sleep(0.0).await;
            self.last_yield.set(self.clock.now());
        }
    }
}
