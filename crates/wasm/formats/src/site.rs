//! The pages of a site: read in workers, then cleaned together.

use crate::errors::thrown;
use citelet_formats::site::{self, Page};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = readPage)]
pub fn read_page(path: &str, bytes: &[u8]) -> Result<Vec<u8>, JsValue> {
    Ok(Page::read(path, bytes).map_err(thrown)?.to_bytes())
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Site(Vec<Page>);

#[wasm_bindgen]
impl Site {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes what `readPage` gave.
    pub fn add(&mut self, page: &[u8]) -> Result<(), JsValue> {
        self.0.push(Page::from_bytes(page).map_err(thrown)?);
        Ok(())
    }

    /// Returns a list of `Cleaned` (js/publish/site/pages.ts), by path.
    pub fn clean(&mut self) -> String {
        site::clean(&mut self.0);
        let describe = |page: &Page| {
            json!({
                "path": page.path,
                "url": page.url(),
                "skip": page.skip,
                "language": page.document.language,
                "tags": page.filters,
                "metadata": page.meta,
                "sortKeys": page.sort_keys,
                "wordWeights": page.word_weights,
            })
        };
        serde_json::Value::from_iter(self.0.iter().map(describe)).to_string()
    }

    #[wasm_bindgen(js_name = takeDocument)]
    pub fn take_document(&mut self, index: usize) -> Vec<u8> {
        std::mem::take(&mut self.0[index].document).to_bytes()
    }
}
