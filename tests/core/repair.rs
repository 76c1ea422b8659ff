//! What can be rebuilt is, and what cannot is named.

use crate::support::*;
use citelet::{
    retrieve::{Filter, Retrieval, SearchOptions},
    storage::{BlobId, memory::MemoryStore},
};
use std::rc::Rc;

fn lease() -> String {
    let clauses: Vec<_> = (0..60).map(|n| format!("Clause {n} binds the tenant.")).collect();
    format!(
        "# Rent\n\nIt is due monthly.\n\n# Terms\n\n{}\n\nThe notice period is long.",
        clauses.join(" ")
    )
}

/// Two segments with vectors, a tag, and a deletion that is still to be purged.
fn library() -> Rc<MemoryStore> {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    let files = vec![text_file("lease.md", &lease()), text_file("secret.md", "It is xyzzy.")];
    wait(fixture.library.add(files)).unwrap();
    fixture.add(&[("memo", "The tenant parks a car.")]);
    wait(fixture.library.tag("lease.md", vec!["home".into()])).unwrap();
    fixture.embedded().remove("secret.md");
    store
}

fn results(fixture: &Fixture) -> [Retrieval; 3] {
    ["\"notice period\" mon*", "tenant automobile", "clause 31 xyzzy"]
        .map(|query| fixture.search(query, &SearchOptions::default()))
}

fn lose(store: &MemoryStore, ids: impl IntoIterator<Item = BlobId>) {
    ids.into_iter().for_each(|id| drop(store.blobs.borrow_mut().remove(&id)));
}

#[test]
fn a_whole_library_is_left_untouched_and_none_is_made() {
    let store = library();
    assert_eq!(try_repair(store.clone()).unwrap(), Default::default());
    assert!(are_equal(&store, &library()));
    assert_eq!(try_repair(Rc::<MemoryStore>::default()).unwrap_err().code, "library-not-found");
}

#[test]
fn no_one_blob_costs_a_document_and_only_a_file_itself_cannot_be_rebuilt() {
    let whole = library();
    let expected = results(&Fixture::open(&whole));
    let snapshot = Fixture::open(&whole).library.snapshot();
    let batches = || snapshot.manifest.segments.iter().flat_map(|segment| &segment.vectors);
    let file = holding(&whole, "# Rent").pop();
    for (id, is_missing) in snapshot.blob_ids().flat_map(|id| [(id, true), (id, false)]) {
        let store = copy_of(&whole);
        match is_missing {
            true => lose(&store, [id]),
            false => store.blobs.borrow_mut().get_mut(&id).unwrap()[0] ^= 1,
        }
        let repair = try_repair(store.clone()).unwrap();
        assert_eq!(repair.damaged, [if is_missing { id.missing() } else { id.damaged() }]);
        assert!(repair.lost.is_empty() && is_tidy(&store));

        let fixture = Fixture::open(&store).embedded();
        let tagged = Filter { tags: Some(vec!["home".into()]), ..Filter::default() };
        assert_eq!(wait(fixture.library.list(&tagged)).unwrap()[0].source, "lease.md");
        match snapshot.segments.iter().position(|segment| segment.attachment_ids().contains(&id)) {
            // The lease's blocks come back from its file.
            Some(segment) if segment == 1 || Some(id) == file => {
                assert_eq!(repair.incomplete, [["lease.md", "memo"][segment]]);
                assert_eq!(
                    (fixture.find("31"), fixture.find("parks")),
                    (vec!["lease.md".to_owned()], vec!["memo".to_owned()])
                );
                wait(fixture.library.add(vec![text_file("lease.md", &lease())])).unwrap();
            }
            _ => {
                let held_vectors = batches().any(|batch| batch.blob_ids().any(|own| own == id));
                assert!(held_vectors || fixture.embedder.passages.borrow().is_empty());
                assert!(repair.incomplete.is_empty());
            }
        }
        let fixture = fixture.embedded();
        assert_eq!(results(&fixture), expected);
        assert_eq!(
            wait(fixture.library.original("lease.md")).unwrap().concat(),
            lease().as_bytes()
        );
        assert_eq!(try_repair(store).unwrap(), Default::default());
    }
}

