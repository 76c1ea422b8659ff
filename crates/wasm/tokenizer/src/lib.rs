//! The whole `tokenizers` library, as a wasm module that only models with other tokenizers load.

use citelet_neural::Tokenizer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct AnyTokenizer(citelet_neural::AnyTokenizer);

#[wasm_bindgen]
impl AnyTokenizer {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<AnyTokenizer, JsError> {
        console_error_panic_hook::set_once();
        citelet_neural::AnyTokenizer::new(json)
            .map(Self)
            .map_err(|error| JsError::new(&error.message))
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>, JsError> {
        self.0.tokens(text).map_err(|error| JsError::new(&error.message))
    }

    pub fn token(&self, id: u32) -> Option<String> {
        self.0.token(id)
    }

    pub fn id(&self, token: &str) -> Option<u32> {
        self.0.id(token)
    }

    /// Ids and their token types, alternating.
    pub fn template(&self, pair: bool) -> Result<Vec<u32>, JsError> {
        let template = self.0.template(pair).map_err(|error| JsError::new(&error.message))?;
        Ok(template.0.into_flattened())
    }
}
