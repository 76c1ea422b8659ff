//! Adding, replacing, removing, reading and reopening.

use crate::support::*;
use citelet::{
    Block, BlockKind, Document,
    library::{AddOutcome::*, NewDocument},
    retrieve::{Filter, SearchOptions},
    storage::memory::MemoryStore,
};
use std::{collections::BTreeMap, rc::Rc};

fn file(source: &str, title: &str, blocks: Vec<Block>) -> NewDocument {
    let document =
        Document { title: title.into(), format: "markdown".into(), blocks, ..Document::default() };
    NewDocument {
        source: source.into(),
        hash: format!("{document:?}"),
        original: b"the original bytes".to_vec(),
        document,
        ..NewDocument::default()
    }
}

fn lease(notice: &str) -> NewDocument {
    let sections =
        [("Rent", "It is due monthly."), ("Termination", notice), ("Pets", "Cats 🐈 are welcome.")];
    let blocks = sections.map(|(heading, text)| {
        [Block::heading(1, heading), Block::new(BlockKind::Paragraph, text)]
    });
    file("contracts/harbour-2024.md", "Lease", blocks.concat())
}

#[test]
fn a_chunk_is_found_and_embedded_with_its_title_and_headings() {
    let fixture = Fixture::with(&[("other", "Nothing to see.")]);
    wait(fixture.library.add(vec![lease("Give sixty days.")])).unwrap();
    let hit = &fixture.search("lease termination", &keyword()).hits[0];
    assert_eq!(
        (hit.text.as_str(), &hit.headings[..]),
        ("Give sixty days.", &["Termination".to_owned()][..])
    );
    assert_eq!(fixture.find("harbour"), ["contracts/harbour-2024.md"]);
    assert!(
        fixture
            .embedded()
            .embedder
            .passages
            .borrow()
            .contains(&"Lease\nTermination\nGive sixty days.".to_owned())
    );
}

#[test]
fn the_same_file_changes_nothing_and_a_changed_one_embeds_only_what_changed() {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    assert_eq!(wait(fixture.library.add(vec![lease("Give sixty days.")])).unwrap(), [Added]);
    fixture.embedded();

    let fixture = Fixture::open(&store).embedded();
    let manifest = store.manifest.borrow().clone();
    assert_eq!(wait(fixture.library.add(vec![lease("Give sixty days.")])).unwrap(), [Unchanged]);
    assert_eq!(*store.manifest.borrow(), manifest);

    let copy = NewDocument { source: "copy.md".into(), ..lease("Give ninety days.") };
    assert_eq!(
        wait(fixture.library.add(vec![lease("Give ninety days."), copy])).unwrap(),
        [Updated, Added]
    );
    let fixture = fixture.embedded();
    assert_eq!(*fixture.embedder.passages.borrow(), ["Lease\nTermination\nGive ninety days."]);
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 0);
    assert!(fixture.find("sixty").is_empty());
}

#[test]
fn a_bad_document_fails_alone() {
    let fixture = Fixture::with(&[]);
    let outcomes = fixture.add(&[
        ("empty", " \n"),
        ("good", "Fine."),
        ("good", "Other."),
        ("good", "Fine."),
        ("", "No id."),
    ]);
    let describe = |outcome: &_| match outcome {
        Failed { error } => error.code.to_string(),
        other => format!("{other:?}"),
    };
    assert_eq!(
        outcomes.iter().map(describe).collect::<Vec<_>>(),
        ["no-text", "Added", "duplicate-source", "Unchanged", "invalid-input"]
    );
}

#[test]
fn removing_hides_at_once_and_then_leaves_no_trace() {
    let store = Rc::<MemoryStore>::default();
    let fixture = Fixture::open(&store);
    let secret = NewDocument {
        original: b"xyzzy as a file".to_vec(),
        ..record("private", "The password is xyzzy.")
    };
    wait(fixture.library.add(vec![secret, record("public", "The password is required.")])).unwrap();
    let fixture = fixture.embedded();
    fixture.remove("private");
    assert_eq!(
        sources(&fixture.search("password xyzzy", &SearchOptions::default()).hits),
        ["public"]
    );
    assert!(fixture.search("xyzzi", &keyword()).corrections.is_empty());
    assert!(holds_bytes(&store, "xyzzy"));

    let export = MemoryStore::default();
    wait(Fixture::open(&store).library.export(&export)).unwrap();
    for store in [&*store, &export] {
        assert!(
            !holds_bytes(store, "xyzz")
                && !holds_bytes(store, "private")
                && holds_bytes(store, "required")
        );
    }
    // This reader's snapshot names blobs that the purge has deleted.
    assert_eq!(wait(fixture.library.text("public", 0..9)).unwrap().blocks.len(), 1);
    fixture.remove("public");
    assert!(store.blobs.borrow().is_empty());
    assert_eq!(fixture.add(&[("private", "The password is xyzzy.")]), [Added]);
}

