//! Verified reads of blobs, with a bounded cache. Blobs never change, so no entry goes stale.

use super::{BlobId, BlobSource, decode};
use crate::Result;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use std::{cell::RefCell, mem, rc::Rc};

/// Two generations are kept, so the cache holds up to twice this.
const GENERATION_BYTES: usize = 24 << 20;

/// Two generations approximate "least recently used": when the young one fills, the old one goes.
#[derive(Default)]
struct Cache {
    young: FxHashMap<BlobId, Rc<Vec<u8>>>,
    young_bytes: usize,
    old: FxHashMap<BlobId, Rc<Vec<u8>>>,
}

impl Cache {
    fn get(&mut self, id: BlobId) -> Option<Rc<Vec<u8>>> {
        if let Some(bytes) = self.old.remove(&id) {
            self.insert(id, bytes);
        }
        self.young.get(&id).cloned()
    }

    fn insert(&mut self, id: BlobId, bytes: Rc<Vec<u8>>) {
        if self.young_bytes + bytes.len() > GENERATION_BYTES {
            self.old = mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += bytes.len();
        self.young.insert(id, bytes);
    }
}

pub struct Blobs {
    source: Rc<dyn BlobSource>,
    cache: RefCell<Cache>,
}

impl Blobs {
    pub fn new(source: Rc<dyn BlobSource>) -> Self {
        Self { source, cache: RefCell::default() }
    }

    pub async fn manifest(&self) -> Result<Option<Vec<u8>>> {
        self.source.read_manifest().await
    }

    /// Past the cache: for blobs that are read once, or that their reader keeps.
    pub async fn read(&self, id: BlobId) -> Result<Vec<u8>> {
        let bytes = self.source.read_blob(id).await?.ok_or_else(|| id.missing())?;
        id.verify(&bytes)?;
        Ok(bytes)
    }

    pub async fn read_as<T: DeserializeOwned>(&self, id: BlobId) -> Result<T> {
        decode(id, &self.read(id).await?)
    }

    pub async fn cached(&self, id: BlobId) -> Result<Rc<Vec<u8>>> {
        if let Some(bytes) = self.cache.borrow_mut().get(id) {
            return Ok(bytes);
        }
        let bytes = Rc::new(self.read(id).await?);
        self.cache.borrow_mut().insert(id, bytes.clone());
        Ok(bytes)
    }

    /// Caches the blobs in one round trip, each read once however often it is named.
    pub async fn prefetch(&self, ids: impl IntoIterator<Item = BlobId>) -> Result<()> {
        self.prefetch_all(ids.into_iter().collect()).await
    }

    /// Not generic, so that the search module has it once.
    async fn prefetch_all(&self, ids: Vec<BlobId>) -> Result<()> {
        let mut wanted = Vec::new();
        for id in ids {
            if self.cache.borrow_mut().get(id).is_none() && !wanted.contains(&id) {
                wanted.push(id);
            }
        }
        crate::join::all(wanted.into_iter().map(|id| self.cached(id))).await.map(drop)
    }
}
