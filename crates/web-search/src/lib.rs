//! Keyword search of a published library, with no model, no writer and no worker.

use citelet::{Error, index::Snapshot, retrieve::keyword, storage::BLOB_MISSING};
use citelet_web_host::{Failure, HttpSource, to_js};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Index(RefCell<Rc<Snapshot>>);

#[wasm_bindgen]
impl Index {
    /// `base` is the URL of the library's folder, ending in a slash.
    pub async fn open(base: String) -> Result<Index, Failure> {
        let snapshot = Snapshot::open(Rc::new(HttpSource { base: base.clone() })).await?;
        match snapshot.stored {
            Some(_) => Ok(Self(RefCell::new(snapshot))),
            None => {
                Err(Error::new("library-not-found", format!("There is no library at {base}."))
                    .into())
            }
        }
    }

    pub async fn search(
        &self,
        query: String,
        limit: usize,
        prefix: bool,
    ) -> Result<JsValue, Failure> {
        loop {
            let snapshot = self.0.borrow().clone();
            let error = match keyword::search(&snapshot, &query, limit, prefix).await {
                Err(error) if error.code == BLOB_MISSING => error,
                result => return to_js(&result?),
            };
            // The site may have been published again since the page was loaded.
            let latest = snapshot.latest().await?;
            if Rc::ptr_eq(&latest, &snapshot) {
                return Err(error.into());
            }
            self.0.replace(latest);
        }
    }
}
