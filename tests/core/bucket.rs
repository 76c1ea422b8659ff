//! A shared store, as each of several machines sees it. Time passes only when all of them wait.

use async_trait::async_trait;
use citelet::{
    Result,
    host::Clock,
    storage::{
        BlobId, BlobRange, BlobSource, Lock, PROMPT_SECONDS, SharedStore, Store,
        memory::MemoryStore,
    },
};
use std::{
    cell::Cell,
    future::poll_fn,
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

#[derive(Default)]
pub struct Time {
    now: Cell<f64>,
    next: Cell<f64>,
}

impl Time {
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        for _ in 0..1_000_000 {
            self.next.set(f64::INFINITY);
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return result;
            } else if self.next.get().is_finite() {
                self.now.set(self.next.get());
            }
        }
        panic!("waited in vain for the work to end");
    }
}

#[async_trait(?Send)]
impl Clock for Time {
    fn now(&self) -> f64 {
        self.now.get()
    }

    async fn sleep(&self, milliseconds: f64) {
        let end = self.now() + milliseconds;
        poll_fn(|context| {
            if self.now() >= end {
                return Poll::Ready(());
            }
            self.next.set(self.next.get().min(end));
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }
}

pub struct Bucket {
    objects: Rc<MemoryStore>,
    time: Rc<Time>,
    /// The milliseconds that a request of this name takes to arrive.
    delay: Box<dyn Fn(&str) -> f64>,
    own_lock: MemoryStore,
    last_swap: Cell<f64>,
    pub lost_swaps: Cell<usize>,
    pub writes: Cell<usize>,
}

impl Bucket {
    pub fn new(
        objects: &Rc<MemoryStore>,
        time: &Rc<Time>,
        delay: impl Fn(&str) -> f64 + 'static,
    ) -> Rc<Self> {
        let (own_lock, last_swap, lost_swaps, writes) = Default::default();
        let (objects, time, delay) = (objects.clone(), time.clone(), Box::new(delay));
        Rc::new(Self { objects, time, delay, own_lock, last_swap, lost_swaps, writes })
    }

    async fn reach(&self, request: &str) -> &MemoryStore {
        self.time.sleep((self.delay)(request)).await;
        &self.objects
    }
}

#[async_trait(?Send)]
impl BlobSource for Bucket {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        self.reach("read").await.read_manifest().await
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        self.reach("read").await.read_blob(id).await
    }

    async fn read_ranges(&self, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        self.reach("read").await.read_ranges(ranges).await
    }

    fn is_remote(&self) -> bool {
        true
    }
}

#[async_trait(?Send)]
impl Store for Bucket {
    async fn lock(&self) -> Result<Lock> {
        self.own_lock.lock().await
    }

    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()> {
        self.writes.set(self.writes.get() + 1);
        self.reach("write").await.write_blobs(blobs).await
    }

    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool> {
        let is_swapped = self.reach("swap").await.swap_manifest(expected, next).await?;
        self.last_swap.set(self.time.now());
        self.lost_swaps.set(self.lost_swaps.get() + usize::from(!is_swapped));
        Ok(is_swapped)
    }

    async fn list_blobs(&self) -> Result<Vec<BlobId>> {
        self.reach("list").await.list_blobs().await
    }

    async fn delete_blobs(&self, _: &[BlobId]) -> Result<()> {
        panic!("a writer deleted outside a sweep");
    }

    fn shared(&self) -> Option<&dyn SharedStore> {
        Some(self)
    }
}

#[async_trait(?Send)]
impl SharedStore for Bucket {
    /// The worst case: every writer is slower than it should be.
    async fn old_blobs(&self) -> Result<Vec<BlobId>> {
        self.list_blobs().await
    }

    async fn delete_promptly(&self, ids: &[BlobId]) -> Result<()> {
        let objects = self.reach("delete").await;
        match self.time.now() - self.last_swap.get() <= f64::from(PROMPT_SECONDS * 1000) {
            true => objects.delete_blobs(ids).await,
            false => Err(citelet::Error::new("storage-failed", "The request has expired.")),
        }
    }
}
