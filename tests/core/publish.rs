use crate::support::*;
use citelet::{
    library::{NewDocument, publish::Extras},
    retrieve::SearchOptions,
    storage::memory::MemoryStore,
};
use std::rc::Rc;

const TEXT_ONLY: Extras = Extras { originals: false, vectors: false };
const EVERYTHING: Extras = Extras { originals: true, vectors: true };

fn publish(from: &Fixture, extras: Extras) -> Rc<MemoryStore> {
    let store = Rc::new(MemoryStore::default());
    wait(from.library.publish(store.clone(), extras)).unwrap();
    store
}

fn notes() -> Vec<(String, String)> {
    (0..200).map(|n| (format!("note-{n}"), format!("Car number{n} of fleet{}.", n % 7))).collect()
}

#[test]
fn originals_go_in_only_when_asked_for_and_deleted_documents_never() {
    let fixture = Fixture::with(&[]);
    let file = |source, text, mark: &str, times| NewDocument {
        original: mark.repeat(times).into_bytes(),
        ..record(source, text)
    };
    let files = vec![
        file("small", "A lease.", "SMALL-ORIGINAL", 1),
        file("large", "A handbook.", "LARGE-ORIGINAL", 20_000),
        file("withdrawn", "The zebra merger.", "SECRET-ORIGINAL", 1),
    ];
    wait(fixture.library.add(files)).unwrap();
    fixture.remove("withdrawn");

    for extras in [TEXT_ONLY, EVERYTHING] {
        let store = publish(&fixture, extras);
        for secret in ["withdrawn", "zebra", "SECRET"] {
            assert!(!holds_bytes(&store, secret), "{secret}");
        }
        let copy = Fixture::open(&store);
        assert_eq!(copy.find("lease"), ["small"]);
        assert_eq!(wait(copy.library.text("large", 0..99)).unwrap().blocks[0].text, "A handbook.");
        assert_eq!(holds_bytes(&store, "-ORIGINAL"), extras.originals);
        let original = wait(copy.library.original("large")).unwrap().concat();
        assert_eq!(original.len(), if extras.originals { 280_000 } else { 0 });
    }
}

#[test]
fn the_copy_ranks_as_the_library_does_and_needs_no_embedding() {
    let fixture = Fixture::with(&[]);
    fixture.add(&notes());
    let fixture = fixture.embedded();
    let copy = Fixture::open(&publish(&fixture, EVERYTHING));
    let status = wait(copy.library.status()).unwrap();
    assert_eq!((status.documents, status.pending, status.model), (200, 0, Some(model("words"))));
    let ranking = |of: &Fixture| -> Vec<_> {
        let hits = of.search("automobile fleet3 number10", &SearchOptions::default()).hits;
        hits.into_iter().map(|hit| (hit.source, hit.score)).collect()
    };
    assert_eq!(ranking(&copy), ranking(&fixture));

    let plain = Fixture::open(&publish(&fixture, TEXT_ONLY));
    assert_eq!(wait(plain.library.status()).unwrap().model, None);
}

#[test]
fn history_leaves_no_trace_and_an_edit_changes_one_segment() {
    let at_once = Fixture::with(&[]);
    at_once.add(&notes());
    let at_once = at_once.embedded();
    let by_steps = Fixture::with(&[("gone", "Soon deleted."), ("note-5", "A draft.")]).embedded();
    notes().rchunks(30).for_each(|some| drop(by_steps.add(some)));
    by_steps.remove("gone");
    let first = publish(&at_once, EVERYTHING);
    let same = publish(&by_steps.embedded(), EVERYTHING);
    assert!(first.manifest == same.manifest && first.blobs == same.blobs);

    at_once.add(&[("note-5", "Rewritten from scratch.")]);
    let second = publish(&at_once.embedded(), EVERYTHING);
    let segments = |store| Fixture::open(store).library.snapshot().manifest.segments.clone();
    let (before, after) = (segments(&first), segments(&second));
    assert_eq!(after.len(), 8);
    assert_eq!(after.iter().filter(|entry| !before.contains(entry)).count(), 1);
}
