//! One consistent state of a library.

use super::{Segment, document_key};
use crate::{
    Result,
    storage::{BLOB_MISSING, BlobId, BlobSource, Blobs, Manifest},
};
use std::rc::Rc;

pub struct Snapshot {
    pub manifest: Manifest,
    /// The manifest as stored; `None` before the first commit.
    pub stored: Option<Vec<u8>>,
    pub segments: Vec<Rc<Segment>>,
    pub blobs: Rc<Blobs>,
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
        let mut stored = self.blobs.manifest().await?;
        while stored != self.stored {
            match self.advance(stored.clone()).await {
                Err(error) if error.code == BLOB_MISSING => {
                    // A writer may have cleaned up between our two reads.
                    let newer = self.blobs.manifest().await?;
                    if newer == stored {
                        return Err(error);
                    }
                    stored = newer;
                }
                result => return result,
            }
        }
        Ok(self.clone())
    }

    /// The snapshot of another manifest, sharing what this one has loaded.
    pub async fn advance(&self, stored: Option<Vec<u8>>) -> Result<Rc<Self>> {
        let manifest =
            stored.as_deref().map_or_else(|| Ok(Manifest::default()), Manifest::from_bytes)?;
        let segments = crate::join::all(manifest.segments.iter().map(async |entry| {
            match self.segments.iter().find(|segment| segment.entry.header == entry.header) {
                Some(same) if same.entry == *entry => Ok(same.clone()),
                earlier => Segment::open(
                    entry.clone(),
                    self.blobs.clone(),
                    earlier.map(|segment| &**segment),
                )
                .await
                .map(Rc::new),
            }
        }))
        .await?;
        Ok(Rc::new(Self { manifest, stored, segments, blobs: self.blobs.clone() }))
    }

    /// False if the store holds no library.
    pub fn exists(&self) -> bool {
        self.manifest.generation > 0
    }

    /// The numbers of the live document's segment, and of the document in it.
    pub fn find(&self, source: &str) -> Option<(usize, u32)> {
        let key = document_key(source);
        self.segments
            .iter()
            .enumerate()
            .find_map(|(number, segment)| Some((number, segment.find(key)?)))
    }

    pub fn blob_ids(&self) -> impl Iterator<Item = BlobId> {
        self.segments.iter().flat_map(|segment| segment.blob_ids())
    }
}
