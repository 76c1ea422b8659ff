//! Adds documents as new segments, at a cost in proportion to them and not to the library.

use super::{
    Library, MAX_CHUNKS, MAX_SEGMENT_CHUNKS, NewDocument, error::DocumentError,
    reread::keep_corrections, rewrite::finish_segment, transaction::Transaction,
};
use crate::{
    Error, Result,
    index::{MoreDetails, RECORD_FORMAT, SegmentWriter, StoredChunk, StoredDocument},
    storage::Output,
};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "state")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum AddOutcome {
    Added,
    Updated,
    Unchanged,
    Failed { error: Error },
}

impl Library {
    /// Saves the documents in one commit, and says what became of each.
    pub async fn add(&self, documents: Vec<NewDocument>) -> Result<Vec<AddOutcome>> {
        let mut transaction = self.begin().await?;
        let mut hashes = FxHashMap::default();
        let mut writer = transaction.segment_writer();
        let (mut outcomes, mut restated) = (Vec::new(), FxHashMap::default());
        for new in documents {
            self.sharing.note_added(&new.source);
            outcomes.push(match hashes.get(&new.source) {
                Some(hash) if *hash == new.hash => AddOutcome::Unchanged,
                Some(_) => AddOutcome::Failed {
                    error: DocumentError::Duplicate { source: &new.source }.into(),
                },
                None => {
                    hashes.insert(new.source.clone(), new.hash.clone());
                    let given =
                        new.given_metadata().map(|all| (new.source.clone(), new.hash.clone(), all));
                    let mut outcome = transaction.add(new, &mut writer, MAX_SEGMENT_CHUNKS).await?;
                    if let (AddOutcome::Unchanged, Some((source, hash, metadata))) =
                        (&outcome, given)
                        && transaction
                            .stored_file(&source, &hash)
                            .await?
                            .is_some_and(|it| it.all_metadata() != metadata)
                    {
                        restated.insert(source, metadata);
                        outcome = AddOutcome::Updated;
                    }
                    outcome
                }
            });
        }
        if outcomes.iter().any(|outcome| matches!(outcome, AddOutcome::Added | AddOutcome::Updated))
        {
            let found =
                restated.keys().filter_map(|source| transaction.before.find(source)).collect();
            let restate =
                |info: &mut StoredDocument| info.set_metadata(restated[&info.source].clone());
            transaction.change_details(found, &restate).await?;
            transaction.push_segment(writer).await?;
            transaction.commit().await?;
        }
        Ok(outcomes)
    }
}

/// A note stays with its chunk for as long as that is unchanged, and so do impacts.
pub(super) fn keep_notes(old: Vec<StoredChunk>, new: &mut [StoredChunk]) {
    let annotated = old.into_iter().filter(|old| old.note.is_some() || !old.impacts.is_empty());
    let mut by_id = FxHashMap::from_iter(annotated.map(|old| (old.id, old)));
    for chunk in new {
        let Some(old) = by_id.remove(&chunk.id) else { continue };
        chunk.note = old.note;
        if chunk.title == old.title {
            chunk.impacts = old.impacts;
        }
    }
}

impl Transaction<'_> {
    /// Only a file's hash leaves out its metadata.
    async fn stored_file(&self, source: &str, hash: &str) -> Result<Option<StoredDocument>> {
        let Some((segment, document)) = self.before.find(source) else { return Ok(None) };
        let info = self.before.segments[segment].record(document).await?.info;
        Ok((info.hash == hash && info.format != RECORD_FORMAT).then_some(info))
    }

    pub(super) async fn add(
        &mut self,
        mut new: NewDocument,
        writer: &mut SegmentWriter,
        segment_chunks: u32,
    ) -> Result<AddOutcome> {
        if let Err(error) = new.validate() {
            return Ok(AddOutcome::Failed { error });
        }
        let before = self.before.clone();
        let replaced = before.find(&new.source);
        let earlier = match replaced {
            Some((segment, document)) => Some(before.segments[segment].record(document).await?),
            None => None,
        };
        let earlier = earlier.as_ref();
        let was_cut = earlier.and_then(|record| MoreDetails::of(&record.info).chunking);
        new.chunking = new.chunking.or(was_cut);
        if new.chunking.unwrap_or_default() != was_cut.unwrap_or_default() {
            // As a new reading, so that the same bytes keep their details and what OCR found.
            (new.force, new.reread) = (true, true);
        }
        let is_same_version =
            earlier.is_some_and(|it| new.rereads(&it.info) || it.info.hash == new.hash);
        match earlier {
            Some(record) if new.rereads(&record.info) => {
                if !new.force && !MoreDetails::of(&record.info).is_outdated(&record.info.format) {
                    return Ok(AddOutcome::Unchanged);
                }
                if let Some(error) = new.loss(&before.blobs, record).await? {
                    return Ok(AddOutcome::Failed { error });
                }
                new.keep_details(&record.info);
            }
            // It was removed or changed while it was being read.
            _ if new.replaces.is_some() => return Ok(AddOutcome::Unchanged),
            Some(record) if record.info.hash == new.hash && !new.force => {
                return Ok(AddOutcome::Unchanged);
            }
            _ => new.note_adder(),
        }
        let mut info = new.describe(earlier.map_or(&[], |record| &record.info.tags));
        if let Some(record) = earlier {
            keep_corrections(
                &record.info,
                &mut info,
                is_same_version,
                new.given_metadata().is_some(),
            );
        }
        let mut chunks = StoredChunk::all_of(&info, &new.document.blocks);
        if chunks.is_empty() {
            return Ok(AddOutcome::Failed { error: DocumentError::NoText.into() });
        }
        info.chunks = chunks.len() as u32;
        let growth = info.chunks.saturating_sub(earlier.map_or(0, |record| record.info.chunks));
        if growth > 0 && self.chunks.saturating_add(growth) > MAX_CHUNKS {
            let error = DocumentError::LibraryFull { most: MAX_CHUNKS }.into();
            return Ok(AddOutcome::Failed { error });
        }

        if let Some((number, document)) = replaced {
            let segment = &before.segments[number];
            keep_notes(segment.read_chunks(segment.chunks_of(document)).await?, &mut chunks);
            self.delete(number, document);
        }
        self.chunks += info.chunks;
        if writer.chunks() + info.chunks > segment_chunks {
            self.push_segment(writer.take()).await?;
        }
        writer.begin_new(info, &new.original, &new.document.blocks, &mut self.blobs);
        writer.weigh_words(std::mem::take(&mut new.word_weights));
        drop(new);
        self.write_chunks(chunks, writer).await?;
        Ok(if replaced.is_some() { AddOutcome::Updated } else { AddOutcome::Added })
    }

    pub(super) async fn write_chunks(
        &mut self,
        chunks: Vec<StoredChunk>,
        writer: &mut SegmentWriter,
    ) -> Result<()> {
        for chunk in chunks {
            writer.add_chunk(&chunk, &mut self.blobs);
            self.pause().await?;
        }
        Ok(())
    }

    pub(super) async fn push_segment(&mut self, writer: SegmentWriter) -> Result<()> {
        let entry = finish_segment(writer, &self.before.clone(), self).await?;
        self.manifest.segments.extend(entry);
        Ok(())
    }
}
