//! Failed writes, damage, and libraries from the future.

use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Error, Result,
    library::transfer,
    retrieve::{Filter, SearchOptions},
    storage::{BlobId, BlobSource, FORMAT_VERSION, Lock, Store, memory::MemoryStore},
};
use std::{cell::Cell, rc::Rc};

/// Lets a number of single writes through, and fails all later ones, as a crash or a full disk does.
struct Failing {
    inner: Rc<MemoryStore>,
    writes_left: Cell<usize>,
}

impl Failing {
    fn spend(&self) -> Result<()> {
        let left = self
            .writes_left
            .get()
            .checked_sub(1)
            .ok_or_else(|| Error::new("storage-full", "No room."))?;
        self.writes_left.set(left);
        Ok(())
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

/// Keeps `saved` equal to what the library has reported.
fn work(store: Rc<Failing>, saved: &mut Vec<&'static str>) -> Result<()> {
    let fixture = Fixture::try_open(store)?;
    wait(fixture.library.add(vec![record("a", "Word one."), record("b", "Word two.")]))?;
    saved.extend(["a", "b"]);
    fixture.try_embed("words")?;
    wait(fixture.library.add(vec![record("c", "Word three.")]))?;
    saved.push("c");
    wait(fixture.library.remove(&["a".to_owned()]))?;
    saved.remove(0);
    wait(fixture.library.tidy())?;
    fixture.try_embed("words")
}

#[test]
fn whichever_write_fails_the_library_holds_just_what_was_reported() {
    for writes in 0.. {
        let inner = Rc::<MemoryStore>::default();
        let mut saved = Vec::new();
        let outcome = work(
            Rc::new(Failing { inner: inner.clone(), writes_left: Cell::new(writes) }),
            &mut saved,
        );

        let fixture = Fixture::open(&inner).embedded();
        wait(fixture.library.sweep()).unwrap();
        wait(fixture.library.tidy()).unwrap();
        let mut found = fixture.find("word");
        found.sort();
        assert_eq!(found, saved, "after {writes} writes");
        assert_eq!(holds_bytes(&inner, "Word one"), saved.contains(&"a"), "after {writes} writes");
        assert_eq!(wait(fixture.library.status()).unwrap().pending, 0);
        match outcome {
            Ok(()) => return assert!(writes > 30),
            Err(error) => assert_eq!(error.code, "storage-full"),
        }
    }
}

fn small_library() -> Rc<MemoryStore> {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    fixture.add(&[("a", "The notice period is long.")]);
    fixture.embedded();
    store
}

fn use_every_blob(store: &Rc<MemoryStore>) -> Result<()> {
    let fixture = Fixture::try_open(store.clone())?;
    fixture.try_search("\"notice period\" lon*", &SearchOptions::default())?;
    wait(fixture.library.list(&Filter::default()))?;
    wait(fixture.library.text("a", 0..5)).map(drop)
}

#[test]
fn a_damaged_or_missing_blob_is_named_and_never_imported() {
    let ids: Vec<BlobId> = small_library().blobs.borrow().keys().copied().collect();
    for (id, code) in ids.iter().flat_map(|id| [(id, "blob-damaged"), (id, "blob-missing")]) {
        let store = small_library();
        let mut bytes = store.blobs.borrow_mut().remove(id).unwrap();
        if code == "blob-damaged" {
            bytes[0] ^= 1;
            store.blobs.borrow_mut().insert(*id, bytes);
        }
        let error = use_every_blob(&store).unwrap_err();
        assert!(error.code == code && error.message.contains(&id.to_string()), "{error}");

        let target = MemoryStore::default();
        assert_eq!(wait(transfer::import(store, &target)).unwrap_err().code, code);
        assert!(target.manifest.borrow().is_none() && target.blobs.borrow().is_empty());
    }
}

#[test]
fn a_newer_damaged_or_lost_manifest_is_refused_and_nothing_is_touched() {
    type Change = fn(&mut Option<Vec<u8>>);
    let changes: [(Change, &str); 4] = [
        (|manifest| manifest.as_mut().unwrap()[7] = FORMAT_VERSION + 1, "library-too-new"),
        (|manifest| manifest.as_mut().unwrap()[30] ^= 1, "manifest-damaged"),
        (|manifest| *manifest = Some(b"<!doctype html>".to_vec()), "not-a-library"),
        (|manifest| *manifest = None, "manifest-missing"),
    ];
    for (change, code) in changes {
        let store = small_library();
        change(&mut store.manifest.borrow_mut());
        let before = (store.manifest.borrow().clone(), store.blobs.borrow().clone());
        assert_eq!(use_every_blob(&store).unwrap_err().code, code);
        assert_eq!((store.manifest.borrow().clone(), store.blobs.borrow().clone()), before);
    }
}
