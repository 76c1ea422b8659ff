//! Reads a library's folder from any static host: whole files, and no special headers.

use crate::{HostError, bytes_of, settle};
use async_trait::async_trait;
use citelet::{
    Error, Result,
    storage::{BlobId, BlobSource},
};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{RequestCache, RequestInit, Response};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    fn fetch(url: &str, init: &RequestInit) -> Result<Promise, JsValue>;
}

pub struct HttpSource {
    /// Ends in a slash.
    pub base: String,
}

impl HttpSource {
    async fn get(&self, path: &str, cache: RequestCache) -> Result<Option<Vec<u8>>> {
        const CODE: &str = "library-unreachable";
        let url = [&self.base, path].concat();
        let unreachable = |cause: &str| Error::from(HostError::Unreachable { url: &url, cause });
        let init = RequestInit::new();
        init.set_cache(cache);
        // Browsers tell nothing of the cause, each in its own words.
        let lost = |_| unreachable("there is no connection, or the host does not allow CORS.");
        let response: Response =
            settle(fetch(&url, &init), CODE).await.map_err(lost)?.unchecked_into();
        // Many hosts answer for a missing file with their home page.
        let is_page = response
            .headers()
            .get("content-type")
            .ok()
            .flatten()
            .is_some_and(|kind| kind.starts_with("text/html"));
        if response.status() == 404 || (response.ok() && is_page) {
            return Ok(None);
        }
        if !response.ok() {
            return Err(unreachable(&format!("status {}", response.status())));
        }
        Ok(bytes_of(
            &settle(response.array_buffer(), CODE)
                .await
                .map_err(|_| unreachable("the connection was lost."))?,
        ))
    }
}

#[async_trait(?Send)]
impl BlobSource for HttpSource {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        self.get("manifest.citelet", RequestCache::NoCache).await
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        self.get(&format!("blobs/{id}.citelet"), RequestCache::Default).await
    }
}
