//! Correcting, renaming and moving documents.

use crate::support::*;
use citelet::{
    library::{DocumentChange, NewDocument},
    retrieve::{DocumentInfo, Filter, Mode, SearchOptions},
    storage::memory::MemoryStore,
};
use std::rc::Rc;

fn file(source: &str, text: &str) -> NewDocument {
    let mut new = text_file(source, text);
    new.document.title = source.rsplit('/').next().unwrap().replace(".md", "");
    (new.document.author, new.document.date) = (Some("Scanner".into()), Some("2001-01-01".into()));
    new
}

fn library() -> (Rc<MemoryStore>, Fixture) {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    let files = [
        ("scan.md", "The car is parked in the yard."),
        ("a/menu.md", "Soup of the day."),
        ("b/menu.md", "Fish."),
    ];
    wait(fixture.library.add(files.map(|(source, text)| file(source, text)).into())).unwrap();
    (store, fixture.embedded())
}

fn change(json: &str) -> DocumentChange {
    serde_json::from_str(json).unwrap()
}

fn update(fixture: &Fixture, sources: &[&str], json: &str) -> citelet::Result<Vec<String>> {
    wait(
        fixture
            .library
            .update(&Vec::from_iter(sources.iter().map(|it| it.to_string())), &change(json)),
    )
}

fn last(fixture: &Fixture) -> DocumentInfo {
    wait(fixture.library.list(&Filter::default())).unwrap().pop().unwrap()
}

#[test]
fn a_renamed_document_is_found_as_a_new_one_would_be_with_nothing_embedded_again() {
    let (store, fixture) = library();
    let paths = update(&fixture, &["scan.md"], r#"{"source": "z/parking.md", "date": "2024-05"}"#);
    assert_eq!(paths.unwrap(), ["z/parking.md"]);
    assert_eq!(
        (&*last(&fixture).title, wait(fixture.library.status()).unwrap().pending),
        ("parking", 0)
    );
    assert_eq!(
        (fixture.find("parking"), fixture.find("scan")),
        (vec!["z/parking.md".into()], vec![])
    );
    let by_meaning = SearchOptions { mode: Some(Mode::Semantic), ..SearchOptions::default() };
    let hit = fixture.search("automobile", &by_meaning).hits.remove(0);
    assert_eq!((&*hit.source, hit.date.as_deref()), ("z/parking.md", Some("2024-05")));
    assert_eq!(
        wait(fixture.library.original("z/parking.md")).unwrap(),
        [b"The car is parked in the yard."]
    );

    let fresh = Fixture::open(&Rc::default());
    wait(fresh.library.add(vec![file("z/parking.md", "The car is parked in the yard.")])).unwrap();
    assert_eq!(hit.id, fresh.search("car", &keyword()).hits[0].id);
    fixture.remove("z/parking.md");
    wait(fixture.library.tidy()).unwrap();
    assert!(!holds_bytes(&store, "yard") && is_tidy(&store));
}

#[test]
fn corrections_outlast_a_new_reading_and_all_but_the_date_a_new_version() {
    let (_, fixture) = library();
    update(
        &fixture,
        &["scan.md"],
        r#"{"title": "Parking rules", "author": "The council", "date": ""}"#,
    )
    .unwrap();
    let details = || {
        let DocumentInfo { title, author, date, .. } = last(&fixture);
        (title, author.unwrap(), date)
    };
    let corrected = ("Parking rules".to_owned(), "The council".to_owned(), None);
    assert_eq!(details(), corrected);
    let again = NewDocument {
        force: true,
        reread: true,
        ..file("scan.md", "The car is parked in the yard.")
    };
    wait(fixture.library.add(vec![again])).unwrap();
    assert_eq!(details(), corrected);
    wait(fixture.library.add(vec![file("scan.md", "The car is gone.")])).unwrap();
    assert_eq!(details(), (corrected.0, corrected.1, Some("2001-01-01".into())));
    assert_eq!(fixture.search("gone", &keyword()).hits[0].title, "Parking rules");
}

#[test]
fn a_change_that_is_refused_changes_nothing() {
    let (store, fixture) = library();
    let before = copy_of(&store);
    let all = ["scan.md", "a/menu.md", "b/menu.md"];
    for (sources, json, code) in [
        (&all[..], r#"{"folder": "c"}"#, "duplicate-source"),
        (&all[..1], r#"{"source": "a/menu.md"}"#, "duplicate-source"),
        (&all[..1], r#"{"source": ""}"#, "invalid-input"),
        (&all[..1], r#"{"source": "a/"}"#, "invalid-input"),
        (&all[..1], r#"{"title": " "}"#, "invalid-input"),
        (&all[..1], r#"{"date": "May"}"#, "invalid-input"),
        (&["scan.md", "gone.md"], r#"{"author": "A"}"#, "document-not-found"),
    ] {
        assert_eq!(update(&fixture, sources, json).unwrap_err().code, code, "{json}");
        assert!(are_equal(&store, &before));
    }
    assert_eq!(update(&fixture, &all[..2], r#"{"folder": "/"}"#).unwrap(), ["scan.md", "menu.md"]);
}
