//! Reads all of a library, to find what is damaged before a reader stumbles on it.

use crate::{
    Error, Result,
    index::{Batch, Segment, Snapshot},
    storage::{BLOB_DAMAGED, BLOB_MISSING, BatchEntry, BlobId, Blobs},
};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

/// Enough reads side by side to hide a store's latency, and few enough to bound memory.
pub const BLOBS_AT_A_TIME: usize = 32;

/// What has been found, each thing once.
#[derive(Default)]
pub struct Damage(RefCell<BTreeMap<String, Error>>);

impl Damage {
    pub fn note(&self, error: Error) {
        self.0.borrow_mut().insert(error.message.clone(), error);
    }

    /// `None` for damage. A store that fails to answer has lost nothing, so that stays an error.
    pub fn tolerate<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.code == BLOB_DAMAGED || error.code == BLOB_MISSING => {
                self.note(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub fn found(&self) -> Vec<Error> {
        self.0.borrow().values().cloned().collect()
    }

    /// Whether all of the segment but its vectors can be read.
    pub async fn has_whole_text(&self, segment: &Segment) -> Result<bool> {
        let ids: Vec<BlobId> =
            segment.text_blob_ids().collect::<BTreeSet<_>>().into_iter().collect();
        let read = async |&id: &BlobId| self.tolerate(segment.blobs.read(id).await.map(drop));
        let mut is_whole = true;
        for ids in ids.chunks(BLOBS_AT_A_TIME) {
            is_whole &= crate::join::all(ids.iter().map(read)).await?.iter().all(Option::is_some);
        }
        Ok(is_whole && self.tolerate(decode_text(segment).await)?.is_some())
    }

    /// Those of a segment's batches that can be read, less any graph that cannot.
    pub async fn whole_batches(
        &self,
        entries: &[BatchEntry],
        blobs: &Rc<Blobs>,
        chunks: u32,
    ) -> Result<Vec<BatchEntry>> {
        let mut whole = Vec::new();
        let mut embedded = BTreeSet::new();
        for entry in entries {
            let batch = Batch::new(entry.clone(), blobs.clone(), chunks);
            let rows = self.tolerate(batch.chunks().await)?;
            let (Some(rows), Some(_)) = (rows, self.tolerate(batch.vectors().await)?) else {
                continue;
            };
            if rows.iter().all(|&chunk| embedded.insert((&entry.model, chunk))) {
                let graph = self.tolerate(batch.graph().await)?.and(entry.graph);
                whole.push(BatchEntry { graph, ..entry.clone() });
            } else {
                self.note(entry.chunks.damaged());
            }
        }
        Ok(whole)
    }
}

/// A right checksum shows that a blob is as it was written, but not who wrote it.
async fn decode_text(segment: &Segment) -> Result<()> {
    segment.names().await?;
    for record in segment.catalog().await? {
        segment.attachments().original(&record.attachments).await?;
        for section in &record.attachments.sections {
            segment.attachments().blocks(section).await?;
        }
    }
    for chunk in 0..segment.chunks() {
        segment.next_chunk(chunk).await?;
    }
    Ok(())
}

/// Fails with the first damage found.
pub async fn expect_whole(snapshot: &Snapshot) -> Result<()> {
    let damage = Damage::default();
    for segment in &snapshot.segments {
        damage.has_whole_text(segment).await?;
        damage.whole_batches(&segment.entry.vectors, &segment.blobs, segment.chunks()).await?;
    }
    damage.found().into_iter().next().map_or(Ok(()), Err)
}
