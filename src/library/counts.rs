//! Counts a library's documents. Each segment's tally is kept, so a change costs what it changes.

use super::{Library, browse::natural_key};
use crate::{
    Result,
    index::{MoreDetails, Record, StoredDocument},
    retrieval::Filter,
    storage::{BlobId, Weighed, encode},
};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Facet {
    pub value: String,
    pub documents: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Counts {
    pub documents: u32,
    pub tags: Vec<Facet>,
    /// A folder counts the documents of those within it too.
    pub folders: Vec<Facet>,
    pub formats: Vec<Facet>,
    /// How many an older version read.
    pub outdated: u32,
    /// The paths of those with pages or pictures that OCR can read.
    pub needs_ocr: Vec<String>,
    /// Changes when a document is added, changed or removed, and not when it is embedded or moved
    /// to another segment.
    pub revision: String,
}

impl Library {
    /// What there is among the documents that pass the filter.
    pub async fn counts(&self, filter: &Filter) -> Result<Counts> {
        filter.validate()?;
        self.read(async |snapshot| {
            let (mut all, mut by_segment) = (Tally::default(), filter.by_segment());
            for segment in &snapshot.segments {
                let load = async {
                    let (mut tally, passing) = (Tally::default(), by_segment(segment).await?);
                    let mut visit = |number, record: &Record| {
                        let passes = passing.contains(segment.chunks_of(number).start);
                        if passes && !segment.is_deleted(number) {
                            tally.add(&record.info);
                        }
                    };
                    segment.each_record(&mut visit).await?;
                    self.yield_if_due().await;
                    Ok(tally)
                };
                let key = segment.details_key((filter, &segment.entry.deleted));
                all.take_in(&*segment.blobs.kept(key, load).await?);
            }
            Ok(all.into_counts())
        })
        .await
    }
}

#[derive(Default)]
struct Tally {
    documents: u32,
    outdated: u32,
    needs_ocr: Vec<String>,
    /// Tags, folders and formats.
    facets: [BTreeMap<String, u32>; 3],
    revision: u128,
}

impl Weighed for Tally {
    fn bytes(&self) -> usize {
        let texts = self.facets.iter().flat_map(BTreeMap::keys).chain(&self.needs_ocr);
        texts.map(|text| 2 * size_of::<String>() + text.len()).sum()
    }
}

impl Tally {
    fn count(&mut self, facet: usize, value: &str, documents: u32) {
        match self.facets[facet].get_mut(value) {
            Some(count) => *count += documents,
            None => drop(self.facets[facet].insert(value.to_owned(), documents)),
        }
    }

    fn add(&mut self, info: &StoredDocument) {
        let is_first = |(at, tag): &(usize, &String)| !info.tags[..*at].contains(tag);
        info.tags.iter().enumerate().filter(is_first).for_each(|(_, tag)| self.count(0, tag, 1));
        let folders = info.source.match_indices('/').map(|(end, _)| &info.source[..end]);
        folders.filter(|folder| !folder.is_empty()).for_each(|folder| self.count(1, folder, 1));
        self.count(2, &info.format, 1);

        let more = MoreDetails::of(info);
        self.documents += 1;
        self.outdated += u32::from(more.is_outdated(&info.format));
        self.needs_ocr.extend(more.needs_ocr(info).then(|| info.source.clone()));
        self.revision ^= u128::from_le_bytes(BlobId::of(&encode(info)).0);
    }

    fn take_in(&mut self, other: &Self) {
        for (facet, counts) in other.facets.iter().enumerate() {
            counts.iter().for_each(|(value, documents)| self.count(facet, value, *documents));
        }
        self.documents += other.documents;
        self.outdated += other.outdated;
        self.needs_ocr.extend_from_slice(&other.needs_ocr);
        self.revision ^= other.revision;
    }

    fn into_counts(self) -> Counts {
        let Self { documents, outdated, mut needs_ocr, facets, revision } = self;
        let [tags, folders, formats] = facets.map(|counts| {
            let facets = counts.into_iter().map(|(value, documents)| Facet { value, documents });
            let mut facets = Vec::from_iter(facets);
            facets.sort_by_cached_key(|facet| natural_key(&facet.value));
            facets
        });
        needs_ocr.sort_by_cached_key(|path| natural_key(path));
        let revision = format!("{revision:032x}");
        Counts { documents, tags, folders, formats, outdated, needs_ocr, revision }
    }
}
