//! Reads all of a library, to find what is damaged before a reader stumbles on it.

use super::notes::pages::Page;
use crate::{
    Error, Result,
    index::{Batch, Mask, Segment, Snapshot},
    sort::Order,
    storage::{BLOB_DAMAGED, BLOB_MISSING, BatchEntry, BlobId, Blobs},
};
use std::{cell::RefCell, collections::BTreeMap};

/// Enough reads side by side to hide a store's latency, and few enough to bound memory.
pub const BLOBS_AT_A_TIME: usize = 16;
const CHUNKS_AT_A_TIME: u32 = 1024;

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

    async fn are_whole(&self, blobs: &Blobs, ids: impl Iterator<Item = BlobId>) -> Result<bool> {
        let read = async |&id: &BlobId| self.tolerate(blobs.read(id).await.map(drop));
        let mut are_whole = true;
        let mut ids = Vec::from_iter(ids);
        ids.order();
        ids.dedup();
        for ids in ids.chunks(BLOBS_AT_A_TIME) {
            are_whole &= crate::join::all(ids.iter().map(read)).await?.iter().all(Option::is_some);
        }
        Ok(are_whole)
    }

    pub async fn has_whole_vocabulary(&self, snapshot: &Snapshot) -> Result<bool> {
        self.are_whole(&snapshot.blobs, snapshot.manifest.vocabulary().into_iter()).await
    }

    /// Whether all of the segment but its vectors can be read.
    pub async fn has_whole_text(&self, segment: &Segment) -> Result<bool> {
        Ok(self.are_whole(&segment.blobs, segment.text_blob_ids()).await?
            && self.tolerate(decode_text(segment).await)?.is_some())
    }

    /// Those of a segment's batches that can be read, less any graph that cannot.
    pub async fn whole_batches(
        &self,
        entries: &[BatchEntry],
        blobs: &Blobs,
        chunks: u32,
    ) -> Result<Vec<BatchEntry>> {
        let mut whole = Vec::new();
        let mut embedded = BTreeMap::<&str, (Mask, usize)>::new();
        for entry in entries {
            let batch = Batch::new(entry, blobs, chunks);
            let rows = self.tolerate(batch.chunks().await)?;
            let has_packs = self.are_whole(blobs, entry.packs.iter().copied()).await?;
            let (Some(rows), Some(vectors), true) =
                (rows, self.tolerate(batch.read_all().await)?, has_packs)
            else {
                continue;
            };
            let (known, dimensions) = embedded
                .entry(&entry.model)
                .or_insert_with(|| (Mask::empty(chunks), vectors.dimensions()));
            if *dimensions != vectors.dimensions() || rows.iter().any(|&it| known.contains(it)) {
                self.note(entry.chunks.damaged());
                continue;
            }
            rows.iter().for_each(|&chunk| known.insert(chunk..chunk + 1));
            let graph = self.tolerate(batch.graph().await)?.flatten().and(entry.graph);
            whole.push(BatchEntry { graph, ..entry.clone() });
        }
        Ok(whole)
    }
}

/// A right checksum shows that a blob is as it was written, but not who wrote it.
async fn decode_text(segment: &Segment) -> Result<()> {
    segment.check_index().await?;
    for page in 0..segment.entry.catalog.len() {
        for record in &segment.catalog_page(page).await?.records {
            // Any other blob would be swept up as garbage.
            let is_kept = |blob| segment.attachment_ids().binary_search(blob).is_ok();
            if !record.attachments.slices().all(|slice| is_kept(&slice.piece.blob)) {
                return Err(segment.entry.catalog[page].id.damaged());
            }
            record.attachments.read_original(&segment.blobs).await?;
            for section in &record.attachments.sections {
                section.read(&segment.blobs).await?;
            }
        }
    }
    for first in (0..segment.chunks()).step_by(CHUNKS_AT_A_TIME as usize) {
        segment.read_chunks(first..segment.chunks().min(first + CHUNKS_AT_A_TIME)).await?;
    }
    Ok(())
}

/// Fails with the first damage found.
pub async fn expect_whole(snapshot: &Snapshot) -> Result<()> {
    let damage = Damage::default();
    damage.has_whole_vocabulary(snapshot).await?;
    for id in snapshot.manifest.notes.iter().flat_map(|page| [page.id, page.spare]) {
        damage.tolerate(Page::read(&snapshot.blobs, id).await)?;
    }
    for segment in &snapshot.segments {
        damage.has_whole_text(segment).await?;
        damage.whole_batches(&segment.entry.vectors, &segment.blobs, segment.chunks()).await?;
    }
    damage.found().into_iter().next().map_or(Ok(()), Err)
}
