//! Works out a lost manifest from the blobs. Only it knew the vectors and the pending deletions.

use crate::{
    Result,
    index::{Catalog, Segment},
    library::inspect::Damage,
    storage::{BlobId, Blobs, Manifest, NewBlobs, SegmentEntry, Store, decode, encode},
};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// No blob has this name, so a segment without a header is rebuilt as any other is.
const UNKNOWN: BlobId = BlobId([0; 16]);

fn entry(header: BlobId, [catalog, spare_catalog]: [BlobId; 2], deleted: Vec<u32>) -> SegmentEntry {
    SegmentEntry { header, catalog, spare_catalog, deleted, vectors: Vec::new() }
}

/// `None` if the blobs make no segment: they may be another version's, and must then be left alone.
pub async fn manifest(store: &dyn Store, blobs: &Rc<Blobs>) -> Result<Option<Manifest>> {
    let (mut catalogs, mut segments) = (Vec::new(), Vec::new());
    // Most blobs are neither, and what is really damaged is found again afterwards.
    let misses = Damage::default();
    for id in store.list_blobs().await? {
        let Some(bytes) = misses.tolerate(blobs.read(id).await)? else { continue };
        let catalog = decode::<Catalog>(id, &bytes).ok();
        catalogs.extend(catalog.filter(|catalog| encode(catalog) == bytes));
        let as_header = entry(id, [UNKNOWN; 2], Vec::new());
        segments.extend(misses.tolerate(Segment::open(as_header, blobs.clone(), None).await)?);
    }

    // A document that is there twice was being replaced, and small segments are the later ones.
    catalogs.sort_by_key(|catalog| catalog.records.len());
    let mut sources = FxHashSet::default();
    // Nothing says which analyser made the segments, so upkeep indexes them again.
    let mut manifest = Manifest { analyser: 1, generation: 1, ..Manifest::default() };
    for catalog in catalogs {
        let repeated: Vec<u32> = (0..)
            .zip(&catalog.records)
            .filter(|(_, record)| !sources.insert(record.info.source.clone()))
            .map(|(number, _)| number)
            .collect();
        if repeated.len() < catalog.records.len() {
            let segment = segments.iter().find(|segment| segment.matches(&catalog));
            let header = segment.map_or(UNKNOWN, |segment| segment.entry.header);
            let catalogs = catalog.write(&mut NewBlobs::default());
            manifest.segments.push(entry(header, catalogs, repeated));
        }
    }
    Ok((!manifest.segments.is_empty()).then_some(manifest))
}
