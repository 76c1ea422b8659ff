//! The engine module: the core's workflows, bound to JavaScript. It runs in a worker.

mod ask;
mod host;
mod indexed_db;
mod js_store;
mod library;
mod place;
mod query_models;
mod searcher;
mod study;
mod web_lock;

use citelet_web_host::Failure;
use wasm_bindgen::prelude::*;

/// Lets the bindings name the types that `citelet-typescript` generates.
#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "./core.ts";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen(js_name = generalWords)]
pub fn general_words(vocabulary: Vec<String>) -> Vec<String> {
    citelet::library::general_words(&vocabulary)
}

#[wasm_bindgen(js_name = buildGraph)]
pub fn build_graph(values: Vec<u8>) -> Result<Vec<u8>, Failure> {
    Ok(citelet::index::graph::build(values)?)
}
