//! A library as files on a static host.

use crate::{js_store::JsStore, library::Library};
use citelet_web_host::{Failure, from_js};
use std::{collections::BTreeSet, rc::Rc};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Library {
    pub async fn publish(&self, to: JsStore, extras: JsValue) -> Result<(), Failure> {
        Ok(self.0.publish(Rc::new(to), from_js(extras, "invalid-option")?).await?)
    }

    #[wasm_bindgen(js_name = blobIds)]
    pub fn blob_ids(&self) -> Vec<String> {
        let ids: BTreeSet<_> = self.0.snapshot().blob_ids().collect();
        ids.iter().map(ToString::to_string).collect()
    }
}
