//! The wasm module that runs the models. Errors are thrown as `Error`s with a `code`.

mod errors;
mod files;
mod foreign;
mod gpu;
mod models;
mod parts;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
