//! A store that fails on demand. As one that was written for 0.1.0 does, it reads only whole blobs.

use async_trait::async_trait;
use citelet::{
    Error, Result,
    storage::{BlobId, BlobSource, Lock, Store, memory::MemoryStore},
};
use std::{cell::Cell, rc::Rc};

/// Lets a number of single writes through. It then fails one, or all later ones as a crash does.
pub struct Failing {
    inner: Rc<MemoryStore>,
    writes_left: Cell<isize>,
    recovers: bool,
}

impl Failing {
    pub fn new(inner: &Rc<MemoryStore>, writes: isize, recovers: bool) -> Rc<Self> {
        Rc::new(Self { inner: inner.clone(), writes_left: Cell::new(writes), recovers })
    }

    fn spend(&self) -> Result<()> {
        let left = self.writes_left.replace(self.writes_left.get() - 1);
        let succeeds = left > 0 || (left < 0 && self.recovers);
        if succeeds { Ok(()) } else { Err(Error::new("storage-full", "No room.")) }
    }

    pub fn has_failed(&self) -> bool {
        self.writes_left.get() < 0
    }
}

#[async_trait(?Send)]
impl BlobSource for Failing {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        self.inner.read_manifest().await
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        self.inner.read_blob(id).await
    }
}

#[async_trait(?Send)]
impl Store for Failing {
    async fn lock(&self) -> Result<Lock> {
        self.inner.lock().await
    }

    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()> {
        for blob in blobs {
            self.spend()?;
            self.inner.write_blobs(vec![blob]).await?;
        }
        Ok(())
    }

    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool> {
        self.spend()?;
        self.inner.swap_manifest(expected, next).await
    }

    async fn list_blobs(&self) -> Result<Vec<BlobId>> {
        self.inner.list_blobs().await
    }

    async fn delete_blobs(&self, ids: &[BlobId]) -> Result<()> {
        for id in ids {
            self.spend()?;
            self.inner.delete_blobs(&[*id]).await?;
        }
        Ok(())
    }
}
