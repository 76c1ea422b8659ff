//! Embeds the chunks that have no vector yet. What is pending follows from the manifest, so the
//! work resumes after any interruption.

use super::Library;
use crate::{
    Result,
    host::{Embedder, Model, Purpose},
    index::Snapshot,
    retrieval::vector::embed,
    storage::{BlobId, Manifest, cached_across},
};
use futures::{StreamExt, stream::FuturesUnordered};
use rustc_hash::FxHashSet;
use std::{cell::RefCell, ops::Range};

/// Enough to keep every worker busy, and little to lose when it is cancelled.
const BATCH: usize = 32;
/// A second batch keeps the workers busy while the first one's vectors are taken in.
const BATCHES_IN_FLIGHT: usize = 2;
/// The most work that a killed tab loses, and how often progress shows.
const SAVE_MILLISECONDS: f64 = 1000.0;

#[derive(Default)]
struct Queue {
    /// The segments, with their counts of deletions, that the queue was made for.
    made_for: Vec<(BlobId, usize)>,
    /// Documents with chunks to embed: the segment's number, and the chunks. Next at the end.
    waiting: Vec<(usize, Range<u32>)>,
    /// The keys of texts that have been sent off but not saved.
    claimed: FxHashSet<u64>,
}

impl Queue {
    async fn update(&mut self, snapshot: &Snapshot, model: &Model) -> Result<()> {
        let layout: Vec<_> = snapshot
            .segments
            .iter()
            .map(|segment| (segment.entry.header, segment.entry.deleted.len()))
            .collect();
        if layout == self.made_for {
            return Ok(());
        }
        let mut waiting = Vec::new();
        for (number, segment) in snapshot.segments.iter().enumerate() {
            let pending = segment.pending(&model.id).await?;
            let documents = if pending.count() > 0 { segment.documents() } else { 0 };
            let chunks = (0..documents).map(|document| segment.chunks_of(document));
            waiting.extend(
                chunks.filter(|own| pending.count_in(own.clone()) > 0).map(|own| (number, own)),
            );
        }
        // Small documents first: most of a library is then searchable soonest. Those of like size
        // stay in order, since they share pages.
        waiting.sort_by_key(|(_, chunks)| chunks.len().ilog2());
        waiting.reverse();
        (self.made_for, self.waiting) = (layout, waiting);
        Ok(())
    }

    /// The keys and texts to embed next.
    async fn take(
        &mut self,
        snapshot: &Snapshot,
        model: &Model,
    ) -> Result<(Vec<u64>, Vec<String>)> {
        self.update(snapshot, model).await?;
        let (mut keys, mut chunks, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        while keys.len() < BATCH
            && let Some((number, rest)) = self.waiting.last_mut()
        {
            let segment = &snapshot.segments[*number];
            let (pending, own) = (segment.pending(&model.id).await?, segment.text_keys().await?);
            while keys.len() < BATCH
                && let Some(chunk) = rest.next()
            {
                let key = own.keys[chunk as usize];
                if pending.contains(chunk) && !self.claimed.contains(&key) && !keys.contains(&key) {
                    keys.push(key);
                    chunks.push((segment, chunk));
                    pieces.push((&*snapshot.blobs, segment.page_of(chunk)?.1));
                }
            }
            self.waiting.pop_if(|(_, rest)| Range::is_empty(rest));
        }
        let mut texts = Vec::new();
        for ((segment, chunk), page) in chunks.into_iter().zip(cached_across(&pieces).await?) {
            texts.push(segment.chunk_in(&page, chunk)?.text_to_embed());
        }
        self.claimed.extend(&keys);
        Ok((keys, texts))
    }
}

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
            let batch = own.take(snapshot, model).await;
            // After a failure the queue has lost entries, and must be made again.
            queue.replace(if batch.is_ok() {
                own
            } else {
                Queue { claimed: own.claimed, ..Queue::default() }
            });
            batch
        };
        let mut running = FuturesUnordered::new();
        let mut last_save = self.clock.now();
        loop {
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
            if self.clock.now() - last_save >= SAVE_MILLISECONDS {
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

fn drop_unused_vectors(manifest: &mut Manifest) {
    let is_used =
        |id: &str| manifest.model.iter().chain(&manifest.next_model).any(|model| model.id == id);
    manifest
        .segments
        .iter_mut()
        .for_each(|segment| segment.vectors.retain(|batch| is_used(&batch.model)));
}
