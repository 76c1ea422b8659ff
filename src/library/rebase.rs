//! Carries a transaction's changes over to the state that another writer has committed meanwhile.
//! Its blobs are kept. It fails with a conflict only where both changed the same thing.

use super::{embed::drop_unused_vectors, rewrite::models, transaction::Transaction};
use crate::{
    Result,
    index::{Batch, Segment, Snapshot, batching},
    storage::{BatchEntry, SegmentEntry, StorageError, encode},
};
use std::{mem, rc::Rc};

fn expect(is_compatible: bool) -> Result<()> {
    if is_compatible { Ok(()) } else { Err(StorageError::WriteConflict.into()) }
}

/// A three-way merge of one value.
fn merge<T: Clone + PartialEq>(base: &T, ours: &T, theirs: &mut T) -> Result<()> {
    if ours != base {
        expect(theirs == base || theirs == ours)?;
        theirs.clone_from(ours);
    }
    Ok(())
}

/// All that tells one version of a document from another, wherever it lies.
async fn version(snapshot: &Snapshot, key: u64) -> Result<Option<Vec<u8>>> {
    let Some((number, document)) = snapshot.find_key(key) else { return Ok(None) };
    let record = snapshot.segments[number].record(document).await?;
    Ok(Some(encode(&(record.info, record.chunks_key))))
}

fn lacking<'a>(all: &'a [BatchEntry], known: &[BatchEntry]) -> Vec<&'a BatchEntry> {
    all.iter().filter(|batch| !known.contains(batch)).collect()
}

