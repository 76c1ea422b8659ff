//! Reads a bounded part of a document, from all over it: some passages, or the mean of some vectors.

use super::error::DocumentError;
use crate::{
    Result,
    index::{Segment, Snapshot, StoredChunk, StoredDocument},
    study::{groups::centroid, phrases::Phrases},
    text::Language,
};

/// So many vectors stand for a document, if there is time to read them.
pub const VECTORS_A_DOCUMENT: usize = 48;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub segment: &'a Segment,
    pub number: u32,
}

impl<'a> Member<'a> {
    pub fn at(snapshot: &'a Snapshot, source: &str) -> Result<Self> {
        let (segment, number) = snapshot.find(source).ok_or(DocumentError::NotFound { source })?;
        Ok(Self { segment: &snapshot.segments[segment], number })
    }

    /// Orders documents in a way that no merge changes.
    pub fn key(self) -> u64 {
        self.segment.document(self.number).key
    }

    pub fn chunks(self) -> usize {
        self.segment.chunks_of(self.number).len()
    }

    pub async fn info(self) -> Result<StoredDocument> {
        Ok(self.segment.record(self.number).await?.info)
    }

    fn spread(self, most: usize) -> impl Iterator<Item = u32> {
        let (first, all) = (self.segment.chunks_of(self.number).start, self.chunks() as u64);
        let count = all.min(most as u64);
        (0..count).map(move |at| first + (at * all / count) as u32)
    }

    pub async fn passages(self, most: usize) -> Result<Vec<StoredChunk>> {
        self.segment.read_some(&Vec::from_iter(self.spread(most))).await
    }

    pub async fn phrases(self, most_passages: usize) -> Result<Phrases> {
        Ok(Phrases::of(&self.passages(most_passages).await?, self.language()))
    }

    pub fn language(self) -> Language {
        self.segment.document(self.number).language
    }
}

/// For each document, the mean of up to `most` of its vectors. `None` if it has none yet.
pub async fn mean_vectors(
    snapshot: &Snapshot,
    members: &[Member<'_>],
    most: usize,
) -> Result<Vec<Option<Vec<u8>>>> {
    let mut found = vec![Vec::new(); members.len()];
    for (segment, model) in snapshot.segments.iter().zip(snapshot.manifest.model.iter().cycle()) {
        let own =
            members.iter().enumerate().filter(|(_, one)| std::ptr::eq(one.segment, &**segment));
        let (owners, chunks): (Vec<usize>, Vec<u32>) =
            own.flat_map(|(at, one)| one.spread(most).map(move |chunk| (at, chunk))).unzip();
        for (index, vector) in segment.vectors_of(&model.id, &chunks).await? {
            found[owners[index]].push(vector);
        }
    }
    found.iter().map(|own| (!own.is_empty()).then(|| centroid(own.iter())).transpose()).collect()
}