#[test]
fn text_comes_back_from_the_file_which_is_kept_even_if_it_cannot_be_read() {
    // Large enough for the file and its blocks to be blobs of their own.
    let text = format!("The needle.\n\n{}", "Hay and more hay. ".repeat(7400).trim());
    for (source, incomplete) in [("open.txt", 0), ("locked.pdf", 1)] {
        let store = Rc::default();
        wait(Fixture::open(&store).library.add(vec![text_file(source, &text)])).unwrap();
        let file = BlobId::of(text.as_bytes());
        lose(&store, holding(&store, "The needle").into_iter().filter(|&id| id != file));

        let repair = try_repair(store.clone()).unwrap();
        assert_eq!(
            (repair.damaged.len(), repair.incomplete.len(), repair.lost.len()),
            (2, incomplete, 0)
        );
        let fixture = Fixture::open(&store);
        assert_eq!(fixture.find("needle").len(), 1 - incomplete);
        assert!(wait(fixture.library.original(source)).unwrap().concat() == text.as_bytes());
        assert_eq!(
            wait(fixture.library.list(&Filter::default())).unwrap()[0].warnings.len(),
            incomplete
        );
    }
}

#[test]
fn a_document_with_nothing_left_is_named_and_dropped_alone() {
    let store = library();
    lose(&store, holding(&store, "The tenant parks"));
    assert_eq!(try_repair(store.clone()).unwrap().lost, ["memo"]);
    let fixture = Fixture::open(&store);
    assert!(fixture.find("parks").is_empty() && is_tidy(&store));
    assert_eq!(fixture.find("monthly"), ["lease.md"]);
}

#[test]
fn without_either_catalog_the_text_is_kept() {
    let store = library();
    let entry = Fixture::open(&store).library.snapshot().manifest.segments[0].clone();
    lose(&store, [entry.catalog[0].id, entry.catalog[0].spare]);
    assert_eq!(try_repair(store.clone()).unwrap().incomplete, ["lease.md"]);
    let text = wait(Fixture::open(&store).library.text("lease.md", 0..u32::MAX)).unwrap();
    let words: Vec<_> =
        text.blocks.iter().flat_map(|block| block.text.split_whitespace()).collect();
    assert_eq!(words, lease().split_whitespace().filter(|&word| word != "#").collect::<Vec<_>>());
}

#[test]
fn a_lost_manifest_is_worked_out_from_the_blobs() {
    let whole = library();
    let fixture = Fixture::open(&whole);
    wait(fixture.library.tidy()).unwrap();
    let header = fixture.library.snapshot().manifest.segments[0].header;
    let mut flipped = whole.manifest.borrow().clone().unwrap();
    flipped[30] ^= 1;
    for (manifest, also_lost) in
        [(None, None), (Some(Vec::new()), None), (Some(flipped), None), (None, Some(header))]
    {
        let store = copy_of(&whole);
        store.manifest.replace(manifest);
        lose(&store, also_lost);
        let repair = try_repair(store.clone()).unwrap();
        assert!(!repair.damaged.is_empty() && repair.incomplete.is_empty() && is_tidy(&store));
        assert_eq!(results(&Fixture::open(&store).embedded()), results(&fixture));
    }
}

#[test]
fn without_a_manifest_a_replaced_document_comes_back_once_in_its_later_form() {
    let store = Rc::<MemoryStore>::default();
    let fixture = Fixture::open(&store);
    fixture.add(&[("a", "Word draft."), ("b", "Word other.")]);
    fixture.add(&[("a", "Word final.")]);
    store.manifest.take();
    try_repair(store.clone()).unwrap();
    let fixture = Fixture::open(&store);
    assert_eq!((fixture.find("word").len(), fixture.find("final").len()), (2, 1));
}

#[test]
fn blobs_that_make_no_library_are_left_alone() {
    let store = Rc::<MemoryStore>::default();
    store
        .blobs
        .borrow_mut()
        .insert(BlobId::of(b"of a later version"), b"of a later version".into());
    let before = copy_of(&store);
    assert_eq!(try_repair(store.clone()).unwrap_err().code, "manifest-missing");
    assert!(are_equal(&store, &before));
}

#[test]
fn an_empty_librarys_damaged_manifest_is_written_anew() {
    let store = Rc::<MemoryStore>::default();
    Fixture::open(&store);
    store.manifest.borrow_mut().as_mut().unwrap().pop();
    assert_eq!(try_repair(store.clone()).unwrap().damaged[0].code, "manifest-damaged");
    assert!(is_tidy(&store));
}
