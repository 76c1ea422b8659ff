//! Failed writes, damage, and libraries from the future.

use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Error, Result,
    library::{Library, transfer},
    retrieve::{Filter, SearchOptions},
    storage::{BlobId, BlobSource, FORMAT_VERSION, Lock, Manifest, Store, memory::MemoryStore},
};
use std::{cell::Cell, rc::Rc};

/// Lets a number of single writes through. It then fails one, or all later ones as a crash does.
struct Failing {
    inner: Rc<MemoryStore>,
    writes_left: Cell<isize>,
    recovers: bool,
}

impl Failing {
    fn new(inner: &Rc<MemoryStore>, writes: isize, recovers: bool) -> Rc<Self> {
        Rc::new(Self { inner: inner.clone(), writes_left: Cell::new(writes), recovers })
    }

    fn spend(&self) -> Result<()> {
        let left = self.writes_left.replace(self.writes_left.get() - 1);
        let succeeds = left > 0 || (left < 0 && self.recovers);
        if succeeds { Ok(()) } else { Err(Error::new("storage-full", "No room.")) }
    }

    fn has_failed(&self) -> bool {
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
    for recovers in [false, true] {
        for writes in 0.. {
            let inner = Rc::<MemoryStore>::default();
            let store = Failing::new(&inner, writes, recovers);
            let mut saved = Vec::new();
            match work(store.clone(), &mut saved) {
                Err(error) => assert_eq!(error.code, "storage-full"),
                // Only a clean-up has failed, and that must have been made good.
                Ok(()) => assert!(is_tidy(&inner), "after {writes} writes"),
            }

            let fixture = Fixture::open(&inner).embedded();
            wait(fixture.library.tidy()).unwrap();
            let mut found = fixture.find("word");
            found.sort();
            assert_eq!(found, saved, "after {writes} writes");
            assert_eq!(holds_bytes(&inner, "Word one"), saved.contains(&"a"), "after {writes}");
            assert_eq!(wait(fixture.library.status()).unwrap().pending, 0);
            assert!(is_tidy(&inner), "after {writes} writes");
            if !store.has_failed() {
                assert!(writes > 30);
                break;
            }
        }
    }
}

#[test]
fn an_import_that_is_cut_short_leaves_no_library_and_can_be_done_again() {
    for writes in 0.. {
        let inner = Rc::<MemoryStore>::default();
        if wait(transfer::import(small_library(), &*Failing::new(&inner, writes, false))).is_ok() {
            return assert!(writes > 10);
        }
        let clock = Rc::new(TickingClock::default());
        let opened = wait(Library::open_read_only("test", inner.clone(), clock));
        assert_eq!(opened.err().unwrap().code, "library-not-found");

        let made_anew = copy_of(&inner);
        wait(Fixture::open(&made_anew).library.tidy()).unwrap();
        assert!(made_anew.blobs.borrow().is_empty());

        wait(transfer::import(small_library(), &*inner)).unwrap();
        assert!(are_equal(&inner, &small_library()));
    }
}

#[test]
fn a_repair_that_is_cut_short_loses_nothing() {
    for (recovers, writes) in (0..14).flat_map(|writes| [(false, writes), (true, writes)]) {
        let store = small_library();
        let header = Fixture::open(&store).library.snapshot().segments[0].entry.header;
        store.blobs.borrow_mut().remove(&header);
        let _ = try_repair(Failing::new(&store, writes, recovers));
        assert!(try_repair(store.clone()).unwrap().lost.is_empty());
        assert!(*store.blobs.borrow() == *small_library().blobs.borrow(), "after {writes} writes");
    }
}

#[test]
fn a_library_that_cannot_be_purged_is_still_exported_without_what_was_removed() {
    let store = Rc::<MemoryStore>::default();
    let fixture = Fixture::open(&store);
    fixture.add(&[("private", "The password is xyzzy."), ("public", "A password is required.")]);
    fixture.remove("private");
    let on_full_disk = Fixture::try_open(Failing::new(&store, 0, false)).unwrap().library;
    let read_only = Library::open_read_only("test", store, Rc::new(TickingClock::default()));
    for library in [&*on_full_disk, &wait(read_only).unwrap()] {
        let export = MemoryStore::default();
        wait(library.export(&export)).unwrap();
        assert!(!holds_bytes(&export, "xyzzy") && holds_bytes(&export, "required"));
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
    let spare = Fixture::open(&small_library()).library.snapshot().segments[0].entry.spare_catalog;
    for (id, code) in ids.iter().flat_map(|id| [(id, "blob-damaged"), (id, "blob-missing")]) {
        let store = small_library();
        let mut bytes = store.blobs.borrow_mut().remove(id).unwrap();
        if code == "blob-damaged" {
            bytes[0] ^= 1;
            store.blobs.borrow_mut().insert(*id, bytes);
        }
        if *id != spare {
            let error = use_every_blob(&store).unwrap_err();
            assert!(error.code == code && error.message.contains(&id.to_string()), "{error}");
        }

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
        let before = copy_of(&store);
        assert_eq!(use_every_blob(&store).unwrap_err().code, code);
        assert_eq!(
            wait(transfer::import(small_library(), &*store)).unwrap_err().code,
            "library-exists"
        );
        if code == "library-too-new" {
            assert_eq!(try_repair(store.clone()).unwrap_err().code, code);
        }
        assert!(are_equal(&store, &before));
    }
}

#[test]
fn a_manifest_that_goes_while_the_library_is_open_is_not_replaced_by_an_empty_one() {
    let store = small_library();
    let fixture = Fixture::open(&store);
    store.manifest.take();
    let before = copy_of(&store);
    assert_eq!(
        wait(fixture.library.add(vec![record("b", "More.")])).unwrap_err().code,
        "manifest-missing"
    );
    assert_eq!(wait(fixture.library.tidy()).unwrap_err().code, "manifest-missing");
    assert!(are_equal(&store, &before));
}

#[test]
fn an_earlier_analysers_postings_are_rebuilt_and_a_later_ones_refused() {
    let store = small_library();
    let snapshot = Fixture::open(&store).library.snapshot();
    let with_analyser = |analyser| {
        store.manifest.replace(Some(Manifest { analyser, ..snapshot.manifest.clone() }.to_bytes()));
        Fixture::try_open(store.clone())
    };
    assert_eq!(
        with_analyser(snapshot.manifest.analyser + 1).err().unwrap().code,
        "library-too-new"
    );

    // Postings that this version cannot use.
    for id in snapshot.segments[0].postings_blobs() {
        store.blobs.borrow_mut().remove(&id);
    }
    let fixture = with_analyser(snapshot.manifest.analyser - 1).unwrap();
    wait(fixture.library.tidy()).unwrap();
    assert_eq!(fixture.find("notice"), ["a"]);
    assert_eq!(fixture.library.snapshot().manifest.analyser, snapshot.manifest.analyser);
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 0);
}
