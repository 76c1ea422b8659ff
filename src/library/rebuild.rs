//! Builds a library whose bytes follow from its documents alone, as a site's index must.

use super::{AddOutcome, Library, NewDocument};
use crate::{
    Result,
    index::SegmentWriter,
    storage::{Layout, Manifest, NewBlobs},
};

/// Such a library is never merged or purged, and a visitor pays for each segment that is searched.
const SEGMENT_CHUNKS: u32 = 1 << 17;

impl Library {
    /// Replaces everything with `documents`, in that order. Only vectors are carried over.
    pub async fn rebuild(&self, documents: Vec<NewDocument>) -> Result<Vec<AddOutcome>> {
        let mut transaction = self.begin().await?;
        (0..transaction.before.segments.len()).for_each(|number| transaction.drop_segment(number));
        transaction.chunks = 0;
        let mut writer = SegmentWriter::new(Layout::Hosted, 0);
        let mut outcomes = Vec::new();
        for new in documents {
            let new = NewDocument { force: true, tags: new.tags.or(Some(Vec::new())), ..new };
            outcomes.push(transaction.add(new, &mut writer, SEGMENT_CHUNKS).await?);
        }
        transaction.push_segment(writer).await?;
        transaction.commit().await?;
        Ok(outcomes)
    }

    /// What a site's search box reads in place of `manifest`, which is of this library as it is
    /// now, and the blobs that only the box needs.
    pub fn for_search_box(&self, manifest: &[u8]) -> Result<(Vec<u8>, NewBlobs)> {
        let (mut manifest, mut blobs) = (Manifest::from_bytes(manifest)?, NewBlobs::default());
        let pinned = Vec::from_iter(manifest.curation.pins.iter().map(|pin| &*pin.source));
        for (entry, segment) in manifest.segments.iter_mut().zip(&self.snapshot().segments) {
            entry.header = segment.write_for_search_box(&pinned, &mut blobs);
            entry.vectors.clear();
        }
        Ok((Manifest { model: None, next_model: None, ..manifest }.to_bytes(), blobs))
    }

    /// The manifest, without the count of commits that led to it.
    pub fn timeless_manifest(&self) -> Vec<u8> {
        Manifest { generation: 1, ..self.snapshot().manifest.clone() }.to_bytes()
    }
}
