//! One batch of vectors with both a graph and codes, which a library never has.

use citelet::{
    Result,
    index::{
        codes::{self, Codes, Target},
        graph::{self, Graph},
        vectors::{Vector, Vectors, quantize},
    },
    storage::{BlobId, Blobs, NewBlobs, memory::MemoryStore},
};
use futures::FutureExt;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// As in a search with the default options.
const DEPTH: usize = 100;
const RESCORED: usize = 20;

fn now<T>(work: impl Future<Output = Result<T>>) -> T {
    work.now_or_never().expect("memory never waits").expect("the batch is sound")
}

/// The rows of the best ten.
fn best(mut found: Vec<(usize, f32)>) -> Vec<usize> {
    if found.len() > DEPTH {
        found.select_nth_unstable_by(DEPTH, |a, b| b.1.total_cmp(&a.1));
        found.truncate(DEPTH);
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found.iter().take(10).map(|(row, _)| *row).collect()
}

#[wasm_bindgen]
pub struct Batch {
    values: Vec<u8>,
    vectors: Vectors,
    graph: Option<Graph>,
    coded: Option<(Blobs, Rc<Codes>, Rc<Vec<u32>>)>,
}

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn new(all: &[f32], dimensions: usize) -> Self {
        let rows = Vec::from_iter(all.chunks(dimensions).map(|row| quantize(row).unwrap()));
        let values = Vectors::encode(&Vec::from_iter(rows.iter().map(|row| Vector(row))));
        let vectors = Vectors::decode(BlobId::of(&[]), values.clone()).unwrap();
        Self { values, vectors, graph: None, coded: None }
    }

    #[wasm_bindgen(js_name = buildGraph)]
    pub fn build_graph(&mut self) {
        let bytes = graph::build(self.values.clone()).unwrap();
        self.graph = Graph::decode(BlobId::of(&[]), &bytes, &self.vectors).ok();
    }

    #[wasm_bindgen(js_name = buildCodes)]
    pub fn build_codes(&mut self) {
        let (mut out, store) = (NewBlobs::default(), MemoryStore::default());
        let rows = Vec::from_iter((0..self.vectors.count()).map(|row| self.vectors.get(row)));
        let (id, packs) = now(codes::write(&rows, &mut out));
        store.blobs.borrow_mut().extend(out.into_vec());
        let codes = Codes::decode(id, &store.blobs.borrow()[&id], &packs).unwrap();
        let blobs = Blobs::new(Rc::new(store));
        now(blobs.cached(&[&codes.refinements[..], &codes.pages].concat()));
        self.coded = Some((blobs, Rc::new(codes), Rc::new((0..rows.len() as u32).collect())));
    }

    pub fn exact(&self, query: &[f32]) -> Vec<usize> {
        let query = quantize(query).unwrap();
        let rows = 0..self.vectors.count();
        best(rows.map(|row| (row, Vector(&query).cosine(self.vectors.get(row)))).collect())
    }

    pub fn graph(&self, query: &[f32]) -> Vec<usize> {
        let graph = self.graph.as_ref().expect("it was built");
        best(graph.search(&self.vectors, Vector(&quantize(query).unwrap())))
    }

    pub fn codes(&self, query: &[f32]) -> Vec<usize> {
        let (blobs, codes, chunks) = self.coded.as_ref().expect("they were built");
        let (codes, chunks, admitted_rows) = (codes.clone(), chunks.clone(), chunks.len());
        let targets = [Target { blobs, codes, chunks, admitted: None, admitted_rows }];
        let found =
            now(codes::nearest(&targets, Vector(&quantize(query).unwrap()), DEPTH, RESCORED));
        best(found.iter().map(|one| (one.chunk as usize, one.cosine)).collect())
    }
}
