//! Changes to documents that are already there.

use super::{Library, error::DocumentError, read::stored_chunks};
use crate::{
    Result,
    index::{Catalog, SegmentWriter, StoredChunk},
};
use std::collections::BTreeMap;

impl Library {
    /// Hides the documents at once, and returns those that were there. [`Library::tidy`] purges them.
    pub async fn remove(&self, sources: &[String]) -> Result<Vec<String>> {
        let mut transaction = self.begin().await?;
        let mut removed = Vec::new();
        for source in sources {
            if let Some((segment, document)) = transaction.before.find(source) {
                transaction.delete(segment, document);
                removed.push(source.clone());
            }
        }
        if !removed.is_empty() {
            transaction.commit().await?;
        }
        Ok(removed)
    }

    pub async fn tag(&self, source: &str, tags: Vec<String>) -> Result<()> {
        let mut transaction = self.begin().await?;
        let (segment, document) =
            transaction.before.find(source).ok_or(DocumentError::NotFound { source })?;
        let stored = &transaction.before.segments[segment];
        let mut catalog =
            Catalog::new(stored.catalog().await?.to_vec(), stored.attachments().ids.to_vec());
        catalog.records[document as usize].info.tags = tags;
        let entry = &mut transaction.manifest.segments[segment];
        [entry.catalog, entry.spare_catalog] = catalog.write(&mut transaction.blobs);
        transaction.commit().await
    }

    /// Indexes the document again, with a note for each chunk id in `notes`.
    pub async fn annotate(&self, source: &str, notes: &BTreeMap<String, String>) -> Result<()> {
        let mut transaction = self.begin().await?;
        let (number, document) =
            transaction.before.find(source).ok_or(DocumentError::NotFound { source })?;
        let segment = transaction.before.segments[number].clone();
        let mut chunks = stored_chunks(&segment, document).await?;
        for chunk in &mut chunks {
            chunk.note = notes.get(&StoredChunk::id_text(chunk.id)).cloned().or(chunk.note.take());
        }
        let mut writer = SegmentWriter::default();
        let record = segment.catalog().await?[document as usize].clone();
        writer.begin_moved(record, segment.attachments(), &mut transaction.blobs).await?;
        transaction.write_chunks(chunks, &mut writer).await?;
        transaction.delete(number, document);
        transaction.push_segment(writer).await?;
        transaction.commit().await
    }
}