#[test]
fn a_hit_leads_back_to_its_blocks_and_its_file() {
    let fixture = Fixture::with(&[]);
    let mut blocks: Vec<_> = (0..9000)
        .map(|n| {
            Block::new(BlockKind::Paragraph, format!("Zeile 🐈 {n} mit etwas mehr Text dahinter."))
        })
        .collect();
    blocks[8000] = Block::heading(1, "Anhang");
    blocks[8001].text = "Die Nadel.".into();
    let original: Vec<u8> = (0..5_000_000_u32).map(|n| (n % 251) as u8).collect();
    wait(
        fixture.library.add(vec![NewDocument {
            original: original.clone(),
            ..file("long.md", "Lang", blocks)
        }]),
    )
    .unwrap();
    let hit = &fixture.search("Nadel", &keyword()).hits[0];
    let text = wait(fixture.library.text("long.md", hit.start..hit.start + 3)).unwrap();
    assert_eq!(
        (text.before, text.blocks[0].text.as_str(), text.blocks[0].start, text.after),
        (8001, "Die Nadel.", hit.start, 998)
    );
    assert!(wait(fixture.library.original("long.md")).unwrap().concat() == original);
}

#[test]
fn small_segments_merge_and_tags_and_notes_survive_it() {
    let fixture = Fixture::with(&[("first", "Revenue grew.")]);
    wait(fixture.library.tag("first", vec!["finance".into()])).unwrap();
    let id = wait(fixture.library.passages("first")).unwrap()[0].id.clone();
    wait(fixture.library.annotate("first", &BTreeMap::from([(id, "About Acme.".to_owned())])))
        .unwrap();
    for number in 0..100 {
        fixture.add(&[(format!("doc{number}"), format!("Text number {number}."))]);
        wait(fixture.library.tidy()).unwrap();
    }
    assert!(fixture.library.snapshot().segments.len() <= 10);
    assert_eq!(fixture.find("Acme"), ["first"]);
    fixture.add(&[("first", &*format!("Revenue grew.\n\n{}", "Costs fell sharply. ".repeat(20)))]);
    let tagged = Filter { tags: Some(vec!["finance".into()]), ..Filter::default() };
    assert_eq!(wait(fixture.library.list(&tagged)).unwrap().len(), 1);
    assert!(fixture.find("Acme").is_empty(), "a note goes when its chunk changes");
}

#[test]
fn a_note_is_searched_and_stays_with_an_unchanged_chunk() {
    let fixture = Fixture::with(&[]);
    wait(fixture.library.add(vec![lease("Give sixty days.")])).unwrap();
    let source = "contracts/harbour-2024.md";
    let id = wait(fixture.library.passages(source)).unwrap()[0].id.clone();
    wait(fixture.library.annotate(source, &BTreeMap::from([(id, "About Acme.".to_owned())])))
        .unwrap();
    wait(fixture.library.add(vec![lease("Give ninety days.")])).unwrap();
    assert_eq!(fixture.search("Acme", &keyword()).hits[0].text, "It is due monthly.");
}

#[test]
fn a_huge_table_is_keyword_only_unless_asked_and_says_so() {
    let table = || {
        file(
            "big.csv",
            "",
            (0..2200)
                .map(|n| Block::new(BlockKind::TableRow, format!("{n} | {}", "x".repeat(1000))))
                .collect(),
        )
    };
    let fixture = Fixture::with(&[]);
    wait(fixture.library.use_model(model("words"))).unwrap();
    wait(fixture.library.add(vec![table()])).unwrap();
    let info = &wait(fixture.library.list(&Filter::default())).unwrap()[0];
    assert!(info.keyword_only && info.warnings[0].code == "keyword-only");
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 0);
    wait(fixture.library.add(vec![NewDocument {
        embed_large_tables: true,
        force: true,
        ..table()
    }]))
    .unwrap();
    assert_eq!(wait(fixture.library.status()).unwrap().pending, info.chunks);
}

#[test]
fn two_writers_keep_each_others_documents() {
    let store = Rc::default();
    let (one, other) = (Fixture::open(&store), Fixture::open(&store));
    one.add(&[("a", "Shared word.")]);
    other.add(&[("b", "Shared word.")]);
    one.add(&[("c", "Shared word.")]);
    assert_eq!(Fixture::open(&store).find("shared").len(), 3);
}
