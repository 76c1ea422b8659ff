//! A site's index, inflated by the browser: an inflater of our own would add to every visitor's download.

use async_trait::async_trait;
use citelet::{
    Result,
    storage::{BlobId, BlobRange, BlobSource},
};
use citelet_web_host::{HttpSource, bytes_of, settle};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Implemented in js/widget/keyword.ts.
    pub type Inflater;
    #[wasm_bindgen(method, catch)]
    fn inflate(this: &Inflater, deflated: &[u8]) -> Result<Promise, JsValue>;
}

pub struct Site(pub HttpSource, pub Inflater);

#[async_trait(?Send)]
impl BlobSource for Site {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        self.0.read_manifest().await
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        self.0.read_blob(id).await
    }

    /// It has no packs.
    async fn read_ranges(&self, _: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        Ok(Vec::new())
    }

    async fn inflate(&self, deflated: &[u8]) -> Option<Vec<u8>> {
        bytes_of(&settle(self.1.inflate(deflated), "").await.ok()?)
    }
}
