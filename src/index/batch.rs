//! Reads the vectors of some of a segment's chunks. A small batch is plain: one blob that is
//! scanned, or walked through a graph. A large one is [coded](super::codes).

use super::{
    codes::Codes,
    graph::Graph,
    vectors::{Vector, Vectors},
};
use crate::{
    Result,
    storage::{BatchEntry, Blobs, decode},
};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub entry: &'a BatchEntry,
    pub blobs: &'a Blobs,
    segment_chunks: u32,
}

impl<'a> Batch<'a> {
    pub fn new(entry: &'a BatchEntry, blobs: &'a Blobs, segment_chunks: u32) -> Self {
        Self { entry, blobs, segment_chunks }
    }

    pub fn is_coded(&self) -> bool {
        !self.entry.packs.is_empty()
    }

    /// The chunk of each row, in rising order.
    pub async fn chunks(&self) -> Result<Rc<Vec<u32>>> {
        let id = self.entry.chunks;
        let load = async {
            let chunks: Vec<u32> = decode(id, &self.blobs.read(id).await?)?;
            if chunks.is_sorted_by(|a, b| a < b) { Ok(chunks) } else { Err(id.damaged()) }
        };
        let chunks = self.blobs.kept(id, load).await?;
        let fits = chunks.len() == self.entry.count as usize
            && chunks.last().is_some_and(|&chunk| chunk < self.segment_chunks);
        if fits { Ok(chunks) } else { Err(id.damaged()) }
    }

    fn expect_count<T>(&self, count: usize, value: T) -> Result<T> {
        if count == self.entry.count as usize {
            Ok(value)
        } else {
            Err(self.entry.values.damaged())
        }
    }

    /// Of a plain batch.
    pub async fn vectors(&self) -> Result<Rc<Vectors>> {
        let vectors = self.blobs.kept(self.entry.values, self.read_all()).await?;
        self.expect_count(vectors.count(), vectors)
    }

    /// Of a coded batch.
    pub async fn codes(&self) -> Result<Rc<Codes>> {
        let id = self.entry.values;
        let load = async { Codes::decode(id, &self.blobs.read(id).await?, &self.entry.packs) };
        let codes = self.blobs.kept(id, load).await?;
        self.expect_count(codes.count(), codes)
    }

    pub async fn graph(&self) -> Result<Option<Rc<Graph>>> {
        let Some(id) = self.entry.graph.filter(|_| !self.is_coded()) else { return Ok(None) };
        let load =
            async { Graph::decode(id, &self.blobs.read(id).await?, &*self.vectors().await?) };
        let graph = self.blobs.kept(id, load).await?;
        self.expect_count(graph.count(), Some(graph))
    }

    pub async fn dimensions(&self) -> Result<usize> {
        Ok(match self.is_coded() {
            true => self.codes().await?.dimensions,
            false => self.vectors().await?.dimensions(),
        })
    }

    /// The bytes of these rows' [vectors](Vector).
    pub async fn rows(&self, rows: &[usize]) -> Result<Vec<Vec<u8>>> {
        let mut found = Vec::with_capacity(rows.len());
        if self.is_coded() && !rows.is_empty() {
            let mut keep = |_, vector: Vector| found.push(vector.0.to_vec());
            self.codes().await?.visit_rows(self.blobs, rows, &mut keep).await?;
        } else if !rows.is_empty() {
            let vectors = self.vectors().await?;
            found.extend(rows.iter().map(|&row| vectors.get(row).0.to_vec()));
        }
        Ok(found)
    }

    /// Every vector, past the cache.
    pub async fn read_all(&self) -> Result<Vectors> {
        let id = self.entry.values;
        let bytes = match self.is_coded() {
            true => self.codes().await?.read_all(self.blobs).await?,
            false => self.blobs.read(id).await?,
        };
        let vectors = Vectors::decode(id, bytes)?;
        self.expect_count(vectors.count(), vectors)
    }
}
