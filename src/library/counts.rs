//! Counts a library's documents. Each segment's tally is kept, so a change costs what it changes.

use super::Library;
use crate::{
    Result,
    index::{MoreDetails, Record, StoredDocument},
    retrieval::{
        Facet, Filter,
        facets::{ByValue, values_of},
    },
    sort::Order,
    storage::{BlobId, Weighed, encode},
    text::natural_key,
};
use serde::Serialize;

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
                let key = segment.details_key((filter.key(), &segment.entry.deleted));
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
    tags: ByValue,
    folders: ByValue,
    formats: ByValue,
    revision: u128,
}

impl Weighed for Tally {
    fn bytes(&self) -> usize {
        let values = [&self.tags, &self.folders, &self.formats].into_iter();
        let texts = values.flat_map(|counts| counts.0.keys()).chain(&self.needs_ocr);
        texts.map(|text| 2 * size_of::<String>() + text.len()).sum()
    }
}

impl Tally {
    fn add(&mut self, info: &StoredDocument) {
        let counts = [&mut self.formats, &mut self.folders, &mut self.tags];
        for (counts, values) in counts.into_iter().zip(values_of(info)) {
            values.iter().for_each(|value| counts.count(value, 1));
        }

        let more = MoreDetails::of(info);
        self.documents += 1;
        self.outdated += u32::from(more.is_outdated(&info.format));
        self.needs_ocr.extend(more.needs_ocr(info).then(|| info.source.clone()));
        self.revision ^= u128::from_le_bytes(BlobId::of(&encode(info)).0);
    }

    fn take_in(&mut self, other: &Self) {
        self.tags.take_in(&other.tags);
        self.folders.take_in(&other.folders);
        self.formats.take_in(&other.formats);
        self.documents += other.documents;
        self.outdated += other.outdated;
        self.needs_ocr.extend_from_slice(&other.needs_ocr);
        self.revision ^= other.revision;
    }

    fn into_counts(mut self) -> Counts {
        self.needs_ocr.order_by_key(|path| natural_key(path));
        Counts {
            documents: self.documents,
            tags: self.tags.into_facets(),
            folders: self.folders.into_facets(),
            formats: self.formats.into_facets(),
            outdated: self.outdated,
            needs_ocr: self.needs_ocr,
            revision: format!("{:032x}", self.revision),
        }
    }
}
