//! The cache keeps what is in use, and no more than its budget.

use crate::support::*;
use citelet::{
    retrieve::{Filter, SearchOptions},
    storage::{BlobId, Blobs, Piece, memory::MemoryStore},
};
use std::rc::{Rc, Weak};

const BLOB_BYTES: usize = 100_000;
const CAPACITY: usize = 10;

/// Reads a new blob through the cache, and takes it out of the store, so that only the cache has it.
fn read_new(store: &MemoryStore, blobs: &Blobs, number: usize) -> (Piece, Weak<Vec<u8>>) {
    let bytes = vec![number as u8; BLOB_BYTES];
    let piece = Piece::whole(BlobId::of(&bytes));
    store.blobs.borrow_mut().insert(piece.blob, bytes);
    let read = wait(blobs.cached_one(piece)).unwrap();
    store.blobs.borrow_mut().clear();
    (piece, Rc::downgrade(&read))
}

#[test]
fn a_scan_spares_what_is_held_and_what_is_used_again_and_again_gets_in() {
    let store = Rc::new(MemoryStore::default());
    let blobs = Blobs::new(store.clone());
    blobs.set_budget(CAPACITY * BLOB_BYTES + BLOB_BYTES / 2);
    let held =
        |all: &[(Piece, Weak<Vec<u8>>)]| all.iter().filter(|it| it.1.strong_count() > 0).count();
    let early = Vec::from_iter((0..CAPACITY / 2).map(|number| read_new(&store, &blobs, number)));
    let scanned = Vec::from_iter((50..100).map(|number| read_new(&store, &blobs, number)));
    assert_eq!([held(&early), held(&scanned)], [CAPACITY / 2; 2]);
    // What was evicted is asked of the store again.
    assert_eq!(wait(blobs.cached_one(scanned[40].0)).unwrap_err().code, "blob-missing");

    let mut later = Vec::new();
    for number in 100..100 + 3 * CAPACITY {
        later.push(read_new(&store, &blobs, number));
        for piece in [early[0].0, later[later.len() - 1].0, later[later.len() - 1].0] {
            assert!(wait(blobs.cached_one(piece)).is_ok(), "a blob in use went at {number}");
        }
        assert_eq!(held(&early) + held(&scanned) + held(&later), CAPACITY);
    }
    assert_eq!([held(&early), held(&scanned)], [1, 0]);
}

#[test]
fn any_budget_gives_the_same_results_and_is_kept() {
    let store = Rc::default();
    let notes =
        (0..300).map(|n| (format!("f{}/{n}.txt", n % 3), format!("The car {n} of {}.", n % 7)));
    Fixture::open(&store).add(&Vec::from_iter(notes));
    let filter = Filter { folders: Some(vec!["f1".into()]), ..Filter::default() };
    let options = SearchOptions { filter: filter.clone(), ..SearchOptions::default() };
    let outcomes = [usize::MAX, 30_000, 0].map(|budget| {
        let fixture = Fixture::open(&store);
        fixture.library.set_memory_budget(budget);
        let fixture = fixture.embedded();
        wait(fixture.library.warm()).unwrap();
        let found = ["automobile 31", "\"car 4\" o*"].map(|query| fixture.search(query, &options));
        let listed = wait(fixture.library.list(&filter)).unwrap();
        let cached = fixture.library.snapshot().blobs.cached_bytes();
        assert!(cached <= budget && (budget < usize::MAX || cached > 100_000), "{cached}");
        (found, listed)
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
    assert_eq!((&*outcomes[0].0[0].hits[0].source, outcomes[0].1.len()), ("f1/31.txt", 100));
}
