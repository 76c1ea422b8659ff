//! The copy of a library that goes on a static host. It is built anew from the live documents, so
//! it depends on nothing else: not on what was deleted, nor on the order in which they were added.

use super::{
    Library, MAX_SEGMENT_CHUNKS, transaction::MAX_UNWRITTEN_BYTES, vectors::write_batches,
};
use crate::{
    Result,
    host::Model,
    index::{Segment, SegmentWriter, Snapshot},
    storage::{BlobId, Manifest, NewBlobs, SegmentEntry, StorageError, Store},
};
use serde::Deserialize;
use std::{collections::BTreeSet, mem, rc::Rc};

/// Documents go to 2^this segments by the hash of their path. More would make an update smaller,
/// but a query reads each of them.
const SPREAD_BITS: u32 = 3;

/// What is published beside the documents' text and details.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Extras {
    pub originals: bool,
    pub vectors: bool,
}

#[derive(Clone, Copy)]
struct Member<'a> {
    key: u64,
    segment: &'a Segment,
    number: u32,
}

/// `members` are sorted by key, and agree in its first `bits`.
fn split<'a, 'b>(members: &'b [Member<'a>], bits: u32) -> Vec<&'b [Member<'a>]> {
    let chunks: usize = members.iter().map(|one| one.segment.chunks_of(one.number).len()).sum();
    let fits = bits >= SPREAD_BITS && chunks <= MAX_SEGMENT_CHUNKS as usize;
    if members.is_empty() {
        Vec::new()
    } else if fits || members.len() == 1 || bits == u64::BITS {
        vec![members]
    } else {
        let middle = members.partition_point(|one| (one.key << bits).leading_zeros() > 0);
        [split(&members[..middle], bits + 1), split(&members[middle..], bits + 1)].concat()
    }
}

async fn write_segment(
    members: &[Member<'_>],
    originals: bool,
    model: Option<&Model>,
    to: &dyn Store,
) -> Result<SegmentEntry> {
    let (mut writer, mut out, mut rows) = (SegmentWriter::default(), NewBlobs::default(), vec![]);
    for &Member { segment, number, .. } in members {
        let mut record = segment.catalog().await?[number as usize].clone();
        if !originals {
            record.attachments.original.clear();
        }
        writer.begin_moved(record, segment.attachments(), &mut out).await?;
        for chunk in segment.chunks_of(number) {
            if let Some(model) = model
                && let Some((batch, row)) = segment.vector_of(&model.id, chunk).await?
            {
                rows.push((writer.chunks(), batch.vectors().await?.get(row)));
            }
            writer.add_chunk(&segment.next_chunk(chunk).await?, &mut out);
            if out.bytes() > MAX_UNWRITTEN_BYTES {
                to.write_blobs(mem::take(&mut out).into_vec()).await?;
            }
        }
    }
    let mut entry = writer.finish(&mut out);
    // No graph: a visitor fetches all vectors anyway, and a scan costs less than its download.
    entry.vectors = model.map(|model| write_batches(model, rows, &mut out)).unwrap_or_default();
    to.write_blobs(out.into_vec()).await?;
    Ok(entry)
}

impl Library {
    /// Writes the copy into an empty store. Equal documents give equal blobs.
    pub async fn publish(&self, to: Rc<dyn Store>, extras: Extras) -> Result<()> {
        let from = self.refresh().await?;
        let _lock = to.lock().await?;
        let empty = Snapshot::open(to.clone()).await?;
        if empty.stored.is_some() {
            return Err(StorageError::Exists.into());
        }

        let mut members = Vec::new();
        for segment in &from.segments {
            let member = |number| Member { key: segment.document(number).key, segment, number };
            members.extend(segment.live_documents().map(member));
        }
        members.sort_unstable_by_key(|member| member.key);
        let model = from.manifest.model.as_ref().filter(|_| extras.vectors);
        let mut manifest = Manifest { generation: 1, ..Manifest::default() };
        for group in split(&members, 0) {
            manifest.segments.push(write_segment(group, extras.originals, model, &*to).await?);
        }
        let has_vectors = manifest.segments.iter().any(|entry| !entry.vectors.is_empty());
        manifest.model = model.filter(|_| has_vectors).cloned();

        // A large attachment is only named by its new segment.
        let stored = manifest.to_bytes();
        let named: BTreeSet<BlobId> =
            empty.advance(Some(stored.clone())).await?.blob_ids().collect();
        let written: BTreeSet<BlobId> = to.list_blobs().await?.into_iter().collect();
        for &id in named.difference(&written) {
            to.write_blobs(vec![(id, from.blobs.read(id).await?)]).await?;
        }
        if to.swap_manifest(None, &stored).await? {
            Ok(())
        } else {
            Err(StorageError::Exists.into())
        }
    }
}
