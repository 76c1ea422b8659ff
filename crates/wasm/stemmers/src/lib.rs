//! The stemmers are a third of the search module's size, and an English site needs only one.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn stem(folded: &str, language: u8) -> String {
    citelet::text::stem(folded, language.into()).into_owned()
}
