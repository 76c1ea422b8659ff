//! Stores vectors beside their segments: in small batches as they arrive, then compacted, and
//! with a graph where that pays.

use super::{Library, MAX_SEGMENT_CHUNKS, transaction::Transaction};
use crate::{
    Result,
    host::{GraphBuilder, Model},
    index::{
        Segment, Snapshot, graph,
        vectors::{Vector, Vectors},
    },
    storage::{BatchEntry, NewBlobs, encode},
};

/// While a segment is still being embedded, its batches are compacted when there are this many.
const MAX_LOOSE_BATCHES: usize = 32;

pub(super) fn write_batches(
    model: &Model,
    mut rows: Vec<(u32, Vector)>,
    out: &mut NewBlobs,
) -> Vec<BatchEntry> {
    rows.sort_unstable_by_key(|(chunk, _)| *chunk);
    rows.dedup_by_key(|(chunk, _)| *chunk);
    let write = |rows: &[(u32, Vector)]| {
        let (chunks, vectors): (Vec<u32>, Vec<Vector>) = rows.iter().copied().unzip();
        let (chunks, values) = (out.add(encode(&chunks)), out.add(Vectors::encode(&vectors)));
        BatchEntry {
            model: model.id.clone(),
            count: rows.len() as u32,
            chunks,
            values,
            graph: None,
        }
    };
    rows.chunks(MAX_SEGMENT_CHUNKS as usize).map(write).collect()
}

fn models(snapshot: &Snapshot) -> impl Iterator<Item = &Model> {
    snapshot.manifest.model.iter().chain(&snapshot.manifest.next_model)
}

/// Any stored vector for this text, even a deleted document's.
async fn find_vector<'a>(
    segments: &[&'a Segment],
    model: &'a Model,
    key: u64,
) -> Result<Option<Vector<'a>>> {
    for segment in segments {
        for chunk in segment.chunks_with_text(key).await? {
            if let Some((batch, row)) = segment.vector_of(&model.id, chunk).await? {
                return Ok(Some(batch.vectors().await?.get(row)));
            }
        }
    }
    Ok(None)
}

impl Transaction<'_> {
    /// Batches for a new segment whose chunks have these text keys.
    pub(super) async fn known_vectors(&mut self, keys: &[u64]) -> Result<Vec<BatchEntry>> {
        let mut batches = Vec::new();
        for model in models(&self.before) {
            let segments = self.before.segments.iter().map(|segment| &**segment);
            let segments: Vec<&Segment> =
                segments.filter(|segment| segment.batches(&model.id).next().is_some()).collect();
            let mut rows = Vec::new();
            for (chunk, &key) in (0..).zip(keys) {
                rows.extend(
                    find_vector(&segments, model, key).await?.map(|vector| (chunk, vector)),
                );
            }
            batches.extend(write_batches(model, rows, &mut self.blobs));
        }
        Ok(batches)
    }
}

async fn needs_compacting(segment: &Segment, model: &Model) -> Result<bool> {
    let rows: u32 = segment.batches(&model.id).map(|batch| batch.entry.count).sum();
    let excess = segment
        .batches(&model.id)
        .count()
        .saturating_sub(rows.div_ceil(MAX_SEGMENT_CHUNKS) as usize);
    Ok(excess >= MAX_LOOSE_BATCHES || (excess > 0 && segment.pending(&model.id).await?.is_empty()))
}

async fn next_to_compact(snapshot: &Snapshot) -> Result<Option<(usize, Model)>> {
    for model in models(snapshot) {
        for (number, segment) in snapshot.segments.iter().enumerate() {
            if needs_compacting(segment, model).await? {
                return Ok(Some((number, model.clone())));
            }
        }
    }
    Ok(None)
}

/// A batch of a fully embedded segment that deserves a graph, and the bytes of its vectors.
async fn next_graph(snapshot: &Snapshot) -> Result<Option<(BatchEntry, Vec<u8>)>> {
    let Some(model) = &snapshot.manifest.model else { return Ok(None) };
    for segment in &snapshot.segments {
        let mut entries = segment.batches(&model.id).map(|batch| &batch.entry);
        if let Some(entry) =
            entries.find(|entry| entry.count >= graph::MIN_VECTORS && entry.graph.is_none())
            && segment.pending(&model.id).await?.is_empty()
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
        let mut transaction = self.begin().await?;
        let before = transaction.before.clone();
        let Some((_, sample)) =
            vectors.first().filter(|_| before.manifest.target_model() == Some(model))
        else {
            return Ok(());
        };
        vectors.iter().try_for_each(|(_, vector)| Vector(vector).expect_like(Vector(sample)))?;
        if let Some(batch) = before
            .segments
            .iter()
            .flat_map(|segment| segment.batches(&model.id))
            .min_by_key(|batch| batch.entry.count)
        {
            Vector(sample).expect_like(batch.vectors().await?.get(0))?;
        }
        for (segment, entry) in before.segments.iter().zip(&mut transaction.manifest.segments) {
            let pending = segment.pending(&model.id).await?;
            let mut rows = Vec::new();
            for (key, vector) in vectors.iter().filter(|_| !pending.is_empty()) {
                let waiting = segment
                    .chunks_with_text(*key)
                    .await?
                    .filter(|chunk| pending.binary_search(chunk).is_ok());
                rows.extend(waiting.map(|chunk| (chunk, Vector(vector))));
            }
            entry.vectors.extend(write_batches(model, rows, &mut transaction.blobs));
        }
        transaction.commit().await
    }

    pub(super) async fn compact_vectors(&self) -> Result<()> {
        while self.read(next_to_compact).await?.is_some() {
            let mut transaction = self.begin().await?;
            let before = transaction.before.clone();
            let Some((number, model)) = next_to_compact(&before).await? else { break };
            let mut rows = Vec::new();
            for batch in before.segments[number].batches(&model.id) {
                let vectors = batch.vectors().await?;
                rows.extend(
                    batch
                        .chunks()
                        .await?
                        .iter()
                        .enumerate()
                        .map(|(row, &chunk)| (chunk, vectors.get(row))),
                );
            }
            let batches = &mut transaction.manifest.segments[number].vectors;
            batches.retain(|batch| batch.model != model.id);
            batches.extend(write_batches(&model, rows, &mut transaction.blobs));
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
