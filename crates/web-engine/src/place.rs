//! Where a library is kept.

use crate::{indexed_db::IndexedDb, js_store::JsStore};
use citelet::{
    library::transfer,
    storage::{BlobSource, Store, memory::MemoryStore},
};
use citelet_web_host::{Failure, HttpSource};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Place {
    pub(crate) source: Rc<dyn BlobSource>,
    /// `None` where nothing can be written.
    pub(crate) store: Option<Rc<dyn Store>>,
}

impl Place {
    fn of(store: impl Store + 'static, writable: bool) -> Self {
        let store: Rc<dyn Store> = Rc::new(store);
        Self { source: store.clone(), store: writable.then_some(store) }
    }
}

#[wasm_bindgen]
impl Place {
    #[wasm_bindgen(js_name = indexedDb)]
    pub async fn indexed_db(database: String, writable: bool) -> Result<Place, Failure> {
        Ok(match IndexedDb::open(&database, writable).await? {
            Some(database) => Self::of(database, writable),
            None => Self::of(MemoryStore::default(), false),
        })
    }

    pub fn memory() -> Place {
        Self::of(MemoryStore::default(), true)
    }

    pub fn url(base: String) -> Place {
        Self { source: Rc::new(HttpSource { base }), store: None }
    }

    pub fn custom(store: JsStore, writable: bool) -> Place {
        Self::of(store, writable)
    }

    /// Copies the library in `from` to here.
    pub async fn import(self, from: JsStore) -> Result<(), Failure> {
        let store = self.store.ok_or_else(|| {
            citelet::Error::new("read-only", "A library cannot be imported to a URL.")
        })?;
        Ok(transfer::import(Rc::new(from), &*store).await?)
    }
}
