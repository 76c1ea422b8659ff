//! Failed writes, damage, and libraries from the future.

use crate::{failing::Failing, support::*};
use citelet::{
    Result,
    library::{Library, transfer},
    retrieve::{Filter, SearchOptions},
    storage::{BlobId, FORMAT_VERSION, Manifest, memory::MemoryStore},
};
use std::rc::Rc;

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
    wait(fixture.library.text("a", 0..5))?;
    wait(fixture.library.add(vec![record("b", "More.")])).map(drop)
}

#[test]
fn a_damaged_or_missing_blob_is_named_and_never_imported() {
    let ids: Vec<BlobId> = small_library().blobs.borrow().keys().copied().collect();
    let spare =
        Fixture::open(&small_library()).library.snapshot().segments[0].entry.catalog[0].spare;
    for (id, code) in ids.iter().flat_map(|id| [(id, "blob-damaged"), (id, "blob-missing")]) {
        let store = small_library();
        let mut bytes = store.blobs.borrow_mut().remove(id).unwrap();
        if code == "blob-damaged" {
            bytes[0] ^= 1;
            store.blobs.borrow_mut().insert(*id, bytes);
        }
        if *id != spare {
            let error = use_every_blob(&copy_of(&store)).unwrap_err();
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
fn a_later_analysers_library_is_refused() {
    let store = small_library();
    let manifest = Fixture::open(&store).library.snapshot().manifest.clone();
    store
        .manifest
        .replace(Some(Manifest { analyser: manifest.analyser + 1, ..manifest }.to_bytes()));
    assert_eq!(Fixture::try_open(store).err().unwrap().code, "library-too-new");
}
