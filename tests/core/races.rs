//! Writers and readers of one store, interleaved at every access in a seeded order.

use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Result,
    retrieve::{Corpus, SearchOptions},
    storage::{BlobId, BlobSource, Lock, Store, memory::MemoryStore},
    trace::Trace,
};
use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    rc::Rc,
    task::Poll,
};

struct Slow {
    inner: Rc<MemoryStore>,
    random: RefCell<fastrand::Rng>,
    /// Reads of a blob that a writer had deleted.
    misses: Cell<usize>,
}

impl Slow {
    async fn dawdle(&self) {
        // Mostly brief, but now and then long enough for a whole commit to pass.
        let is_long = self.random.borrow_mut().u8(..8) == 0;
        let mut turns = self.random.borrow_mut().u8(..if is_long { 250 } else { 6 });
        poll_fn(|context| {
            context.waker().wake_by_ref();
            turns = turns.wrapping_sub(1);
            if turns == u8::MAX { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

#[async_trait(?Send)]
impl BlobSource for Slow {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        let manifest = self.inner.read_manifest().await;
        self.dawdle().await;
        manifest
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        self.dawdle().await;
        let blob = self.inner.read_blob(id).await?;
        self.misses.set(self.misses.get() + usize::from(blob.is_none()));
        Ok(blob)
    }
}

#[async_trait(?Send)]
impl Store for Slow {
    async fn lock(&self) -> Result<Lock> {
        self.dawdle().await;
        self.inner.lock().await
    }

    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()> {
        self.dawdle().await;
        self.inner.write_blobs(blobs).await
    }

    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool> {
        self.dawdle().await;
        self.inner.swap_manifest(expected, next).await
    }

    async fn list_blobs(&self) -> Result<Vec<BlobId>> {
        self.dawdle().await;
        self.inner.list_blobs().await
    }

    async fn delete_blobs(&self, ids: &[BlobId]) -> Result<()> {
        self.dawdle().await;
        self.inner.delete_blobs(ids).await
    }
}

const ROUNDS: usize = 10;

#[test]
fn a_search_during_adds_purges_and_merges_sees_one_state_and_no_writer_loses_a_document() {
    let mut misses = 0;
    for seed in 0..6 {
        let inner = Rc::<MemoryStore>::default();
        let random = RefCell::new(fastrand::Rng::with_seed(seed));
        let store = Rc::new(Slow { inner: inner.clone(), random, misses: Cell::new(0) });
        let [one, other, reader] = [(); 3].map(|()| Fixture::try_open(store.clone()).unwrap());
        wait(other.library.use_model(model("words"))).unwrap();
        let writers = Cell::new(2);

        // After each of these commits there are as many pages as the ledger says.
        let keep_ledger = async {
            for round in 1..=ROUNDS {
                let page = record(&format!("page{round}"), "Entry of a page.");
                one.library
                    .add(vec![record("ledger", &format!("Entry {round}")), page])
                    .await
                    .unwrap();
                one.library.tidy().await.unwrap();
            }
            writers.set(writers.get() - 1);
        };
        let add_notes = async {
            for round in 0..ROUNDS {
                other.library.add(vec![record(&format!("note{round}"), "A note.")]).await.unwrap();
                other.library.embed_pending(&*other.embedder, &|| false).await.unwrap();
                other.library.tidy().await.unwrap();
            }
            writers.set(writers.get() - 1);
        };
        let options = SearchOptions { limit: 50, ..keyword() };
        let keep_searching = async |fixture: &Fixture| {
            for searches in (0..).take_while(|_| writers.get() > 0) {
                assert!(searches < 100_000, "seed {seed}: waited in vain for the writers to end");
                fixture.library.refresh().await.unwrap();
                let found =
                    fixture.searcher().search("entry", &options, &mut Trace::default()).await;
                let (ledgers, pages): (Vec<_>, Vec<_>) =
                    found.unwrap().hits.into_iter().partition(|hit| hit.source == "ledger");
                let said: Vec<_> = ledgers.into_iter().map(|hit| hit.text).collect();
                let counted = (!pages.is_empty()).then(|| format!("Entry {}", pages.len()));
                assert_eq!(said, Vec::from_iter(counted), "seed {seed}");
            }
        };
        wait(async {
            futures::join!(keep_ledger, add_notes, keep_searching(&reader), keep_searching(&one))
        });

        let status = wait(Fixture::open(&inner).library.status()).unwrap();
        assert_eq!(status.documents as usize, 2 * ROUNDS + 1, "seed {seed}");
        assert!(is_tidy(&inner) && try_repair(inner).unwrap().damaged.is_empty(), "seed {seed}");
        misses += store.misses.get();
    }
    assert!(misses > 0, "no reader was ever overtaken");
}
