//! Corrects documents' details and paths. Nothing is read or embedded again.

use super::{
    Library, MAX_SEGMENT_CHUNKS,
    error::DocumentError,
    new_document::{day, expect_date, expect_metadata, expect_source},
    rewrite::finish_with_vectors_of,
    transaction::Transaction,
};
use crate::{
    Result,
    index::{Metadata, MoreDetails, SegmentWriter, StoredChunk, StoredDocument, file_stem},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::mem;

const MAX_DETAIL_BYTES: usize = 2000;

/// What is left out stays as it is. An empty author or date removes it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct DocumentChange {
    /// A new path.
    pub source: Option<String>,
    /// The folder that it moves to, under its own name. Empty for the top.
    pub folder: Option<String>,
    pub title: Option<String>,
    pub author: Option<String>,
    /// `YYYY`, `YYYY-MM`, `YYYY-MM-DD`, or a timestamp, of which the day is kept.
    pub date: Option<String>,
    pub tags: Option<Vec<String>>,
    /// It replaces all that the document has.
    #[cfg_attr(feature = "ts", ts(skip))]
    pub metadata: Option<Metadata>,
}

impl DocumentChange {
    fn validate(&self) -> Result<()> {
        if self.title.iter().chain(&self.author).any(|text| text.len() > MAX_DETAIL_BYTES) {
            return Err(DocumentError::DetailLength { most: MAX_DETAIL_BYTES }.into());
        }
        if self.title.as_ref().is_some_and(|title| title.trim().is_empty()) {
            return Err(DocumentError::EmptyTitle.into());
        }
        expect_metadata(self.metadata.as_ref())?;
        expect_date(self.date.as_deref().filter(|date| !date.is_empty()))
    }

    fn path_for(&self, source: &str) -> String {
        let source = self.source.as_deref().unwrap_or(source);
        match self.folder.as_ref().map(|folder| folder.trim_matches('/')) {
            None => source.to_owned(),
            Some(folder) => {
                let name = source.rsplit('/').next().unwrap_or(source);
                [folder, name].join("/").trim_start_matches('/').to_owned()
            }
        }
    }

    fn apply(&self, info: &mut StoredDocument) {
        let (mut more, source) = (MoreDetails::of(info), self.path_for(&info.source));
        // A file with no title of its own goes by its name.
        if !more.has_given_title && file_stem(&info.source, &info.format) == Some(&info.title) {
            info.title = file_stem(&source, &info.format).unwrap_or_default().to_owned();
        }
        info.source = source;
        let filled = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        if let Some(title) = self.title.as_ref().and_then(filled) {
            (info.title, more.has_given_title, more.corrected.title) = (title, true, true);
        }
        if let Some(author) = &self.author {
            (more.author, more.corrected.author) = (filled(author), true);
        }
        if let Some(date) = &self.date {
            (info.date, more.corrected.date) = (day(date), true);
        }
        if let Some(tags) = &self.tags {
            info.tags.clone_from(tags);
        }
        more.corrected.metadata |= self.metadata.is_some();
        info.more_details = more.to_stored();
        if let Some(metadata) = &self.metadata {
            info.set_metadata(metadata.clone());
        }
    }
}

impl Library {
    /// Changes all of the documents in one commit, or none. Returns their paths as they are now.
    pub async fn update(&self, sources: &[String], change: &DocumentChange) -> Result<Vec<String>> {
        change.validate()?;
        let mut transaction = self.begin().await?;
        let before = transaction.before.clone();
        let (mut in_catalog, mut in_chunks) = (Vec::new(), Vec::new());
        let (mut seen, mut taken, mut moves) =
            (FxHashSet::default(), FxHashSet::default(), FxHashMap::default());
        for source in sources.iter().filter(|source| seen.insert(*source)) {
            let found = before.find(source).ok_or(DocumentError::NotFound { source })?;
            let old = before.segments[found.0].record(found.1).await?.info;
            let mut new = old.clone();
            change.apply(&mut new);
            expect_source(&new.source)?;
            if new.source != *source {
                if new.source.ends_with('/') {
                    return Err(DocumentError::NoName { source: &new.source }.into());
                }
                if before.find(&new.source).is_some() || !taken.insert(new.source.clone()) {
                    return Err(DocumentError::PathTaken { source: &new.source }.into());
                }
                // Removing the document under its new path would not find these.
                transaction.purge_versions_of(source);
                moves.insert(&**source, new.source.clone());
            }
            // Every chunk repeats these three.
            let is_same = (&new.source, &new.title, &new.date) == (source, &old.title, &old.date);
            if is_same { &mut in_catalog } else { &mut in_chunks }.push(found);
        }
        transaction.change_details(in_catalog, &|info| change.apply(info)).await?;
        transaction.index_again(&in_chunks, change).await?;
        transaction.follow_moves(&moves).await?;
        for pin in &mut transaction.manifest.curation.pins {
            moves.get(&*pin.source).inspect(|path| pin.source.clone_from(path));
        }
        transaction.commit().await?;
        Ok(sources.iter().map(|source| change.path_for(source)).collect())
    }
}

impl Transaction<'_> {
    async fn index_again(
        &mut self,
        documents: &[(usize, u32)],
        change: &DocumentChange,
    ) -> Result<()> {
        let (before, mut writer) = (self.before.clone(), self.segment_writer());
        // Under a new title the text to embed differs, but not by enough to wait for that.
        let mut earlier_keys = Vec::new();
        for &(number, document) in documents {
            let segment = &before.segments[number];
            let mut chunks = segment.read_chunks(segment.chunks_of(document)).await?;
            if writer.chunks() + chunks.len() as u32 > MAX_SEGMENT_CHUNKS {
                self.push_with_vectors_of(writer.take(), &mem::take(&mut earlier_keys)).await?;
            }
            earlier_keys.extend(chunks.iter().map(StoredChunk::text_key));
            let mut record = segment.record(document).await?;
            change.apply(&mut record.info);
            StoredChunk::label(&mut chunks, &record.info);
            writer.begin_moved(record, &segment.blobs, &mut self.blobs).await?;
            self.write_chunks(chunks, &mut writer).await?;
            self.delete(number, document);
        }
        self.push_with_vectors_of(writer, &earlier_keys).await
    }

    async fn push_with_vectors_of(&mut self, writer: SegmentWriter, keys: &[u64]) -> Result<()> {
        let entry = finish_with_vectors_of(writer, keys, &self.before.clone(), self).await?;
        self.manifest.segments.extend(entry);
        Ok(())
    }
}
