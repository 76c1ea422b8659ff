//! Schedules a library's background work. What there is to do follows from the manifest, so any
//! run can take over from one that was cut short.

use super::Library;
use crate::{
    Result,
    host::{Embedder, GraphBuilder},
    index::Snapshot,
};
use futures::{future::join, lock::Mutex};
use std::{cell::Cell, rc::Rc};

/// A system that is short of memory may end any of the host's workers, and the next may live.
const ATTEMPTS: usize = 3;

/// Purges, merges, embeds, and builds graphs. The host calls [`Self::run`] after every change.
///
/// ```
/// # mod hosts { include!("../../tests/core/doctest.rs"); } use hosts::*; block_on(async {
/// # let library = with_lease().await?;
/// library.use_model(Model { id: "lengths".into(), english_only: false }).await?;
/// Upkeep::new(library.clone(), Some(Rc::new(MyEmbedder)), Rc::new(InThisThread)).run().await?;
/// assert_eq!(library.status().await?.pending, 0);
/// # citelet::Result::<()>::Ok(()) }).unwrap();
/// ```
pub struct Upkeep {
    library: Rc<Library>,
    embedder: Option<Rc<dyn Embedder>>,
    graphs: Rc<dyn GraphBuilder>,
    is_paused: Cell<bool>,
    /// Apart, so that a purge never waits for hours of embedding.
    tidying: Lane,
    embedding: Lane,
    building: Lane,
}

/// Runs one job at a time, and once more for any number of requests made meanwhile.
#[derive(Default)]
struct Lane {
    turn: Mutex<()>,
    is_awaited: Cell<bool>,
}

/// Also when a run is dropped while it waits.
struct Waiting<'a>(&'a Cell<bool>);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

impl Upkeep {
    /// With no embedder, nothing is embedded.
    pub fn new(
        library: Rc<Library>,
        embedder: Option<Rc<dyn Embedder>>,
        graphs: Rc<dyn GraphBuilder>,
    ) -> Self {
        let [tidying, embedding, building] = Default::default();
        Self {
            library,
            embedder,
            graphs,
            is_paused: Cell::new(false),
            tidying,
            embedding,
            building,
        }
    }

    /// Holds back embedding and graphs, but not purges. A failure pauses too. A search still
    /// embeds its best hits, unless its `embed_budget` is 0.
    pub fn set_paused(&self, is_paused: bool) {
        self.is_paused.set(is_paused);
    }

    /// Runs may overlap, and then share the work. When all have returned, none is left.
    pub async fn run(&self) -> Result<()> {
        let tidy = || self.in_lane(&self.tidying, async || self.tidy().await);
        let (tidied, embedded) =
            join(tidy(), self.in_lane(&self.embedding, async || self.embed().await)).await;
        tidied.and(embedded)?;
        // Embedding leaves small batches to compact.
        tidy().await?;
        self.in_lane(&self.building, async || self.build_graphs().await).await
    }

    async fn tidy(&self) -> Result<()> {
        let is_embedding = self.embedding.turn.try_lock().is_none();
        match is_embedding && self.library.may_put_off_sweep() {
            true => self.library.reorganise().await,
            false => self.library.tidy().await,
        }
    }

    async fn embed(&self) -> Result<()> {
        let Some(embedder) = self.embedder.as_ref().filter(|_| !self.is_paused.get()) else {
            return Ok(());
        };
        let is_changing_model = self.library.snapshot().manifest.next_model.is_some();
        let has_sparse_model = self.library.sparse_model().is_some();
        let pending = async |snapshot: &Snapshot| self.library.pending_in_share(snapshot).await;
        if !is_changing_model && !has_sparse_model && self.library.read(pending).await? == 0 {
            return Ok(());
        }
        let _claim = self.library.writable()?.claim("embed").await?;
        self.library.embed_pending(&**embedder, &|| self.is_paused.get()).await?;
        self.library.expand_pending(&**embedder, &|| self.is_paused.get()).await
    }

    /// Last of all, since a merge would throw a graph away.
    async fn build_graphs(&self) -> Result<()> {
        let is_free = |lane: &Lane| lane.turn.try_lock().is_some();
        let is_quiet =
            || !self.is_paused.get() && is_free(&self.tidying) && is_free(&self.embedding);
        let _claim = self.library.writable()?.claim("graph").await?;
        while is_quiet() && self.library.build_graph(&*self.graphs).await? {}
        Ok(())
    }

    async fn in_lane(&self, lane: &Lane, job: impl AsyncFn() -> Result<()>) -> Result<()> {
        if lane.is_awaited.replace(true) {
            return Ok(());
        }
        let waiting = Waiting(&lane.is_awaited);
        let _turn = lane.turn.lock().await;
        drop(waiting);
        let mut attempts = 1;
        while let Err(error) = self.library.retrying(&job).await {
            match &*error.code {
                "worker-crashed" if attempts < ATTEMPTS => attempts += 1,
                "cancelled" | "closed" => break,
                _ => {
                    self.set_paused(true);
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}
