//! Works out a lost manifest from the blobs. Only it knew the vectors, the pending deletions and
//! the instructions.

use super::notes::find_pages;
use crate::{
    Result,
    index::{Catalog, Segment, document_key},
    library::inspect::Damage,
    sort::Order,
    storage::{BlobId, Blobs, CatalogPage, Manifest, SegmentEntry, Store},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cmp::Reverse, rc::Rc};

/// No blob has this name, so a segment without a header is rebuilt as any other is.
const UNKNOWN: BlobId = BlobId([0; 16]);

/// A page of a catalog, which may be the spare of another.
struct Page {
    id: BlobId,
    generation: u64,
    keys: Vec<u64>,
    /// These tell the page of one version of its documents from that of another.
    attachments: Vec<BlobId>,
}

fn entry(header: BlobId, catalog: Vec<CatalogPage>) -> SegmentEntry {
    SegmentEntry { header, catalog, deleted: Vec::new(), must_purge: false, vectors: Vec::new() }
}

/// `None` if the blobs make no segment: they may be another version's, and must then be left alone.
pub async fn manifest(store: &dyn Store, blobs: &Rc<Blobs>) -> Result<Option<Manifest>> {
    let (pages, headers) = gather(store, blobs).await?;
    let mut by_first_key = FxHashMap::<u64, Vec<&Page>>::default();
    pages.iter().for_each(|page| by_first_key.entry(page.keys[0]).or_default().push(page));
    let with_header =
        headers.iter().filter_map(|own| Some((own.entry.header, pages_of(own, &by_first_key)?)));
    let mut segments =
        Vec::from_iter(with_header.chain(pages.iter().map(|page| (UNKNOWN, vec![page]))));

    // A document that is there twice was replaced. The first format has no generations, but there
    // the small segments are the later ones.
    segments.order_by_key(|(header, pages)| {
        let documents: usize = pages.iter().map(|page| page.keys.len()).sum();
        let is_first_format = pages[0].generation == 0;
        (Reverse(pages[0].generation), is_first_format.then_some(documents), *header == UNKNOWN)
    });
    // Each is indexed again, which also gives its pages their spares.
    let (mut manifest, mut seen) =
        (Manifest { generation: 1, ..Manifest::default() }, FxHashSet::default());
    for (header, pages) in segments {
        let (mut entry, mut number) = (entry(header, Vec::new()), 0);
        for Page { id, generation, keys, .. } in pages {
            manifest.generation = manifest.generation.max(*generation);
            entry.catalog.push(CatalogPage::unread(number, *id));
            for key in keys {
                entry.deleted.extend((!seen.insert(*key)).then_some(number));
                number += 1;
            }
        }
        if entry.deleted.len() < number as usize {
            manifest.segments.push(entry);
        }
    }
    let (notes, generation) = find_pages(store, blobs).await?;
    (manifest.notes, manifest.generation) = (notes, manifest.generation.max(generation));
    Ok((manifest.segments.len() + manifest.notes.len() > 0).then_some(manifest))
}

/// Most blobs are neither a page nor a header, and what is really damaged is found again afterwards.
async fn gather(store: &dyn Store, blobs: &Rc<Blobs>) -> Result<(Vec<Page>, Vec<Segment>)> {
    let (mut pages, mut headers, misses) = (Vec::new(), Vec::new(), Damage::default());
    for id in store.list_blobs().await? {
        let catalog = misses.tolerate(Catalog::read(blobs, id).await)?;
        if let Some(Catalog { records, generation, .. }) =
            catalog.filter(|it| !it.records.is_empty())
        {
            let keys = records.iter().map(|record| document_key(&record.info.source)).collect();
            let slices = records.iter().flat_map(|record| record.attachments.slices());
            let mut attachments = Vec::from_iter(slices.map(|slice| slice.piece.blob));
            attachments.dedup();
            pages.push(Page { id, generation, keys, attachments });
        }
        let as_header = entry(id, vec![CatalogPage::unread(0, UNKNOWN)]);
        headers.extend(misses.tolerate(Segment::open(as_header, blobs.clone(), None).await)?);
    }
    Ok((pages, headers))
}

/// The pages, of one generation, that list the header's documents. `None` if one is missing.
fn pages_of<'a>(
    segment: &Segment,
    by_first_key: &FxHashMap<u64, Vec<&'a Page>>,
) -> Option<Vec<&'a Page>> {
    let keys = Vec::from_iter((0..segment.documents()).map(|number| segment.document(number).key));
    let (mut rest, mut pages) = (&keys[..], Vec::<&Page>::new());
    while let Some(key) = rest.first() {
        let fits = |page: &&&Page| {
            rest.starts_with(&page.keys)
                && page
                    .attachments
                    .iter()
                    .all(|id| segment.attachment_ids().binary_search(id).is_ok())
                && pages.first().is_none_or(|first| first.generation == page.generation)
        };
        let page = *by_first_key
            .get(key)?
            .iter()
            .filter(fits)
            .max_by_key(|it| (it.keys.len(), it.generation))?;
        rest = &rest[page.keys.len()..];
        pages.push(page);
    }
    Some(pages)
}