impl Transaction<'_> {
    /// `staged` is the state that it was about to commit.
    pub(super) async fn rebase(&mut self, staged: &Snapshot, latest: Rc<Snapshot>) -> Result<()> {
        let ours = mem::replace(&mut self.manifest, latest.manifest.clone());
        self.chunks = latest.chunks();
        let base = mem::replace(&mut self.before, latest);
        let (old, theirs) = (&base.manifest, &mut self.manifest);
        merge(&old.model, &ours.model, &mut theirs.model)?;
        merge(&old.next_model, &ours.next_model, &mut theirs.next_model)?;
        merge(&old.sparse_model, &ours.sparse_model, &mut theirs.sparse_model)?;
        merge(&old.notes, &ours.notes, &mut theirs.notes)?;
        merge(&old.instructions, &ours.instructions, &mut theirs.instructions)?;
        merge(&old.curation, &ours.curation, &mut theirs.curation)?;

        let (kept, added) = ours.segments.split_at(base.segments.len());
        let new = &staged.segments[staged.segments.len() - added.len()..];
        let pairs = base.segments.iter().zip(kept);
        let changed = Vec::from_iter(pairs.filter(|(old, own)| old.entry != **own));
        if self.is_rewrite {
            let members = Vec::from_iter(changed.iter().map(|(old, _)| &***old));
            self.rebase_rewrite(&members, new).await?;
        } else {
            let key_of = |segment: &Segment, number| segment.document(number).key;
            let mut keys = Vec::new();
            for (old, own) in changed {
                self.rebase_segment(old, own, staged).await?;
                let deleted = own.deleted.iter().filter(|&&number| !old.is_deleted(number));
                keys.extend(deleted.map(|&number| key_of(old, number)));
            }
            for segment in new {
                keys.extend(segment.live_documents().map(|number| key_of(segment, number)));
            }
            self.rebase_documents(&base, &keys).await?;
            self.manifest.segments.extend_from_slice(added);
        }
        drop_unused_vectors(&mut self.manifest);
        Ok(())
    }

    /// The number that the segment has now. It is a conflict if it has been merged away.
    fn number_of(&self, old: &Segment) -> Result<usize> {
        let mut headers = self.before.segments.iter().map(|segment| segment.entry.header);
        Ok(headers.position(|it| it == old.entry.header).ok_or(StorageError::WriteConflict)?)
    }

    /// Takes out the documents that it removes or replaces, wherever they have been moved.
    async fn rebase_documents(&mut self, base: &Snapshot, keys: &[u64]) -> Result<()> {
        let latest = self.before.clone();
        for &key in keys {
            expect(version(base, key).await? == version(&latest, key).await?)?;
            if let Some((segment, document)) = latest.find_key(key) {
                self.delete(segment, document);
            }
        }
        mem::take(&mut self.purged).into_iter().for_each(|key| self.purge(key));
        Ok(())
    }

    /// Carries over changes to a segment's catalog and vectors.
    async fn rebase_segment(
        &mut self,
        old: &Segment,
        own: &SegmentEntry,
        staged: &Snapshot,
    ) -> Result<()> {
        if own.catalog != old.entry.catalog {
            let number = self.number_of(old)?;
            let theirs = &mut self.manifest.segments[number];
            expect(theirs.deleted == old.entry.deleted)?;
            merge(&old.entry.catalog, &own.catalog, &mut theirs.catalog)?;
        }
        if own.vectors == old.entry.vectors {
            return Ok(());
        }
        let number = self.number_of(old)?;
        let theirs = self.before.segments[number].clone();
        let [removed, added] =
            [lacking(&old.entry.vectors, &own.vectors), lacking(&own.vectors, &old.entry.vectors)];
        expect(removed.iter().all(|batch| theirs.entry.vectors.contains(batch)))?;
        // Batches that replace others have only those others' chunks.
        for entry in added.iter().filter(|_| removed.is_empty()) {
            let chunks = Batch::new(entry, &staged.blobs, old.chunks()).chunks().await?;
            let embedded = theirs.embedded(&entry.model).await?;
            expect(chunks.iter().all(|&chunk| !embedded.contains(chunk)))?;
        }
        let vectors = &mut self.manifest.segments[number].vectors;
        vectors.retain(|batch| !removed.contains(&batch));
        vectors.extend(added.into_iter().cloned());
        Ok(())
    }

    /// The `new` segments take on the deletions and the vectors that the `members` have gained.
    async fn rebase_rewrite(&mut self, members: &[&Segment], new: &[Rc<Segment>]) -> Result<()> {
        let (latest, mut current) = (self.before.clone(), Vec::new());
        for old in members {
            let number = self.number_of(old)?;
            let theirs = &*latest.segments[number];
            let is_revived = theirs.live_documents().any(|document| old.is_deleted(document));
            expect(theirs.entry.catalog == old.entry.catalog && !is_revived)?;
            self.drop_segment(number);
            current.push(theirs);
        }
        for segment in new {
            let mut entry = segment.entry.clone();
            let is_gone = |&number: &u32| {
                current.iter().all(|member| member.find(segment.document(number).key).is_none())
            };
            entry.deleted = (0..segment.documents()).filter(is_gone).collect();
            entry.must_purge |= entry.deleted != segment.entry.deleted
                && current.iter().any(|it| it.entry.must_purge);
            for model in models(&latest) {
                entry
                    .vectors
                    .extend(self.later_vectors(members, &current, segment, &model.id).await?);
            }
            if entry.deleted.len() < segment.documents() as usize {
                self.manifest.segments.push(entry);
            }
        }
        Ok(())
    }

    async fn later_vectors(
        &mut self,
        members: &[&Segment],
        current: &[&Segment],
        to: &Segment,
        model: &str,
    ) -> Result<Vec<BatchEntry>> {
        let (embedded, mut gained) = (to.embedded(model).await?, Vec::new());
        for (old, member) in members.iter().zip(current) {
            let new_number = |chunk| {
                let own = to.find(member.document(member.document_of(chunk)).key)?;
                let number = to.chunks_of(own).start + member.position(chunk);
                (member.is_live(chunk) && !embedded.contains(number)).then_some(number)
            };
            let is_new = |batch: &Batch| !old.entry.vectors.contains(batch.entry);
            let batches = Vec::from_iter(member.batches(model).filter(is_new));
            if !batches.is_empty() {
                gained.push((batches, Vec::from_iter((0..member.chunks()).map(new_number))));
            }
        }
        let moved = gained.iter().flat_map(|(batches, numbers)| {
            batches.iter().map(|&batch| (batch, Some(&numbers[..])))
        });
        batching::regroup(moved.collect(), to.layout(), self).await
    }
}
