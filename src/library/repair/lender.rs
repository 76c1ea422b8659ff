//! Carries vectors over from a segment that has lost its header or its text keys, and so cannot
//! lend them by text as others do. Embedding a large segment again would take hours.

use super::salvage::Remains;
use crate::{
    Result,
    index::{Batch, Record, batching, vectors::Vector},
    storage::{BatchEntry, Blobs, Layout, Output},
};
use std::{collections::BTreeMap, mem};

#[derive(Default)]
pub struct Lender {
    batches: Vec<BatchEntry>,
    /// Each document's first chunk, and then the number of chunks.
    starts: Vec<u32>,
    /// Since the last loan: each chunk's new number and its old one.
    offered: Vec<(u32, u32)>,
}

impl Lender {
    pub async fn of(remains: &Remains<'_>, blobs: &Blobs) -> Result<Self> {
        let mut starts = vec![0_u32];
        for record in (0..).map_while(|number| remains.record(number)) {
            starts.push(starts[starts.len() - 1].saturating_add(record.info.chunks));
        }
        let chunks = starts[starts.len() - 1].min(1 << 24);
        let batches = remains.damage.whole_batches(&remains.entry.vectors, blobs, chunks).await?;
        Ok(Self { batches, starts, offered: Vec::new() })
    }

    /// The document has been cut into chunks with these keys, which are numbered from `first`.
    pub fn offer(&mut self, remains: &Remains, document: u32, first: u32, keys: &[u64]) {
        let is_same = |record: &Record| record.chunks_key == Record::key_of_chunks(keys);
        if let Some(&old) = self.starts.get(document as usize)
            && remains.record(document).is_some_and(is_same)
        {
            self.offered.extend((first..).zip(old..u32::MAX).take(keys.len()));
        }
    }

    pub async fn lend(&mut self, blobs: &Blobs, out: &mut dyn Output) -> Result<Vec<BatchEntry>> {
        let offered = mem::take(&mut self.offered);
        let mut by_model = BTreeMap::<&str, Vec<(u32, Vec<u8>)>>::new();
        for entry in &self.batches {
            let batch = Batch::new(entry, blobs, u32::MAX);
            let chunks = batch.chunks().await?;
            let row = |(new, old): &(u32, u32)| Some((*new, chunks.binary_search(old).ok()?));
            let (new, rows): (Vec<_>, Vec<_>) = offered.iter().filter_map(row).unzip();
            let found = new.into_iter().zip(batch.rows(&rows).await?);
            by_model.entry(&entry.model).or_default().extend(found);
        }
        let mut lent = Vec::new();
        for (model, found) in by_model {
            let rows = found.iter().map(|(chunk, bytes)| (*chunk, Vector(bytes))).collect();
            lent.extend(batching::write(model, rows, Layout::Packed, out).await?);
        }
        Ok(lent)
    }
}
