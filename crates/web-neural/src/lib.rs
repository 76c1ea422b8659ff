//! The wasm module that embeds and reranks. Errors are thrown as `Error`s with a `code`.

use citelet_document::{Error, Result};
use citelet_neural as neural;
use citelet_neural::{Encoder, Format, Input, Pooling, Runtime, Tokenizer, Weights};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn thrown(error: Error) -> JsValue {
    let value = js_sys::Error::new(&error.message);
    let _ = js_sys::Reflect::set(&value, &"code".into(), &error.code.as_ref().into());
    value.into()
}

fn setting<T: serde::de::DeserializeOwned>(name: &str) -> Result<T> {
    serde_json::from_value(name.into())
        .map_err(|error| Error::new("model-invalid", error.to_string()))
}

#[wasm_bindgen]
extern "C" {
    /// An encoder in another wasm module.
    #[wasm_bindgen(
        typescript_type = "{ run(ids: Uint32Array, types: Uint32Array): Float32Array; width: number }"
    )]
    pub type ForeignEncoder;
    #[wasm_bindgen(method, catch)]
    fn run(this: &ForeignEncoder, ids: &[u32], types: &[u32]) -> Result<Vec<f32>, js_sys::Error>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &ForeignEncoder) -> usize;
}

struct Foreign {
    encoder: ForeignEncoder,
    states: Vec<f32>,
}

impl Runtime for Foreign {
    fn max_tokens(&self) -> usize {
        usize::MAX
    }

    fn run(&mut self, input: &Input, _first_only: bool) -> Result<(&[f32], usize)> {
        let states = self.encoder.run(&input.ids, &input.types);
        self.states = states.map_err(|error| Error::new("model-invalid", error.message()))?;
        Ok((&self.states, self.encoder.width()))
    }
}

/// An encoder on either runtime.
#[wasm_bindgen]
pub struct Backbone(Box<dyn Runtime>);

#[wasm_bindgen]
impl Backbone {
    pub fn fused(config: &str, format: &str, weights: Vec<u8>) -> Result<Backbone, JsValue> {
        let load = || Encoder::new(config, &Weights::parse(setting::<Format>(format)?, weights)?);
        Ok(Self(Box::new(load().map_err(thrown)?)))
    }

    pub fn foreign(encoder: ForeignEncoder) -> Backbone {
        Self(Box::new(Foreign { encoder, states: Vec::new() }))
    }

    /// The last layer's states for these tokens, with which runtimes are compared.
    pub fn states(&mut self, ids: Vec<u32>) -> Result<Vec<f32>, JsValue> {
        let input = Input { types: vec![0; ids.len()], ids };
        Ok(self.0.run(&input, false).map_err(thrown)?.0.to_vec())
    }
}

#[wasm_bindgen]
pub struct Embedder(neural::Embedder);

#[wasm_bindgen]
impl Embedder {
    #[wasm_bindgen(constructor)]
    pub fn new(
        backbone: Backbone,
        tokenizer: &str,
        pooling: &str,
        window: usize,
    ) -> Result<Embedder, JsValue> {
        let load = || {
            let pooling = setting::<Pooling>(pooling)?;
            neural::Embedder::new(Tokenizer::new(tokenizer)?, backbone.0, pooling, window)
        };
        load().map(Self).map_err(thrown)
    }

    /// The texts' vectors, end to end.
    pub fn embed(&mut self, prefix: &str, texts: Vec<String>) -> Result<Vec<f32>, JsValue> {
        let vectors: Result<Vec<_>> = texts.iter().map(|text| self.0.embed(prefix, text)).collect();
        Ok(vectors.map_err(thrown)?.concat())
    }
}

#[wasm_bindgen]
pub struct Reranker(neural::Reranker);

#[wasm_bindgen]
impl Reranker {
    #[wasm_bindgen(constructor)]
    pub fn new(
        config: &str,
        format: &str,
        weights: Vec<u8>,
        tokenizer: &str,
    ) -> Result<Reranker, JsValue> {
        let load = || {
            let weights = Weights::parse(setting::<Format>(format)?, weights)?;
            neural::Reranker::new(Tokenizer::new(tokenizer)?, config, &weights)
        };
        load().map(Self).map_err(thrown)
    }

    pub fn score(&mut self, query: &str, passages: Vec<String>) -> Result<Vec<f32>, JsValue> {
        passages.iter().map(|passage| self.0.score(query, passage).map_err(thrown)).collect()
    }
}

/// A safetensors checkpoint with its large matrices as int8.
#[wasm_bindgen]
pub fn quantize(checkpoint: Vec<u8>) -> Result<Vec<u8>, JsValue> {
    neural::quantize(checkpoint).map_err(thrown)
}
