//! Embeds the chunks that have no vector yet. What is pending follows from the manifest, so the
//! work resumes after any interruption.

use super::{Library, embed_queue::Queue};
use crate::{
    Result,
    host::{Embedder, Model, Purpose},
    index::{Segment, Snapshot},
    retrieval::vector::embed,
    storage::Manifest,
};
use futures::{StreamExt, stream::FuturesUnordered};
use std::cell::RefCell;

/// A second batch keeps the workers busy while the first one's vectors are taken in.
const BATCHES_IN_FLIGHT: usize = 2;
/// The most work that a killed tab loses, and how often progress shows.
const SAVE_MILLISECONDS: f64 = 1000.0;
/// A commit takes several trips there, and competes with every other writer's.
const SHARED_SAVE_MILLISECONDS: f64 = 5000.0;

impl Library {
    /// Makes `model` the library's. If another has vectors, they serve until the new set is whole.
    pub async fn use_model(&self, model: Model) -> Result<()> {
        if self.snapshot().manifest.target_model() == Some(&model) {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        let manifest = &mut transaction.manifest;
        let mut batches = manifest.segments.iter().flat_map(|segment| &segment.vectors);
        if manifest
            .model
            .as_ref()
            .is_some_and(|old| old.id != model.id && batches.any(|batch| batch.model == old.id))
        {
            manifest.next_model = Some(model);
        } else {
            (manifest.model, manifest.next_model) = (Some(model), None);
        }
        drop_unused_vectors(manifest);
        transaction.commit().await
    }

    /// Has these documents embedded next, as far as they wait for it.
    pub(super) fn prefer<'a>(&self, documents: impl IntoIterator<Item = (&'a Segment, u32)>) {
        let snapshot = self.snapshot();
        let Some(model) = snapshot.manifest.target_model() else { return };
        let waiting = documents.into_iter().filter(|(own, _)| !own.is_all_embedded(&model.id));
        self.favourites.borrow_mut().prefer(waiting.map(|(own, number)| own.document(number).key));
    }

    /// The same for documents that are named, and may be gone.
    pub(super) fn prefer_sources<'a>(&self, sources: impl IntoIterator<Item = &'a str>) {
        let snapshot = self.snapshot();
        let Some(model) = snapshot.manifest.target_model() else { return };
        // The first look-up by name sorts every document's key.
        if snapshot.segments.iter().all(|segment| segment.is_all_embedded(&model.id)) {
            return;
        }
        let found = sources.into_iter().filter_map(|source| snapshot.find(source));
        self.prefer(found.map(|(segment, number)| (&*snapshot.segments[segment], number)));
    }

    /// Returns when nothing is pending, or soon after `should_stop` turns true.
    pub async fn embed_pending(
        &self,
        embedder: &dyn Embedder,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<()> {
        let Some(model) = self.snapshot().manifest.target_model().cloned() else { return Ok(()) };
        let mut embedded = Vec::new();
        let outcome = self.embed_all(embedder, &model, should_stop, &mut embedded).await;
        // What was embedded before a failure is kept.
        if !embedded.is_empty() {
            self.save_vectors(&model, &embedded).await?;
        }
        outcome?;
        if !should_stop() {
            self.favourites.borrow_mut().clear();
        }
        self.promote(&model).await
    }

    async fn embed_all(
        &self,
        embedder: &dyn Embedder,
        model: &Model,
        should_stop: &dyn Fn() -> bool,
        unsaved: &mut Vec<(u64, Vec<u8>)>,
    ) -> Result<()> {
        let queue = RefCell::new(Queue::default());
        let take = async |snapshot: &Snapshot| {
            let mut own = queue.take();
            let batch = async {
                own.update(snapshot, model, &self.favourites, &self.sharing).await?;
                own.take(snapshot, model).await
            };
            let batch = batch.await.inspect_err(|_| own.reset());
            queue.replace(own);
            batch
        };
        let mut running = FuturesUnordered::new();
        let mut last_save = self.clock.now();
        let interval = self.shared_store().map_or(SAVE_MILLISECONDS, |_| SHARED_SAVE_MILLISECONDS);
        loop {
            let early = self.early.take(model);
            queue.borrow_mut().claimed.extend(early.iter().map(|(key, _)| key));
            unsaved.extend(early);
            while running.len() < BATCHES_IN_FLIGHT
                && !should_stop()
                && self.snapshot().manifest.target_model() == Some(model)
            {
                let (keys, texts) = self.read(&take).await?;
                if keys.is_empty() {
                    break;
                }
                running.push(async move {
                    embed(embedder, model, Purpose::Passage, &texts)
                        .await
                        .map(|vectors| keys.into_iter().zip(vectors))
                });
            }
            let Some(batch) = running.next().await else { return Ok(()) };
            unsaved.extend(batch?);
            if self.clock.now() - last_save >= interval {
                let saving = std::mem::take(unsaved);
                self.save_vectors(model, &saving).await?;
                for (key, _) in &saving {
                    queue.borrow_mut().claimed.remove(key);
                }
                last_save = self.clock.now();
            }
        }
    }

    /// Lets the next model take over if its vectors are whole.
    async fn promote(&self, model: &Model) -> Result<()> {
        if self.snapshot().manifest.next_model.as_ref() != Some(model) {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        if transaction.manifest.next_model.as_ref() != Some(model)
            || super::read::pending(&transaction.before).await? > 0
        {
            return Ok(());
        }
        transaction.manifest.model = transaction.manifest.next_model.take();
        drop_unused_vectors(&mut transaction.manifest);
        transaction.commit().await
    }
}

pub(super) fn drop_unused_vectors(manifest: &mut Manifest) {
    let is_used =
        |id: &str| manifest.model.iter().chain(&manifest.next_model).any(|model| model.id == id);
    manifest
        .segments
        .iter_mut()
        .for_each(|segment| segment.vectors.retain(|batch| is_used(&batch.model)));
}
