//! Metadata of any kind: stored, given back, and filtered by.

use crate::support::*;
use citelet::{
    library::{AddOutcome, DocumentChange, NewDocument},
    retrieve::{Filter, Metadata, MetadataValue, Mode, SearchOptions},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::rc::Rc;

fn from<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

fn file(source: &str, metadata: Value) -> NewDocument {
    NewDocument { typed_metadata: from(metadata), ..text_file(source, "The car is in the yard.") }
}

fn library() -> Fixture {
    let fixture = Fixture::open(&Rc::default());
    let files = vec![
        file(
            "a",
            json!({ "kind": "faq", "year": 2019, "team": ["x", "y"], "live": true, "code": "007", "at": "2024-03-05T23:30:00-08:00" }),
        ),
        file(
            "b",
            json!({ "kind": "faq", "year": "2021", "team": "z", "live": false, "code": "7", "at": "2024-03-06 01:00" }),
        ),
        file("c", json!({ "kind": "", "year": 999, "at": "unknown" })),
        file("d", Value::Null),
    ];
    wait(fixture.library.add(files)).unwrap();
    fixture.embedded()
}

fn metadata_of(fixture: &Fixture, source: &str) -> Metadata {
    let options = SearchOptions { filter: from(json!({ "sources": [source] })), ..keyword() };
    fixture.search("car", &options).hits.remove(0).metadata
}

#[test]
fn a_number_comes_back_to_its_last_bit() {
    let numbers = [0.1 + 0.2, 1.0715660391465826e-75, -9_007_199_254_740_991.0];
    let list = MetadataValue::List(numbers.map(MetadataValue::Number).into());
    let typed_metadata = Some([("numbers".to_owned(), list.clone())].into());
    let fixture = Fixture::open(&Default::default());
    wait(fixture.library.add(vec![NewDocument { typed_metadata, ..record("a", "Figures.") }]))
        .unwrap();
    assert_eq!(fixture.search("figures", &keyword()).hits[0].metadata["numbers"], list);
}

#[test]
fn a_filter_picks_the_same_documents_in_both_searches_in_lists_and_in_counts() {
    let fixture = library();
    let having = |metadata| json!({ "metadata": metadata });
    let everything = wait(fixture.library.list(&Filter::default())).unwrap();
    for (filter, expected) in [
        (having(json!({ "kind": "faq", "team": ["y", "q"] })), "a"),
        (having(json!({ "year": { "gte": 2020 } })), "b"),
        (having(json!({ "year": { "gt": "999", "lt": "2021" } })), "a"),
        (having(json!({ "year": "2019.0" })), "a"),
        (having(json!({ "live": "false" })), "b"),
        (having(json!({ "code": "7" })), "b"),
        (having(json!({ "kind": "" })), "c"),
        (having(json!({ "kind": false })), ""),
        (having(json!({ "kind": { "gt": "e" } })), "ab"),
        (having(json!({ "team": [] })), ""),
        (having(json!({ "at": { "gt": "2024-03-06T05:00:00Z" } })), "a"),
        (having(json!({ "at": { "lte": "2024-03" } })), "ab"),
        (having(json!({ "at": { "gte": 2024 } })), "ab"),
        (having(json!({ "at": "2024-03-06" })), "ab"),
        (json!({ "not": having(json!({ "kind": "faq" })) }), "cd"),
        (
            json!({ "any": [{ "sources": ["d"] }, { "all": [having(json!({ "kind": "faq" })), { "not": { "sources": ["a"] } }] }] }),
            "bd",
        ),
        (json!({ "any": [] }), ""),
    ] {
        let filter: Filter = from(filter);
        for mode in [Mode::Keyword, Mode::Semantic] {
            let options = SearchOptions {
                filter: filter.clone(),
                mode: Some(mode),
                sort: from(json!("oldest")),
                ..keyword()
            };
            let mut found = fixture.search("car yard", &options).hits;
            found.sort_by(|a, b| a.source.cmp(&b.source));
            assert_eq!(sources(&found).concat(), expected, "{mode:?} {filter:?}");
        }
        let passes = filter.matcher();
        let passing = everything.iter().filter(|info| passes(info)).map(|info| &*info.source);
        assert_eq!(String::from_iter(passing), expected, "{filter:?}");
        assert_eq!(
            wait(fixture.library.counts(&filter)).unwrap().documents as usize,
            expected.len()
        );
    }
    let nested: Filter = from(json!({ "any": [{ "not": { "to": "yesterday" } }] }));
    assert_eq!(nested.validate().unwrap_err().code, "invalid-filter");
}

#[test]
fn an_unchanged_file_takes_new_metadata_and_keeps_its_vectors() {
    let fixture = library();
    let given = json!({ "share": 0.1 + 0.2, "tiny": 1.2345678901234567e-200, "kind": "old" });
    let add = || {
        wait(fixture.library.add(vec![
            file("d", given.clone()),
            file("c", Value::Null),
            file("b", json!({})),
        ]))
        .unwrap()
    };
    assert_eq!(add(), [AddOutcome::Updated, AddOutcome::Unchanged, AddOutcome::Updated]);
    assert_eq!(add(), vec![AddOutcome::Unchanged; 3]);
    assert_eq!(metadata_of(&fixture, "d"), from(given));
    assert_eq!(["c", "b"].map(|source| metadata_of(&fixture, source).len()), [3, 0]);
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 0);
}

#[test]
fn metadata_that_was_set_later_outlasts_a_new_version_that_brings_none() {
    let fixture = library();
    let change: DocumentChange =
        from(json!({ "metadata": { "stars": 4 }, "date": "2024-03-05T23:30:00-08:00" }));
    wait(fixture.library.update(&["a".into()], &change)).unwrap();
    assert_eq!(
        wait(fixture.library.list(&Filter::default())).unwrap()[0].date.as_deref(),
        Some("2024-03-05")
    );
    wait(fixture.library.add(vec![text_file("a", "The car is sold.")])).unwrap();
    assert_eq!(metadata_of(&fixture, "a"), from(json!({ "stars": 4 })));
    wait(fixture.library.add(vec![file("a", json!({ "stars": 1 }))])).unwrap();
    assert_eq!(metadata_of(&fixture, "a"), from(json!({ "stars": 1 })));
}

#[test]
fn a_record_changes_with_any_value_and_one_that_cannot_be_stored_is_refused() {
    let fixture = library();
    let add = |value| {
        let typed_metadata = Some([("n".to_owned(), value)].into());
        let new = NewDocument { source: "r".into(), typed_metadata, ..NewDocument::default() };
        wait(fixture.library.add(vec![new.with_text("", "A car.")])).unwrap().remove(0)
    };
    let outcomes = [json!(1), json!(1), json!(2), json!("2")].map(|value| add(from(value)));
    assert_eq!(
        outcomes,
        [AddOutcome::Added, AddOutcome::Unchanged, AddOutcome::Updated, AddOutcome::Updated]
    );
    for wrong in [MetadataValue::Number(f64::NAN), from(json!([[1]]))] {
        assert!(
            matches!(add(wrong), AddOutcome::Failed { error } if error.code == "invalid-input")
        );
    }
}
