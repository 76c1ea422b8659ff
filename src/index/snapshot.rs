//! One consistent state of a library.

use super::{Segment, document_key};
use crate::{
    Result,
    storage::{BlobId, BlobSource, Blobs, Manifest, SegmentEntry, retry_on_missing_blob},
};
use std::rc::Rc;

pub struct Snapshot {
    pub manifest: Manifest,
    /// The manifest as stored; `None` before the first commit.
    pub stored: Option<Vec<u8>>,
    pub segments: Vec<Rc<Segment>>,
    pub blobs: Rc<Blobs>,
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.stored == other.stored
    }
}

impl Snapshot {
    pub async fn open(source: Rc<dyn BlobSource>) -> Result<Rc<Self>> {
        let blobs = Rc::new(Blobs::new(source));
        Rc::new(Self { manifest: Manifest::default(), stored: None, segments: Vec::new(), blobs })
            .latest()
            .await
    }

    /// The state that the store holds now: this very snapshot if nothing has changed.
    pub async fn latest(self: &Rc<Self>) -> Result<Rc<Self>> {
        let reload = async || self.blobs.manifest().await;
        let open = async |stored: &Option<Vec<u8>>| {
            if *stored == self.stored {
                Ok(self.clone())
            } else {
                self.advance(stored.clone()).await
            }
        };
        retry_on_missing_blob(reload().await?, open, reload).await
    }

    /// The snapshot of another manifest, sharing what this one has loaded.
    pub async fn advance(&self, stored: Option<Vec<u8>>) -> Result<Rc<Self>> {
        let manifest =
            stored.as_deref().map_or_else(|| Ok(Manifest::default()), Manifest::from_bytes)?;
        let open = async |entry: &SegmentEntry| {
            let earlier = self.segments.iter().find(|segment| segment.entry.header == entry.header);
            if let Some(same) = earlier.filter(|segment| segment.entry == *entry) {
                return Ok(same.clone());
            }
            Segment::open(entry.clone(), self.blobs.clone(), earlier.map(Rc::as_ref))
                .await
                .map(Rc::new)
        };
        let segments = crate::join::all(manifest.segments.iter().map(&open)).await?;
        Ok(Rc::new(Self { manifest, stored, segments, blobs: self.blobs.clone() }))
    }

    /// False if the store holds no library.
    pub fn exists(&self) -> bool {
        self.manifest.generation > 0
    }

    /// The numbers of the live document's segment, and of the document in it.
    pub fn find(&self, source: &str) -> Option<(usize, u32)> {
        self.find_key(document_key(source))
    }

    pub fn find_key(&self, key: u64) -> Option<(usize, u32)> {
        (0..).zip(&self.segments).find_map(|(number, segment)| Some((number, segment.find(key)?)))
    }

    /// The chunks of all documents that are not deleted.
    pub fn chunks(&self) -> u32 {
        self.segments.iter().map(|segment| segment.live.chunks).sum()
    }

    /// Without those of [word vectors](super::word_vectors).
    pub fn blob_ids(&self) -> impl Iterator<Item = BlobId> {
        let of_segments = self.segments.iter().flat_map(|segment| segment.blob_ids());
        of_segments.chain(self.manifest.loose_blobs())
    }
}
