//! Prepares a model's files, once, as it is installed.

use crate::errors::thrown;
use citelet_neural as neural;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// A safetensors checkpoint with its large matrices as int8.
#[wasm_bindgen]
pub fn quantize(checkpoint: Vec<u8>) -> Result<Vec<u8>, JsValue> {
    neural::quantize(checkpoint).map_err(thrown)
}

#[wasm_bindgen(js_name = externalFiles)]
pub fn external_files(onnx: &[u8]) -> Result<Vec<String>, JsValue> {
    neural::external_files(onnx).map_err(thrown)
}

#[wasm_bindgen(js_name = withExternalData)]
pub fn with_external_data(onnx: &[u8], files: Vec<Uint8Array>) -> Result<Vec<u8>, JsValue> {
    let files = Vec::from_iter(files.iter().map(Uint8Array::to_vec));
    neural::with_external_data(onnx, &files).map_err(thrown)
}
