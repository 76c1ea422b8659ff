//! The cache of blobs keeps what is in use, and no more than its bound.

use crate::support::wait;
use citelet::storage::{BlobId, Blobs, memory::MemoryStore};
use std::rc::{Rc, Weak};

const BLOB_MEBIBYTES: usize = 4;
/// The cache holds at most this much, and at least the half of it that was last used.
const BOUND_MEBIBYTES: usize = 48;
const CAPACITY: usize = BOUND_MEBIBYTES / BLOB_MEBIBYTES;

/// Reads a new blob through the cache, and takes it out of the store, so that only the cache has it.
fn read_new(store: &MemoryStore, blobs: &Blobs, number: usize) -> (BlobId, Weak<Vec<u8>>) {
    let bytes = vec![number as u8; BLOB_MEBIBYTES << 20];
    let id = BlobId::of(&bytes);
    store.blobs.borrow_mut().insert(id, bytes);
    let read = wait(blobs.cached(id)).unwrap();
    store.blobs.borrow_mut().clear();
    (id, Rc::downgrade(&read))
}

#[test]
fn the_cache_frees_the_oldest_blobs_and_keeps_one_that_is_in_use() {
    let store = Rc::new(MemoryStore::default());
    let blobs = Blobs::new(store.clone());
    let (in_use, _) = read_new(&store, &blobs, 0);
    let mut others = Vec::new();
    for number in 1..=CAPACITY + 2 {
        others.push(read_new(&store, &blobs, number));
        assert!(wait(blobs.cached(in_use)).is_ok(), "the blob in use went after {number} others");

        let is_held: Vec<bool> = others.iter().map(|(_, bytes)| bytes.strong_count() > 0).collect();
        let held = 1 + is_held.iter().filter(|&&is_held| is_held).count();
        assert!(is_held.is_sorted(), "an older blob outlasted a newer one: {is_held:?}");
        assert!((number.min(CAPACITY / 2)..=CAPACITY).contains(&held), "{held} of {number} held");
    }

    // What was evicted is asked of the store again.
    assert_eq!(wait(blobs.cached(others[0].0)).unwrap_err().code, "blob-missing");
}
