//! A store that JavaScript implements: a folder or a bucket under Node, or a zip.

use crate::web_lock::Release;
use async_trait::async_trait;
use citelet::{
    Result,
    storage::{BlobId, BlobRange, BlobSource, Lock, PROMPT_SECONDS, SharedStore, Store},
};
use citelet_web_host::{bytes_of, settle};
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;

const FAILED: &str = "storage-failed";

#[wasm_bindgen]
extern "C" {
    /// `Store` in js/stores/types.ts.
    pub type JsStore;
    #[wasm_bindgen(method, catch, js_name = readManifest)]
    fn js_read_manifest(this: &JsStore) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readBlob)]
    fn js_read_blob(this: &JsStore, id: String) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readRanges)]
    fn js_read_ranges(this: &JsStore, ranges: Array) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = lock)]
    fn js_lock(this: &JsStore) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeBlobs)]
    fn js_write_blobs(this: &JsStore, blobs: Array) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeManifest)]
    fn js_write_manifest(this: &JsStore, manifest: Vec<u8>) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = listBlobs)]
    fn js_list_blobs(this: &JsStore) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = deleteBlobs)]
    fn js_delete_blobs(this: &JsStore, ids: Vec<String>) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, getter, js_name = isShared)]
    fn is_shared(this: &JsStore) -> Option<bool>;
    #[wasm_bindgen(method, catch, js_name = swapManifest)]
    fn js_swap_manifest(
        this: &JsStore,
        expected: Option<Vec<u8>>,
        next: Vec<u8>,
    ) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = oldBlobs)]
    fn js_old_blobs(this: &JsStore) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = deletePromptly)]
    fn js_delete_promptly(
        this: &JsStore,
        ids: Vec<String>,
        seconds: u32,
    ) -> Result<Promise, JsValue>;
}

async fn ids_of(call: Result<Promise, JsValue>) -> Result<Vec<BlobId>> {
    let names: Array = settle(call, FAILED).await?.unchecked_into();
    Ok(names.iter().filter_map(|name| BlobId::parse(&name.as_string()?)).collect())
}

fn names_of(ids: &[BlobId]) -> Vec<String> {
    ids.iter().map(BlobId::to_string).collect()
}

#[async_trait(?Send)]
impl BlobSource for JsStore {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        Ok(bytes_of(&settle(self.js_read_manifest(), FAILED).await?))
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        Ok(bytes_of(&settle(self.js_read_blob(id.to_string()), FAILED).await?))
    }

    async fn read_ranges(&self, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        let triple = |(id, range): &BlobRange| {
            Array::of3(&id.to_string().into(), &range.start.into(), &range.end.into())
        };
        let found =
            settle(self.js_read_ranges(ranges.iter().map(triple).collect()), FAILED).await?;
        Ok(found.unchecked_into::<Array>().iter().map(|bytes| bytes_of(&bytes)).collect())
    }

    fn is_remote(&self) -> bool {
        self.shared().is_some()
    }
}

#[async_trait(?Send)]
impl Store for JsStore {
    async fn lock(&self) -> Result<Lock> {
        Ok(Box::new(Release(settle(self.js_lock(), FAILED).await?.unchecked_into())))
    }

    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()> {
        let pair = |(id, bytes): (BlobId, Vec<u8>)| {
            Array::of2(&id.to_string().into(), &Uint8Array::from(&bytes[..]))
        };
        settle(self.js_write_blobs(blobs.into_iter().map(pair).collect()), FAILED).await.map(drop)
    }

    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool> {
        if self.shared().is_some() {
            let swap = self.js_swap_manifest(expected.map(<[u8]>::to_vec), next.to_vec());
            return Ok(settle(swap, FAILED).await?.is_truthy());
        }
        // Atomic because the caller holds the lock.
        if self.read_manifest().await?.as_deref() != expected {
            return Ok(false);
        }
        settle(self.js_write_manifest(next.to_vec()), FAILED).await.map(|_| true)
    }

    async fn list_blobs(&self) -> Result<Vec<BlobId>> {
        ids_of(self.js_list_blobs()).await
    }

    async fn delete_blobs(&self, ids: &[BlobId]) -> Result<()> {
        settle(self.js_delete_blobs(names_of(ids)), FAILED).await.map(drop)
    }

    fn shared(&self) -> Option<&dyn SharedStore> {
        (self.is_shared() == Some(true)).then_some(self)
    }
}

#[async_trait(?Send)]
impl SharedStore for JsStore {
    async fn old_blobs(&self) -> Result<Vec<BlobId>> {
        ids_of(self.js_old_blobs()).await
    }

    async fn delete_promptly(&self, ids: &[BlobId]) -> Result<()> {
        settle(self.js_delete_promptly(names_of(ids), PROMPT_SECONDS), FAILED).await.map(drop)
    }
}
