//! Parts that live in wasm modules of their own, since they are large and seldom needed.

use crate::errors::ShellError;
use citelet_document::{Error, Result};
use citelet_neural::{Input, Runtime, Template, Tokenizer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('./tract.js').TractEncoder")]
    pub type ForeignEncoder;
    #[wasm_bindgen(method, catch)]
    fn run(this: &ForeignEncoder, ids: &[u32], types: &[u32]) -> Result<Vec<f32>, js_sys::Error>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &ForeignEncoder) -> usize;

    #[wasm_bindgen(typescript_type = "import('./tokenizer.js').AnyTokenizer")]
    pub type ForeignTokenizer;
    #[wasm_bindgen(method, catch, js_name = tokens)]
    fn split(this: &ForeignTokenizer, text: &str) -> Result<Vec<u32>, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = template)]
    fn layout(this: &ForeignTokenizer, pair: bool) -> Result<Vec<u32>, js_sys::Error>;
    #[wasm_bindgen(method, js_name = token)]
    fn token_of(this: &ForeignTokenizer, id: u32) -> Option<String>;
    #[wasm_bindgen(method, js_name = id)]
    fn id_of(this: &ForeignTokenizer, token: &str) -> Option<u32>;
}

fn caught(error: js_sys::Error) -> Error {
    ShellError::Foreign { message: error.message().into() }.into()
}

pub struct ForeignRuntime {
    encoder: ForeignEncoder,
    states: Vec<f32>,
    pools: bool,
}

impl ForeignRuntime {
    pub fn boxed(encoder: ForeignEncoder) -> Box<dyn Runtime> {
        Box::new(Self { encoder, states: Vec::new(), pools: false })
    }
}

impl Runtime for ForeignRuntime {
    fn max_tokens(&self) -> usize {
        usize::MAX
    }

    fn run(&mut self, input: &Input, _first_only: bool) -> Result<(&[f32], usize)> {
        self.states = self.encoder.run(&input.ids, &input.types).map_err(caught)?;
        let width = self.encoder.width();
        self.pools |= self.states.len() < width * input.ids.len();
        Ok((&self.states, width))
    }

    fn pools(&self) -> bool {
        self.pools
    }
}

impl Tokenizer for ForeignTokenizer {
    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        self.split(text).map_err(caught)
    }

    fn template(&self, pair: bool) -> Result<Template> {
        Ok(Template(self.layout(pair).map_err(caught)?.as_chunks().0.to_vec()))
    }

    fn token(&self, id: u32) -> Option<String> {
        self.token_of(id)
    }

    fn id(&self, token: &str) -> Option<u32> {
        self.id_of(token)
    }
}
