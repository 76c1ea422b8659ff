//! The copy of a library that goes on a static host. It is built anew from the live documents, so
//! it depends on nothing else: not on what was deleted, nor on the order in which they were added.

use super::{Library, MAX_SEGMENT_CHUNKS, browse::members, copy::Copying, sample::Member};
use crate::{
    Result,
    host::Model,
    index::{SegmentWriter, Snapshot, batching, vectors::Vector},
    retrieval::Filter,
    storage::{Layout, Manifest, Output, SegmentEntry, StorageError, Store},
};
use serde::Deserialize;
use std::rc::Rc;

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

/// `members` are sorted by key, and agree in its first `bits`.
fn split<'a, 'b>(members: &'b [Member<'a>], bits: u32) -> Vec<&'b [Member<'a>]> {
    let chunks: usize = members.iter().map(|one| one.chunks()).sum();
    let fits = bits >= SPREAD_BITS && chunks <= MAX_SEGMENT_CHUNKS as usize;
    if members.is_empty() {
        Vec::new()
    } else if fits || members.len() == 1 || bits == u64::BITS {
        vec![members]
    } else {
        let middle = members.partition_point(|one| (one.key() << bits).leading_zeros() > 0);
        [split(&members[..middle], bits + 1), split(&members[middle..], bits + 1)].concat()
    }
}

async fn write_segment(
    members: &[Member<'_>],
    extras: Extras,
    model: Option<&Model>,
    out: &mut dyn Output,
) -> Result<SegmentEntry> {
    let (mut writer, mut vectors) = (SegmentWriter::new(Layout::Hosted, 0), Vec::new());
    for &Member { segment, number } in members {
        let mut record = segment.record(number).await?;
        if !extras.originals {
            record.attachments.original.clear();
        }
        writer.begin_moved(record, &segment.blobs, out.blobs()).await?;
        if let Some(model) = model {
            let own =
                segment.vectors_of(&model.id, &Vec::from_iter(segment.chunks_of(number))).await?;
            vectors.extend(own.into_iter().map(|(at, bytes)| (writer.chunks() + at as u32, bytes)));
        }
        for mut chunk in segment.read_chunks(segment.chunks_of(number)).await? {
            if !extras.vectors {
                chunk.impacts.clear();
            }
            writer.add_chunk(&chunk, out.blobs());
            out.pause().await?;
        }
    }
    let mut entry = writer.finish(out.blobs());
    if let Some(model) = model {
        let rows = vectors.iter().map(|(chunk, bytes)| (*chunk, Vector(bytes))).collect();
        entry.vectors = batching::write(&model.id, rows, Layout::Hosted, out).await?;
    }
    Ok(entry)
}

impl Library {
    /// Writes the copy into an empty store. Equal documents give equal blobs.
    pub async fn publish(&self, to: Rc<dyn Store>, extras: Extras) -> Result<()> {
        let from = self.refresh().await?;
        let _lock = to.lock().await?;
        if Snapshot::open(to.clone()).await?.stored.is_some() {
            return Err(StorageError::Exists.into());
        }

        let members = members(&from, &Filter::default()).await?;
        let model = from.manifest.model.as_ref().filter(|_| extras.vectors);
        let mut manifest = Manifest {
            generation: 1,
            curation: from.manifest.curation.clone(),
            ..Manifest::default()
        };
        let mut out = Copying::new(&from.blobs, &*to);
        for group in split(&members, 0) {
            manifest.segments.push(write_segment(group, extras, model, &mut out).await?);
        }
        let has_vectors = manifest.segments.iter().any(|entry| !entry.vectors.is_empty());
        manifest.model = model.filter(|_| has_vectors).cloned();
        manifest.sparse_model = from.manifest.sparse_model.clone().filter(|_| extras.vectors);
        out.blobs().reused.extend(manifest.vocabulary());
        out.finish(None, &manifest).await
    }
}
