//! In a large segment, a small change stays small, and what is removed is still erased.

use crate::support::*;
use citelet::{
    library::{NewDocument, transfer},
    retrieve::Filter,
    storage::{BlobId, memory::MemoryStore},
};
use std::{collections::BTreeSet, rc::Rc};

const NOTES: usize = 1500;

/// Its file is large and does not compress, so that the library has blobs worth keeping.
fn note(number: usize, mark: &str) -> NewDocument {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let mut word = || String::from_iter((0..7).map(|_| random.lowercase()));
    let text = format!("{} {mark} {}.", word(), word());
    let original = (0..1500).map(|_| random.u8(..)).chain(text.bytes()).collect();
    NewDocument { original, ..text_file(&format!("{number}.txt"), &text) }
}

fn library() -> (Rc<MemoryStore>, Fixture) {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    let mark = |number| if number == 7 { "qfirstdraft" } else { "note" };
    wait(fixture.library.add((0..NOTES).map(|number| note(number, mark(number))).collect()))
        .unwrap();
    (store, fixture.embedded())
}

fn edit(fixture: &Fixture, numbers: impl IntoIterator<Item = usize>, mark: &str) {
    wait(fixture.library.add(numbers.into_iter().map(|it| note(it, mark)).collect())).unwrap();
    fixture.try_embed("words").unwrap();
    wait(fixture.library.tidy()).unwrap();
}

/// The bytes of the blobs that `change` adds, as a share of all that were there.
fn written(store: &MemoryStore, change: impl FnOnce()) -> f32 {
    let before: BTreeSet<BlobId> = store.blobs.borrow().keys().copied().collect();
    let all: usize = store.blobs.borrow().values().map(Vec::len).sum();
    change();
    let blobs = store.blobs.borrow();
    let new = blobs.iter().filter(|(id, _)| !before.contains(id)).map(|(_, bytes)| bytes.len());
    new.sum::<usize>() as f32 / all as f32
}

#[test]
fn an_edit_and_a_tag_write_little_and_a_purge_keeps_the_blobs_that_it_can() {
    let (store, fixture) = library();
    assert!(written(&store, || edit(&fixture, [7], "second")) < 0.005);
    assert!(
        written(&store, || wait(fixture.library.tag("8.txt", vec!["x".into()])).unwrap()) < 0.02
    );
    assert!((0.1..0.6).contains(&written(&store, || wait(fixture.library.compact()).unwrap())));

    let tagged = Filter { tags: Some(vec!["x".into()]), ..Filter::default() };
    assert_eq!(wait(fixture.library.list(&tagged)).unwrap()[0].source, "8.txt");
    for number in [6, 8, NOTES - 1] {
        let original = wait(fixture.library.original(&format!("{number}.txt"))).unwrap();
        assert!(original.concat() == note(number, "note").original);
    }
    assert!(is_tidy(&store));
}

#[test]
fn a_replaced_version_is_in_no_export_and_goes_with_compact_or_remove() {
    let (store, fixture) = library();
    edit(&fixture, [7], "qseconddraft");
    assert_eq!((fixture.library.backlog().stale, holds_bytes(&store, "firstdraft")), (1, true));
    assert!(fixture.find("qfirstdraft").is_empty() && fixture.find("qfirstd*").is_empty());

    let (export, imported) = (Rc::<MemoryStore>::default(), Rc::<MemoryStore>::default());
    let before = copy_of(&store);
    wait(fixture.library.export(&*export)).unwrap();
    assert!(!holds_bytes(&export, "firstdraft") && is_tidy(&export) && are_equal(&store, &before));
    wait(transfer::import(export, &*imported)).unwrap();
    assert_eq!(Fixture::open(&imported).find("qseconddraft"), ["7.txt"]);

    let compacted = copy_of(&store);
    wait(Fixture::open(&compacted).library.compact()).unwrap();
    assert!(!holds_bytes(&compacted, "firstdraft") && holds_bytes(&compacted, "seconddraft"));

    fixture.remove("7.txt");
    wait(Fixture::open(&store).library.tidy()).unwrap();
    assert!(!holds_bytes(&store, "draft") && !holds_bytes(&store, "\u{5}7.txt"));
}

#[test]
fn replaced_versions_go_once_they_are_a_fifth_of_their_segment() {
    let (store, fixture) = library();
    edit(&fixture, 0..NOTES / 5 - 1, "second");
    assert_eq!(fixture.library.backlog().stale as usize, NOTES / 5 - 1);
    edit(&fixture, [NOTES - 1], "second");
    assert_eq!((fixture.library.backlog().stale, holds_bytes(&store, "firstdraft")), (0, false));
}

#[test]
fn without_a_manifest_the_later_version_wins_even_from_the_larger_segment() {
    let store = Rc::<MemoryStore>::default();
    let fixture = Fixture::open(&store);
    for (count, mark) in [(300, "early"), (600, "late")] {
        let numbers = [7].into_iter().chain(count..2 * count);
        wait(fixture.library.add(numbers.map(|number| note(number, mark)).collect())).unwrap();
    }
    store.manifest.take();
    assert!(try_repair(store.clone()).unwrap().incomplete.is_empty() && is_tidy(&store));
    let fixture = Fixture::open(&store);
    assert_eq!(wait(fixture.library.status()).unwrap().documents, 901);
    assert!(wait(fixture.library.passages("7.txt")).unwrap()[0].text.contains("late"));
}
