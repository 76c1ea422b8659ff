//! What `citelet site` needs of a library, beyond the usual.

use crate::library::{Library, new_document};
use citelet_web_host::{Failure, to_js};
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Library {
    pub async fn rebuild(&self, additions: Array) -> Result<JsValue, Failure> {
        let documents = additions.iter().map(new_document).collect::<citelet::Result<_>>()?;
        to_js(&self.0.rebuild(documents).await?)
    }

    #[wasm_bindgen(js_name = timelessManifest)]
    pub fn timeless_manifest(&self) -> Vec<u8> {
        self.0.timeless_manifest()
    }
}
