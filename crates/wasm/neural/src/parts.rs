//! What the models are put together from.

use crate::{
    errors::{ShellError, thrown},
    foreign::{ForeignEncoder, ForeignRuntime, ForeignTokenizer},
};
use citelet_document::Result;
use citelet_neural::{
    self as neural, BertTokenizer, Encoder, Format, HIDDEN_STATES, Input, Runtime, Weights,
};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| ShellError::UnknownSetting { cause }.into())
}

pub fn setting<T: DeserializeOwned>(name: &str) -> Result<T> {
    from_json(&format!("\"{name}\""))
}

pub fn parse(format: &str, weights: Vec<u8>) -> Result<Weights> {
    Weights::parse(setting(format)?, weights)
}

#[wasm_bindgen]
pub struct Tokenizer(pub(crate) Box<dyn neural::Tokenizer>);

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
pub struct Backbone(pub(crate) Box<dyn Runtime>);

#[wasm_bindgen]
impl Backbone {
    pub fn fused(config: &str, format: &str, weights: Vec<u8>) -> Result<Backbone, JsValue> {
        let load = || {
            let weights = parse(format, weights)?;
            weights.expect_output(HIDDEN_STATES)?;
            Encoder::new(config, &weights)
        };
        Ok(Self(Box::new(load().map_err(thrown)?)))
    }

    pub fn foreign(encoder: ForeignEncoder) -> Backbone {
        Self(ForeignRuntime::boxed(encoder))
    }

    /// The last layer's states for these tokens, with which runtimes are compared.
    pub fn states(&mut self, ids: Vec<u32>) -> Result<Vec<f32>, JsValue> {
        let input = Input { types: vec![0; ids.len()], ids, unattended: 0 };
        Ok(self.0.run(&input, false).map_err(thrown)?.0.to_vec())
    }
}

#[wasm_bindgen]
pub struct Dense(pub(crate) neural::Dense);

#[wasm_bindgen]
impl Dense {
    #[wasm_bindgen(constructor)]
    pub fn new(safetensors: Vec<u8>, activation: &str) -> Result<Dense, JsValue> {
        let load = || {
            let weights = Weights::parse(Format::Safetensors, safetensors)?;
            neural::Dense::new(&weights, setting(activation)?)
        };
        load().map(Self).map_err(thrown)
    }
}
