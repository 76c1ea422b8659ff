//! Stores vectors beside their segments: in small batches as they arrive, then compacted, and
//! with a graph where that pays.

use super::{Library, rewrite::models};
use crate::{
    Result,
    host::{GraphBuilder, Model},
    index::{
        Batch, Segment, Snapshot,
        batching::{self, MAX_HOSTED_ROWS},
        graph,
        vectors::Vector,
    },
    sort::Order,
    storage::{BatchEntry, Layout},
};

/// While a segment is still being embedded, so many batches of like size become one.
const FAN_IN: usize = 16;

/// Those of the segment's batches that should be joined now.
async fn to_compact<'a>(segment: &'a Segment, model: &'a Model) -> Result<Vec<Batch<'a>>> {
    let mut small = Vec::from_iter(segment.batches(&model.id));
    small.retain(|batch| !batching::is_large(batch.entry));
    let rows: usize = small.iter().map(|batch| batch.entry.count as usize).sum();
    let fewest =
        if segment.layout() == Layout::Hosted { rows.div_ceil(MAX_HOSTED_ROWS) } else { 1 };
    if small.len() <= fewest {
        return Ok(Vec::new());
    } else if segment.pending(&model.id).await?.count() == 0 {
        return Ok(small);
    }
    let tier = |batch: &Batch| batch.entry.count.max(1).ilog(FAN_IN as u32);
    small.order_by_key(tier);
    let mut tiers = small.chunk_by(|a, b| tier(a) == tier(b));
    // Larger ones would only be cut up again.
    let is_due = |own: &&[Batch]| own.len() >= FAN_IN && tier(&own[0]) < 3;
    Ok(tiers.find(is_due).unwrap_or_default().to_vec())
}

async fn next_to_compact(snapshot: &Snapshot) -> Result<Option<(usize, Vec<Batch<'_>>)>> {
    for model in models(snapshot) {
        for (number, segment) in snapshot.segments.iter().enumerate() {
            let batches = to_compact(segment, model).await?;
            if !batches.is_empty() {
                return Ok(Some((number, batches)));
            }
        }
    }
    Ok(None)
}

/// A batch of a fully embedded segment that deserves a graph, and the bytes of its vectors.
async fn next_graph(snapshot: &Snapshot) -> Result<Option<(BatchEntry, Vec<u8>)>> {
    let Some(model) = &snapshot.manifest.model else { return Ok(None) };
    for segment in snapshot.segments.iter().filter(|segment| !segment.is_outdated()) {
        let mut plain = segment.batches(&model.id).filter(|it| !it.is_coded()).map(|it| it.entry);
        if let Some(entry) =
            plain.find(|entry| entry.count >= graph::MIN_VECTORS && entry.graph.is_none())
            && segment.pending(&model.id).await?.count() == 0
        {
            return Ok(Some((entry.clone(), snapshot.blobs.read(entry.values).await?)));
        }
    }
    Ok(None)
}

impl Library {
    /// Gives each vector to every chunk with its text, in whatever segment that is by now.
    pub(super) async fn save_vectors(
        &self,
        model: &Model,
        vectors: &[(u64, Vec<u8>)],
    ) -> Result<()> {
        self.retrying(async || self.commit_vectors(model, vectors).await).await
    }

    async fn commit_vectors(&self, model: &Model, vectors: &[(u64, Vec<u8>)]) -> Result<()> {
        let mut transaction = self.begin().await?;
        let before = transaction.before.clone();
        let Some((_, sample)) =
            vectors.first().filter(|_| before.manifest.target_model() == Some(model))
        else {
            return Ok(());
        };
        let batches = before.segments.iter().flat_map(|segment| segment.batches(&model.id));
        let dimensions = match batches.min_by_key(|batch| batch.entry.count) {
            Some(smallest) => smallest.dimensions().await?,
            None => Vector(sample).dimensions(),
        };
        vectors.iter().try_for_each(|(_, vector)| Vector(vector).expect_dimensions(dimensions))?;
        for (number, segment) in before.segments.iter().enumerate() {
            let pending = segment.pending(&model.id).await?;
            if pending.count() == 0 {
                continue;
            }
            let (keys, mut rows) = (segment.text_keys().await?, Vec::new());
            for (key, vector) in vectors {
                let waiting = keys.chunks_with(*key).filter(|&chunk| pending.contains(chunk));
                rows.extend(waiting.map(|chunk| (chunk, Vector(vector))));
            }
            let batches =
                batching::write(&model.id, rows, segment.layout(), &mut transaction).await?;
            transaction.manifest.segments[number].vectors.extend(batches);
        }
        transaction.commit().await
    }

    pub(super) async fn compact_vectors(&self) -> Result<()> {
        while self.read(async |snapshot| Ok(next_to_compact(snapshot).await?.is_some())).await? {
            let mut transaction = self.begin().await?;
            let before = transaction.before.clone();
            let Some((number, old)) = next_to_compact(&before).await? else { break };
            let moved = old.iter().map(|&batch| (batch, None)).collect();
            let new = batching::regroup(moved, before.segments[number].layout(), &mut transaction)
                .await?;
            let batches = &mut transaction.manifest.segments[number].vectors;
            batches.retain(|entry| old.iter().all(|old| old.entry != entry));
            batches.extend(new);
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Builds one missing graph, outside the lock. False if none was missing.
    pub async fn build_graph(&self, builder: &dyn GraphBuilder) -> Result<bool> {
        let Some((entry, values)) = self.read(next_graph).await? else { return Ok(false) };
        let graph = builder.build(values).await?;
        let mut transaction = self.begin().await?;
        let mut batches =
            transaction.manifest.segments.iter_mut().flat_map(|segment| &mut segment.vectors);
        if let Some(batch) = batches.find(|batch| **batch == entry) {
            batch.graph = Some(transaction.blobs.add(graph));
            transaction.commit().await?;
        }
        Ok(true)
    }
}
