//! The four kinds of model.

use crate::{
    errors::thrown,
    gpu::Batch,
    parts::{Backbone, Dense, Tokenizer, from_json, parse, setting},
};
use citelet_document::Result;
use citelet_neural::{self as neural, Activation, Encoder, TokenMatch};
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Embedder(neural::Embedder);

#[wasm_bindgen]
impl Embedder {
    #[wasm_bindgen(constructor)]
    pub fn new(
        backbone: Backbone,
        tokenizer: Tokenizer,
        pooling: &str,
        window: usize,
    ) -> Result<Embedder, JsValue> {
        let load = || neural::Embedder::new(tokenizer.0, backbone.0, setting(pooling)?, window);
        load().map(Self).map_err(thrown)
    }

    #[wasm_bindgen(js_name = addLayer)]
    pub fn add_layer(&mut self, layer: Dense) {
        self.0.dense.push(layer.0);
    }

    /// The texts' vectors, end to end.
    pub fn embed(&mut self, prefix: &str, texts: Vec<String>) -> Result<Vec<f32>, JsValue> {
        let vectors: Result<Vec<_>> = texts.iter().map(|text| self.0.embed(prefix, text)).collect();
        Ok(vectors.map_err(thrown)?.concat())
    }

    pub fn batch(&self, prefix: &str, texts: Vec<String>) -> Result<Batch, JsValue> {
        Batch::of(&texts, |text| self.0.windows(prefix, text))
    }

    /// As `embed`, from the pooled states of each window.
    pub fn finish(&self, batch: &Batch, pooled: &[f32]) -> Result<Vec<f32>, JsValue> {
        let vectors = batch.with_rows(pooled).map(|(windows, rows)| self.0.finish(windows, rows));
        Ok(vectors.collect::<Result<Vec<_>>>().map_err(thrown)?.concat())
    }
}

#[wasm_bindgen]
pub struct Reranker(neural::Reranker);

#[wasm_bindgen]
impl Reranker {
    pub fn fused(
        config: &str,
        format: &str,
        weights: Vec<u8>,
        tokenizer: Tokenizer,
        window: usize,
    ) -> Result<Reranker, JsValue> {
        let load = || {
            let weights = parse(format, weights)?;
            weights.expect_output(&["logits"])?;
            neural::Reranker::new(tokenizer.0, config, &weights, window)
        };
        load().map(Self).map_err(thrown)
    }

    /// `model` gives the score itself.
    pub fn whole(
        model: Backbone,
        tokenizer: Tokenizer,
        window: usize,
    ) -> Result<Reranker, JsValue> {
        neural::Reranker::whole(tokenizer.0, model.0, window).map(Self).map_err(thrown)
    }

    pub fn score(&mut self, query: &str, passages: Vec<String>) -> Result<Vec<f32>, JsValue> {
        passages.iter().map(|passage| self.0.score(query, passage).map_err(thrown)).collect()
    }

    pub fn batch(&self, query: &str, passages: Vec<String>) -> Result<Batch, JsValue> {
        Batch::of(&passages, |passage| self.0.windows(query, passage))
    }

    /// As `score`, from the first token's state in each window.
    pub fn finish(&self, batch: &Batch, firsts: &[f32]) -> Result<Vec<f32>, JsValue> {
        let score = |(windows, rows)| self.0.finish(windows, rows).map_err(thrown);
        batch.with_rows(firsts).map(score).collect()
    }
}

#[wasm_bindgen]
pub struct SparseEncoder(neural::SparseEncoder);

#[wasm_bindgen]
impl SparseEncoder {
    #[wasm_bindgen(constructor)]
    pub fn new(
        config: &str,
        format: &str,
        weights: Vec<u8>,
        tokenizer: Tokenizer,
        window: usize,
    ) -> Result<SparseEncoder, JsValue> {
        let load =
            || neural::SparseEncoder::new(tokenizer.0, config, &parse(format, weights)?, window);
        load().map(Self).map_err(thrown)
    }

    #[wasm_bindgen(unchecked_return_type = "[term: string, impact: number][]")]
    pub fn encode(&mut self, text: &str) -> Result<Array, JsValue> {
        let terms = self.0.encode(text).map_err(thrown)?.into_iter();
        Ok(terms.map(|(term, impact)| Array::of2(&term.into(), &impact.into())).collect())
    }
}

#[wasm_bindgen]
pub struct LateInteraction(neural::LateInteraction);

#[wasm_bindgen]
impl LateInteraction {
    /// With no `layers`, the projection is among the weights. `markers` is JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(
        config: &str,
        format: &str,
        weights: Vec<u8>,
        tokenizer: Tokenizer,
        window: usize,
        layers: Vec<Dense>,
        markers: &str,
    ) -> Result<LateInteraction, JsValue> {
        let load = || {
            let weights = parse(format, weights)?;
            let mut projection = Vec::from_iter(layers.into_iter().map(|layer| layer.0));
            if projection.is_empty() {
                projection.push(neural::Dense::new(&weights, Activation::Identity)?);
            }
            let encoder = Encoder::new(config, &weights)?;
            neural::LateInteraction::new(
                tokenizer.0,
                encoder,
                projection,
                window,
                from_json(markers)?,
            )
        };
        load().map(Self).map_err(thrown)
    }

    #[wasm_bindgen(
        unchecked_return_type = "[score: number, matches: [query: string, passage: string, cosine: number][]][]"
    )]
    pub fn align(&mut self, query: &str, passages: Vec<String>) -> Result<Array, JsValue> {
        let of_match = |TokenMatch { query, passage, cosine }| {
            Array::of3(&query.into(), &passage.into(), &cosine.into())
        };
        let alignments = self.0.align(query, &passages).map_err(thrown)?.into_iter();
        let pair = |own: neural::Alignment| {
            let matches: Array = own.matches.into_iter().map(of_match).collect();
            Array::of2(&own.score.into(), &matches)
        };
        Ok(alignments.map(pair).collect())
    }
}
