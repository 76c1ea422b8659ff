//! The text of a record that says it is Markdown or HTML.

use crate::errors::thrown;
use citelet_formats::markup;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = readMarkdown)]
pub fn read_markdown(text: &str) -> Result<Vec<u8>, JsValue> {
    Ok(markup::read_markdown(text).map_err(thrown)?.to_bytes())
}

#[wasm_bindgen(js_name = readHtml)]
pub fn read_html(text: &str) -> Result<Vec<u8>, JsValue> {
    Ok(markup::read_html(text).map_err(thrown)?.to_bytes())
}
