//! Reads a library's folder from any static host. A pack is read by range, where the host allows.

use crate::{HostError, bytes_of, settle};
use async_trait::async_trait;
use citelet::{
    Error, Result,
    site_module::IS_SITE_MODULE,
    storage::{BlobId, BlobRange, BlobSource, bytes_in, ranges_of_whole_blobs},
};
use futures::future::try_join_all;
use js_sys::{Function, Object, Promise, Reflect};
use std::{cell::Cell, ops::Range};
use wasm_bindgen::prelude::*;
use web_sys::{RequestCache, RequestInit, Response};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    fn fetch(url: &str, init: &RequestInit) -> Result<Promise, JsValue>;
}

pub struct HttpSource {
    base: String,
    /// Unknown until the first request for one.
    gives_ranges: Cell<Option<bool>>,
    /// Stands in for the global `fetch`.
    pub fetch: Option<Function>,
}

fn path_of(id: BlobId) -> String {
    format!("blobs/{id}.citelet")
}

impl HttpSource {
    /// `base` ends in a slash.
    pub fn new(base: String) -> Self {
        Self { base, gives_ranges: Cell::new(None), fetch: None }
    }

    async fn get(
        &self,
        path: &str,
        cache: RequestCache,
        range: Option<&Range<u32>>,
    ) -> Result<Option<Vec<u8>>> {
        const CODE: &str = "library-unreachable";
        let url = [&self.base, path].concat();
        let unreachable = |cause: &str| Error::from(HostError::Unreachable { url: &url, cause });
        let init = RequestInit::new();
        init.set_cache(cache);
        let range = range.filter(|_| !IS_SITE_MODULE);
        if let Some(Range { start, end }) = range {
            let (headers, value) = (Object::new(), format!("bytes={start}-{}", end - 1));
            let _ = Reflect::set(&headers, &"range".into(), &value.into());
            init.set_headers(&headers);
        }
        // Browsers tell nothing of the cause, each in its own words.
        let lost = |error: Error| match !IS_SITE_MODULE && error.code == "invalid-option" {
            true => error,
            false => unreachable("there is no connection, or the host does not allow CORS."),
        };
        let call = match self.fetch.as_ref().filter(|_| !IS_SITE_MODULE) {
            Some(own) => own
                .call2(&JsValue::UNDEFINED, &url.as_str().into(), &init)
                .map(JsCast::unchecked_into),
            None => fetch(&url, &init),
        };
        let response: Response = settle(call, CODE).await.map_err(lost)?.unchecked_into();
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
        if range.is_some() {
            // The file ends before the range, which the core reports as damage.
            if response.status() == 416 {
                return Ok(Some(Vec::new()));
            } else if response.ok() {
                self.gives_ranges.set(Some(response.status() == 206));
            }
        }
        if !response.ok() {
            return Err(unreachable(&format!("status {}", response.status())));
        }
        let lost = |_| unreachable("the connection was lost.");
        let bytes = bytes_of(&settle(response.array_buffer(), CODE).await.map_err(lost)?);
        // A host, or a cache on the way, may send the whole file all the same.
        Ok(match range.filter(|_| response.status() != 206) {
            Some(range) => bytes.map(|whole| bytes_in(&whole, range)),
            None => bytes,
        })
    }
}

#[async_trait(?Send)]
impl BlobSource for HttpSource {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        self.get(
            if IS_SITE_MODULE { "search.citelet" } else { "manifest.citelet" },
            RequestCache::NoCache,
            None,
        )
        .await
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        self.get(&path_of(id), RequestCache::Default, None).await
    }

    async fn read_ranges(&self, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        // A browser's cache lets requests for one file take turns.
        let get = async |(id, range): &BlobRange| {
            self.get(&path_of(*id), RequestCache::NoStore, Some(range)).await
        };
        let mut found = Vec::new();
        if let (None, Some(first)) = (self.gives_ranges.get(), ranges.first()) {
            found.push(get(first).await?);
        }
        if self.gives_ranges.get() != Some(true) {
            return ranges_of_whole_blobs(self, ranges).await;
        }
        found.extend(try_join_all(ranges[found.len()..].iter().map(get)).await?);
        Ok(found)
    }

    fn is_remote(&self) -> bool {
        // Otherwise each piece that is read ahead would cost its whole pack.
        self.gives_ranges.get() != Some(false)
    }
}
