//! Where a library is kept.

use crate::{
    host::{JsClock, RepairHost},
    indexed_db::IndexedDb,
    js_store::JsStore,
};
use citelet::{
    library::{repair, transfer},
    storage::{BlobSource, Store, memory::MemoryStore},
};
use citelet_web_host::{Failure, HostError, HttpSource, to_js};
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

    fn writable(self) -> citelet::Result<Rc<dyn Store>> {
        Ok(self.store.ok_or(HostError::ReadOnly)?)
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

    pub fn url(base: String, fetch: js_sys::Function) -> Place {
        let mut source = HttpSource::new(base);
        source.fetch = Some(fetch);
        Self { source: Rc::new(source), store: None }
    }

    pub fn custom(store: JsStore, writable: bool) -> Place {
        Self::of(store, writable)
    }

    /// Copies the library in `from` to here.
    pub async fn import(self, from: JsStore) -> Result<(), Failure> {
        Ok(transfer::import(Rc::new(from), &*self.writable()?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.RepairResult")]
    pub async fn repair(self, name: String, host: RepairHost) -> Result<JsValue, Failure> {
        to_js(&repair::repair(&name, self.writable()?, Rc::new(JsClock), &host).await?)
    }
}
