//! A store in memory, for tests and for the evaluator.

use super::{BlobId, BlobRange, BlobSource, Lock, Store, bytes_in};
use crate::Result;
use async_trait::async_trait;
use futures::lock::Mutex;
use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

#[derive(Default)]
pub struct MemoryStore {
    pub manifest: RefCell<Option<Vec<u8>>>,
    pub blobs: RefCell<BTreeMap<BlobId, Vec<u8>>>,
    writer: Arc<Mutex<()>>,
}

#[async_trait(?Send)]
impl BlobSource for MemoryStore {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.manifest.borrow().clone())
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        Ok(self.blobs.borrow().get(&id).cloned())
    }

    async fn read_ranges(&self, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        let blobs = self.blobs.borrow();
        Ok(ranges.iter().map(|(id, range)| Some(bytes_in(blobs.get(id)?, range))).collect())
    }
}

#[async_trait(?Send)]
impl Store for MemoryStore {
    async fn lock(&self) -> Result<Lock> {
        Ok(Box::new(self.writer.clone().lock_owned().await))
    }

    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()> {
        self.blobs.borrow_mut().extend(blobs);
        Ok(())
    }

    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool> {
        let mut manifest = self.manifest.borrow_mut();
        let is_unchanged = manifest.as_deref() == expected;
        if is_unchanged {
            *manifest = Some(next.to_vec());
        }
        Ok(is_unchanged)
    }

    async fn list_blobs(&self) -> Result<Vec<BlobId>> {
        Ok(self.blobs.borrow().keys().copied().collect())
    }

    async fn delete_blobs(&self, ids: &[BlobId]) -> Result<()> {
        let mut blobs = self.blobs.borrow_mut();
        for id in ids {
            blobs.remove(id);
        }
        Ok(())
    }
}
