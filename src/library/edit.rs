//! Changes to documents that are already there.

use super::{Library, error::DocumentError, transaction::Transaction};
use crate::{
    Result,
    index::{Catalog, StoredChunk, StoredDocument, document_key},
    sort::Order,
    storage::Output,
};
use std::collections::BTreeMap;

impl Library {
    /// Hides the documents at once, and returns those that were there. [`Library::tidy`] purges
    /// them, with any earlier versions that are still stored.
    pub async fn remove(&self, sources: &[String]) -> Result<Vec<String>> {
        let mut transaction = self.begin().await?;
        let before = transaction.before.clone();
        let mut removed = Vec::new();
        for source in sources {
            let Some((segment, document)) = before.find(source) else { continue };
            transaction.delete(segment, document);
            transaction.purge_versions_of(source);
            removed.push(source.clone());
        }
        if !removed.is_empty() {
            transaction.commit().await?;
        }
        Ok(removed)
    }

    pub async fn tag(&self, source: &str, tags: Vec<String>) -> Result<()> {
        let mut transaction = self.begin().await?;
        let found = transaction.before.find(source).ok_or(DocumentError::NotFound { source })?;
        transaction.change_details(vec![found], &|info| info.tags.clone_from(&tags)).await?;
        transaction.commit().await
    }

    /// Adds tags to and takes tags from each of the documents that is there, in one commit.
    pub async fn change_tags(
        &self,
        sources: &[String],
        added: &[String],
        removed: &[String],
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let found = sources.iter().filter_map(|source| transaction.before.find(source)).collect();
        let change = |info: &mut StoredDocument| {
            info.tags.retain(|tag| !removed.contains(tag));
            for tag in added {
                if !info.tags.contains(tag) {
                    info.tags.push(tag.clone());
                }
            }
        };
        transaction.change_details(found, &change).await?;
        transaction.commit().await
    }

    /// Indexes the document again, with a note for each chunk id in `notes`.
    pub async fn annotate(&self, source: &str, notes: &BTreeMap<String, String>) -> Result<()> {
        let mut transaction = self.begin().await?;
        transaction.before.find(source).ok_or(DocumentError::NotFound { source })?;
        let annotate = |chunk: &mut StoredChunk| {
            if let Some(note) = notes.get(&StoredChunk::id_text(chunk.id)) {
                (chunk.note, chunk.impacts) = (Some(note.clone()), Vec::new());
            }
        };
        transaction.change_chunks(&[source], &annotate).await?;
        transaction.commit().await
    }
}

impl Transaction<'_> {
    /// Has all that is stored under this path, and hidden, erased without delay.
    pub(super) fn purge_versions_of(&mut self, source: &str) {
        self.purge(document_key(source));
    }

    pub(super) fn purge(&mut self, key: u64) {
        self.purged.push(key);
        for (segment, entry) in self.before.segments.iter().zip(&mut self.manifest.segments) {
            entry.must_purge |= segment.versions_of(key).next().is_some();
        }
    }

    /// Indexes those of the documents again that are there, with each chunk changed.
    pub(super) async fn change_chunks(
        &mut self,
        sources: &[&str],
        change: &dyn Fn(&mut StoredChunk),
    ) -> Result<()> {
        let (before, mut writer) = (self.before.clone(), self.segment_writer());
        for (number, document) in sources.iter().filter_map(|source| before.find(source)) {
            let segment = &before.segments[number];
            let mut chunks = segment.read_chunks(segment.chunks_of(document)).await?;
            chunks.iter_mut().for_each(change);
            let record = segment.record(document).await?;
            writer.begin_moved(record, &segment.blobs, &mut self.blobs).await?;
            self.write_chunks(chunks, &mut writer).await?;
            self.delete(number, document);
        }
        self.push_segment(writer).await
    }

    /// Rewrites the catalog's pages that have these documents, each given with its segment.
    pub(super) async fn change_details(
        &mut self,
        mut documents: Vec<(usize, u32)>,
        change: &dyn Fn(&mut StoredDocument),
    ) -> Result<()> {
        let before = self.before.clone();
        let page_of = |&(number, document): &(usize, u32)| {
            (number, before.segments[number].catalog_page_of(document))
        };
        documents.order();
        // From the last, since a page that grows may become two.
        for on_page in documents.chunk_by(|a, b| page_of(a) == page_of(b)).rev() {
            let (number, page) = page_of(&on_page[0]);
            let segment = &before.segments[number];
            let (old, first) =
                (segment.catalog_page(page).await?, segment.documents_on(page).start);
            let mut records = old.records.clone();
            on_page.iter().for_each(|(_, own)| change(&mut records[(own - first) as usize].info));
            let pages = Catalog::write(records, first, old.generation, &mut self.blobs);
            self.manifest.segments[number].catalog.splice(page..=page, pages);
            self.pause().await?;
        }
        Ok(())
    }
}
