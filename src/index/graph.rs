//! An HNSW graph over a large plain batch of vectors. `instant-distance` can neither insert nor delete,
//! which suits immutable segments.

use super::vectors::{Vector, Vectors};
use crate::{
    Result,
    storage::{BlobId, Weighed, decode, encode},
};
use instant_distance::{Builder, Heuristic, Hnsw, Point, Search};
use serde::{Deserialize, Serialize};

/// Below this, a scan is as quick as a walk; see docs/performance.md.
pub const MIN_VECTORS: u32 = 8192;
/// How many neighbours a search returns. docs/performance.md has the recall that this gives.
pub const EF_SEARCH: usize = 160;
/// instant-distance's default.
const EF_CONSTRUCTION: usize = 100;
const SEED: u64 = 0x0c17_e1e7;

/// A stored node is only a row number, so the graph does not hold the vectors a second time.
#[derive(Clone, Serialize, Deserialize)]
struct Node<'a> {
    row: u32,
    /// A query, or a node while the graph is built: its own vector, and those of the rows.
    #[serde(skip)]
    known: Option<(Vector<'a>, &'a Vectors)>,
}

impl Point for Node<'_> {
    #[inline]
    fn distance(&self, other: &Self) -> f32 {
        match (self.known, other.known) {
            (Some((vector, rows)), _) => 1.0 - vector.cosine(rows.get(other.row as usize)),
            (None, Some(_)) => other.distance(self),
            (None, None) => unreachable!("a search compares nodes with its query only"),
        }
    }
}

pub struct Graph(Hnsw<Node<'static>>, usize);

impl Weighed for Graph {
    /// The lowest layer has twice the links of the others, which are far smaller.
    fn bytes(&self) -> usize {
        self.count() * (size_of::<Node>() + 3 * size_of::<Links>())
    }
}

/// From the blob of a batch's values to the blob of its graph. Slow: run it off the engine's thread.
pub fn build(values: Vec<u8>) -> Result<Vec<u8>> {
    let vectors = Vectors::decode(BlobId::of(&values), values)?;
    let node = |row| Node { row: row as u32, known: Some((vectors.get(row), &vectors)) };
    // By default pruned links are put back until a node has 64, and a build takes ten times the work.
    let pruning = Heuristic { extend_candidates: false, keep_pruned: false };
    let builder = Builder::default().seed(SEED).select_heuristic(Some(pruning));
    let builder = builder.ef_construction(EF_CONSTRUCTION).ef_search(EF_SEARCH);
    Ok(encode(&builder.build_hnsw((0..vectors.count()).map(node).collect()).0))
}

/// `Hnsw` as it is stored. Its fields are private, and its search follows links unchecked.
#[derive(Deserialize)]
struct Stored {
    ef_search: usize,
    rows: Vec<u32>,
    lowest_layer: Vec<[Links; 2]>,
    layers: Vec<Vec<Links>>,
}

type Links = [u32; 32];
const NO_LINK: u32 = u32::MAX;

impl Stored {
    /// A search starts at node 0 of the top layer, and goes down at whichever node it has reached.
    fn is_sound(&self, vectors: usize) -> bool {
        let stay_within = |links: &[Links], nodes: usize| {
            links.as_flattened().iter().all(|&link| link == NO_LINK || (link as usize) < nodes)
        };
        let sizes = [vectors].into_iter().chain(self.layers.iter().map(Vec::len)).chain([1]);
        self.ef_search <= vectors.max(EF_SEARCH)
            && [self.rows.len(), self.lowest_layer.len()] == [vectors; 2]
            && self.rows.iter().all(|&row| (row as usize) < vectors)
            && sizes.is_sorted_by(|below, above| below >= above)
            && stay_within(self.lowest_layer.as_flattened(), vectors)
            && self.layers.iter().all(|layer| stay_within(layer, layer.len()))
    }
}

impl Graph {
    pub fn decode(id: BlobId, bytes: &[u8], vectors: &Vectors) -> Result<Self> {
        let is_sound = decode::<Stored>(id, bytes)?.is_sound(vectors.count());
        if is_sound { Ok(Self(decode(id, bytes)?, vectors.count())) } else { Err(id.damaged()) }
    }

    /// Of its nodes.
    pub fn count(&self) -> usize {
        self.1
    }

    /// The nearest rows, each with its cosine.
    pub fn search(&self, vectors: &Vectors, query: Vector) -> Vec<(usize, f32)> {
        let graph: &Hnsw<Node> = &self.0;
        let mut search = Search::default();
        let found = graph.search(&Node { row: 0, known: Some((query, vectors)) }, &mut search);
        let rows = found.map(|item| item.point.row as usize);
        rows.map(|row| (row, query.cosine(vectors.get(row)))).collect()
    }
}
