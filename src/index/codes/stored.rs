//! A coded batch as it is stored and held. Its vectors lie in the order of their lists: a *slot* is
//! a place in that order, and a *row* is one in the order of the chunks.

use super::{
    estimate::{BLOCK_ROWS, Factors},
    rotation::padded,
};
use crate::{
    Result,
    index::vectors::{Vector, Vectors},
    storage::{BlobId, Blobs, Piece, Weighed, decode},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A row's number fits in two bytes, and a purge or a merge holds one batch in memory.
pub const MAX_ROWS: usize = 1 << 16;
/// Pages of about the size of a dictionary's shards or less, for a model of 384 dimensions.
pub(super) const REFINEMENTS_A_PAGE: usize = 128;
pub(super) const VECTORS_A_PAGE: usize = 16;
const PAGES_AT_A_TIME: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored<'a> {
    /// As [`Vectors`].
    pub centroids: &'a [u8],
    /// The slot at which each centroid's list ends.
    pub ends: Vec<u32>,
    /// By slot.
    pub rows: &'a [u8],
    pub signs: &'a [u8],
    pub factors: &'a [u8],
    pub refinements: Vec<Piece>,
    pub pages: Vec<Piece>,
}

pub struct Codes {
    pub dimensions: usize,
    pub(super) centroids: Vectors,
    ends: Vec<u32>,
    pub(super) row_of: Vec<u16>,
    slot_of: Vec<u16>,
    signs: Vec<[u8; BLOCK_ROWS]>,
    /// By slot, to the end of the last block.
    pub(super) factors: Vec<Factors>,
    pub refinements: Vec<Piece>,
    pub pages: Vec<Piece>,
}

impl Codes {
    /// `packs` are the blobs that the manifest keeps for it.
    pub fn decode(id: BlobId, bytes: &[u8], packs: &[BlobId]) -> Result<Self> {
        let stored: Stored = decode(id, bytes)?;
        let centroids = Vectors::decode(id, stored.centroids.to_vec())?;
        let row_of =
            Vec::from_iter(stored.rows.as_chunks().0.iter().copied().map(u16::from_le_bytes));
        let (count, dimensions) = (row_of.len(), centroids.dimensions());
        let mut slot_of = vec![None; count];
        for (slot, &row) in row_of.iter().enumerate() {
            *slot_of.get_mut(usize::from(row)).ok_or_else(|| id.damaged())? = Some(slot as u16);
        }
        let slots = count.next_multiple_of(BLOCK_ROWS);
        let pieces = || stored.refinements.iter().chain(&stored.pages);
        let is_sound = count <= MAX_ROWS
            && stored.ends.len() == centroids.count()
            && stored.ends.is_sorted()
            && stored.ends.last() == Some(&(count as u32))
            && stored.signs.len() == slots * padded(dimensions) / 8
            && stored.factors.len() == slots * size_of::<Factors>()
            && stored.refinements.len() == count.div_ceil(REFINEMENTS_A_PAGE)
            && stored.pages.len() == count.div_ceil(VECTORS_A_PAGE)
            && pieces().all(|piece| packs.contains(&piece.blob));
        let slot_of = slot_of.into_iter().collect::<Option<_>>().filter(|_| is_sound);
        Ok(Self {
            dimensions,
            centroids,
            ends: stored.ends,
            row_of,
            slot_of: slot_of.ok_or_else(|| id.damaged())?,
            signs: stored.signs.as_chunks().0.to_vec(),
            factors: stored.factors.as_chunks().0.as_chunks().0.to_vec(),
            refinements: stored.refinements,
            pages: stored.pages,
        })
    }

    pub fn count(&self) -> usize {
        self.row_of.len()
    }

    pub(super) fn slots_of(&self, list: usize) -> Range<usize> {
        list.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[list] as usize
    }

    /// The signs of the block that has this slot.
    #[inline]
    pub(super) fn block_of(&self, slot: usize) -> &[[u8; BLOCK_ROWS]] {
        let bytes = padded(self.dimensions) / 8;
        &self.signs[slot / BLOCK_ROWS * bytes..][..bytes]
    }

    /// The slot's finer factors and its magnitudes, from its page of refinements.
    pub(super) fn refinement<'a>(
        &self,
        page: &'a [u8],
        slot: usize,
    ) -> Result<(Factors, &'a [u8])> {
        let bytes = size_of::<Factors>() + padded(self.dimensions) / 4;
        let own = page.chunks_exact(bytes).nth(slot % REFINEMENTS_A_PAGE);
        let own = own.ok_or_else(|| self.refinements[slot / REFINEMENTS_A_PAGE].blob.damaged())?;
        let factors = own.as_chunks().0;
        Ok(([factors[0], factors[1]], &own[size_of::<Factors>()..]))
    }

    /// The slot's vector, from its page.
    pub(super) fn vector<'a>(&self, page: &'a [u8], slot: usize) -> Result<Vector<'a>> {
        Vector::among(page, self.dimensions, slot % VECTORS_A_PAGE)
            .ok_or_else(|| self.pages[slot / VECTORS_A_PAGE].blob.damaged())
    }

    /// Every row, in the order that reads each page once.
    pub fn rows_by_page(&self) -> impl Iterator<Item = usize> {
        self.row_of.iter().map(|&row| row.into())
    }

    /// Visits each of the rows with its vector.
    pub async fn visit_rows(
        &self,
        blobs: &Blobs,
        rows: &[usize],
        visit: &mut dyn FnMut(usize, Vector),
    ) -> Result<()> {
        let slot = |row: &usize| usize::from(self.slot_of[*row]);
        let runs = rows.chunk_by(|a, b| slot(a) / VECTORS_A_PAGE == slot(b) / VECTORS_A_PAGE);
        for runs in Vec::from_iter(runs).chunks(PAGES_AT_A_TIME) {
            let pieces = runs.iter().map(|run| self.pages[slot(&run[0]) / VECTORS_A_PAGE]);
            for (run, page) in runs.iter().zip(blobs.cached(&Vec::from_iter(pieces)).await?) {
                for row in *run {
                    visit(*row, self.vector(&page, slot(row))?);
                }
            }
        }
        Ok(())
    }

    /// Every vector, as [`Vectors`], past the cache.
    pub async fn read_all(&self, blobs: &Blobs) -> Result<Vec<u8>> {
        let mut pages = Vec::new();
        for pieces in self.pages.chunks(PAGES_AT_A_TIME) {
            pages.extend(blobs.contents(pieces).await?);
        }
        let slots = self.slot_of.iter().map(|&slot| usize::from(slot));
        let vectors = slots.map(|slot| self.vector(&pages[slot / VECTORS_A_PAGE], slot));
        Ok(Vectors::encode(&vectors.collect::<Result<Vec<_>>>()?))
    }
}

impl Weighed for Codes {
    fn bytes(&self) -> usize {
        let rows = self.row_of.bytes() + self.slot_of.bytes() + self.signs.bytes();
        let pieces = self.refinements.bytes() + self.pages.bytes();
        self.centroids.bytes() + rows + self.factors.bytes() + pieces
    }
}
