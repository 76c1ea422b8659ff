//! A library that 0.1.0 published. The fixture has its bytes, and what 0.1.0 found in it.

use crate::{failing::Failing, support::*};
use citelet::{
    library::{Library, transfer},
    storage::{BlobId, memory::MemoryStore},
    text::ANALYSER_VERSION,
};
use serde::Deserialize;
use std::{collections::BTreeMap, rc::Rc};

#[derive(Deserialize)]
struct Published {
    manifest: String,
    blobs: Vec<String>,
    found: BTreeMap<String, Vec<String>>,
}

fn published() -> (Rc<MemoryStore>, BTreeMap<String, Vec<String>>) {
    let Published { manifest, blobs, found } =
        serde_json::from_str(include_str!("../fixtures/releases/0.1.0-published.json")).unwrap();
    let bytes = |hex: &String| -> Vec<u8> {
        (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
            .collect()
    };
    let store = MemoryStore::default();
    store.manifest.replace(Some(bytes(&manifest)));
    store.blobs.borrow_mut().extend(blobs.iter().map(bytes).map(|blob| (BlobId::of(&blob), blob)));
    (Rc::new(store), found)
}

fn assert_finds(fixture: &Fixture, found: &BTreeMap<String, Vec<String>>) {
    for (query, earlier) in found {
        let now = fixture.find(query);
        assert!(
            now.first() == earlier.first() && earlier.iter().all(|one| now.contains(one)),
            "{query}: {now:?}"
        );
    }
}

#[test]
fn read_only_it_finds_what_it_found() {
    let (store, found) = published();
    let library =
        wait(Library::open_read_only("test", store.clone(), Rc::new(TickingClock::default())));
    let fixture = Fixture { library: Rc::new(library.unwrap()), ..Fixture::with(&[]) };
    assert_eq!(fixture.library.snapshot().manifest.analyser, 1);
    assert_finds(&fixture, &found);
    assert_eq!(fixture.find("hunts OR engine"), ["car", "cat"]);
    // What needs no new terms works there too.
    for (query, source) in
        [("14 March 2025", "dates"), ("website", "compounds"), ("jaguar -car", "cat")]
    {
        assert_eq!(fixture.find(query), [source], "{query}");
    }
}

#[test]
fn a_writer_indexes_it_again_and_keeps_its_vectors() {
    let (store, found) = published();
    let fixture = Fixture::open(&store);
    assert!(fixture.find("🚀").is_empty());
    wait(fixture.library.tidy()).unwrap();

    let fixture = Fixture::open(&store);
    assert_eq!(fixture.library.snapshot().manifest.analyser, ANALYSER_VERSION);
    assert_finds(&fixture, &found);
    assert_eq!([fixture.find("🚀"), fixture.find("3400000")], [["signs"], ["numbers"]]);
    let status = wait(fixture.library.status()).unwrap();
    assert_eq!((status.documents, status.pending, status.model), (12, 0, Some(model("words"))));
    assert!(is_tidy(&store));
}

#[test]
fn whichever_write_fails_the_conversion_loses_nothing_and_goes_on() {
    for recovers in [false, true] {
        for writes in 0.. {
            let (store, found) = published();
            let failing = Failing::new(&store, writes, recovers);
            let cut_short = Fixture::try_open(failing.clone()).unwrap();
            let before = cut_short.library.backlog().unconverted;
            let _ = wait(cut_short.library.tidy());
            assert!(before > 0 && cut_short.library.backlog().unconverted <= before);

            let fixture = Fixture::open(&store);
            assert_eq!(fixture.find("website"), ["compounds"], "after {writes} writes");
            wait(fixture.library.tidy()).unwrap();
            let (status, backlog) =
                (wait(fixture.library.status()).unwrap(), fixture.library.backlog());
            assert_eq!((status.documents, status.pending, backlog.unconverted), (12, 0, 0));
            assert!(is_tidy(&store), "after {writes} writes");
            if !failing.has_failed() {
                assert_finds(&fixture, &found);
                assert!(writes > 10);
                break;
            }
        }
    }
}

#[test]
fn before_it_is_converted_it_can_be_changed_exported_and_repaired() {
    let (store, _) = published();
    let fixture = Fixture::open(&store);
    wait(fixture.library.tag("cat", vec!["pets".into()])).unwrap();
    // After a removal, an export would first convert the library.
    fixture.add(&[("dog", "The dog hunts."), ("car", "It was sold.")]);
    assert_eq!(try_repair(store.clone()).unwrap(), Default::default());

    let (export, imported) = (Rc::<MemoryStore>::default(), Rc::<MemoryStore>::default());
    wait(fixture.library.export(&*export)).unwrap();
    assert!(holds_bytes(&store, "engine") && !holds_bytes(&export, "engine"));
    wait(transfer::import(export, &*imported)).unwrap();
    let unmanifested = copy_of(&store);
    unmanifested.manifest.take();
    assert!(try_repair(unmanifested.clone()).unwrap().lost.is_empty());
    for copy in [Fixture::open(&imported), Fixture::open(&unmanifested)] {
        assert_eq!(copy.find("hunts"), ["dog", "cat"]);
        let counts = wait(copy.library.counts(&Default::default())).unwrap();
        assert_eq!(counts.tags[0].value, "pets");
    }
}
