//! The wasm module that embeds and reranks. Errors are thrown as `Error`s with a `code`.

mod errors;
mod foreign;

use citelet_document::Result;
use citelet_neural as neural;
use citelet_neural::{BertTokenizer, Encoder, Format, Input, Pooling, Runtime, Weights};
use errors::{ShellError, thrown};
use foreign::{ForeignEncoder, ForeignRuntime, ForeignTokenizer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn setting<T: serde::de::DeserializeOwned>(name: &str) -> Result<T> {
    serde_json::from_value(name.into()).map_err(|cause| ShellError::UnknownSetting { cause }.into())
}

#[wasm_bindgen]
pub struct Tokenizer(Box<dyn neural::Tokenizer>);

#[wasm_bindgen]
impl Tokenizer {
    /// Nothing for a file that describes another tokenizer.
    pub fn bert(json: &str) -> Option<Tokenizer> {
        Some(Self(Box::new(BertTokenizer::new(json)?)))
    }

    pub fn foreign(tokenizer: ForeignTokenizer) -> Tokenizer {
        Self(Box::new(tokenizer))
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>, JsValue> {
        self.0.tokens(text).map_err(thrown)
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
        Self(Box::new(ForeignRuntime { encoder, states: Vec::new() }))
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
        tokenizer: Tokenizer,
        pooling: &str,
        window: usize,
    ) -> Result<Embedder, JsValue> {
        let load = || {
            let pooling = setting::<Pooling>(pooling)?;
            neural::Embedder::new(tokenizer.0, backbone.0, pooling, window)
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
        tokenizer: Tokenizer,
    ) -> Result<Reranker, JsValue> {
        let load = || {
            let weights = Weights::parse(setting::<Format>(format)?, weights)?;
            neural::Reranker::new(tokenizer.0, config, &weights)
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
