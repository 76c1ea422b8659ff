use super::{graph::Graph, lazy::lazily, vectors::Vectors};
use crate::{
    Result,
    storage::{BatchEntry, Blobs},
};
use std::{cell::OnceCell, rc::Rc};

/// Vectors for some of a segment's chunks.
pub struct Batch {
    pub entry: BatchEntry,
    blobs: Rc<Blobs>,
    segment_chunks: u32,
    chunks: OnceCell<Vec<u32>>,
    vectors: OnceCell<Vectors>,
    graph: OnceCell<Graph>,
}

impl Batch {
    pub fn new(entry: BatchEntry, blobs: Rc<Blobs>, segment_chunks: u32) -> Self {
        let (chunks, vectors, graph) = Default::default();
        Self { entry, blobs, segment_chunks, chunks, vectors, graph }
    }

    /// The chunk of each row, in rising order.
    pub async fn chunks(&self) -> Result<&[u32]> {
        let load = async {
            let chunks: Vec<u32> = self.blobs.read_as(self.entry.chunks).await?;
            let fits = chunks.len() == self.entry.count as usize
                && chunks.is_sorted_by(|a, b| a < b)
                && chunks.last().is_some_and(|&chunk| chunk < self.segment_chunks);
            if fits { Ok(chunks) } else { Err(self.entry.chunks.damaged()) }
        };
        Ok(lazily(&self.chunks, load).await?)
    }

    pub async fn vectors(&self) -> Result<&Vectors> {
        let id = self.entry.values;
        let load = async {
            let vectors = Vectors::decode(id, self.blobs.read(id).await?)?;
            let fits = vectors.count() == self.entry.count as usize;
            if fits { Ok(vectors) } else { Err(id.damaged()) }
        };
        lazily(&self.vectors, load).await
    }

    pub async fn graph(&self) -> Result<Option<&Graph>> {
        let Some(id) = self.entry.graph else { return Ok(None) };
        let load = async { Graph::decode(id, &self.blobs.read(id).await?, self.vectors().await?) };
        lazily(&self.graph, load).await.map(Some)
    }
}
