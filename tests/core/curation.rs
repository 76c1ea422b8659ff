//! Synonyms, pinned results, weights, and passages like a hit.

use crate::support::*;
use citelet::{
    library::{Curation, DocumentChange, NewDocument, PinnedResult},
    retrieve::{Filter, SearchOptions, Verdict},
};

const DOCUMENTS: [(&str, &str); 5] = [
    ("leave", "Staff have thirty days of annual leave."),
    ("report", "The annual report lists those who leave."),
    ("form", "Send the PTO form to the office."),
    ("returns", "Send goods back within a month."),
    ("bank", "A refund reaches the bank in a week. Each refund is listed."),
];

fn curated(synonyms: &[&[&str]], pins: &[(&str, &str)]) -> citelet::Result<Fixture> {
    let fixture = Fixture::with(&DOCUMENTS);
    let synonyms = synonyms.iter().map(|group| group.iter().map(|&it| it.into()).collect());
    let pins = pins
        .iter()
        .map(|&(query, source)| PinnedResult { query: query.into(), source: source.into() });
    let curation = Curation { synonyms: synonyms.collect(), pins: pins.collect() };
    wait(fixture.library.curate(&curation)).map(|()| fixture)
}

#[test]
fn each_synonym_finds_the_others_as_a_phrase_and_the_word_itself_leads() {
    let fixture = curated(&[&["PTO", "annual leave", "holidays"]], &[]).unwrap();
    assert_eq!(fixture.find("pto"), ["form", "leave"]);
    assert_eq!(fixture.find("\"pto\""), ["form"]);
    assert!(fixture.find("annual leaves").contains(&"form".into()));
    assert!(!fixture.find("annual").contains(&"form".into()));
    let found = fixture.search("how many days of holiday do staff have?", &keyword());
    assert_eq!((&*found.hits[0].source, found.corrections.len()), ("leave", 0));
    assert_eq!(highlighted(&fixture, "staff holiday"), ["Staff", "annual", "leave"]);
}

#[test]
fn a_pinned_document_leads_for_its_query_alone_within_the_filter_and_follows_a_rename() {
    let fixture = curated(&[], &[("refund", "returns"), ("money back", "bank")]).unwrap();
    assert_eq!(fixture.find("the Refunds?")[..2], ["returns", "bank"]);
    assert_eq!(fixture.find("refund week"), ["bank"]);
    assert_eq!(fixture.search("money back", &keyword()).evidence.verdict, Verdict::Strong);
    let filter = Filter { sources: Some(vec!["bank".into()]), ..Filter::default() };
    assert_eq!(
        sources(&fixture.search("refund", &SearchOptions { filter, ..keyword() }).hits),
        ["bank"]
    );

    let change = DocumentChange { source: Some("sending back".into()), ..Default::default() };
    wait(fixture.library.update(&["returns".into()], &change)).unwrap();
    assert_eq!(fixture.find("refund"), ["sending back", "bank"]);
    fixture.remove("sending back");
    assert_eq!(fixture.find("refund"), ["bank"]);
}

#[test]
fn what_could_never_apply_is_refused() {
    let code = |outcome: citelet::Result<Fixture>| outcome.err().unwrap().code;
    assert_eq!(code(curated(&[&["alone"]], &[])), "invalid-input");
    assert_eq!(code(curated(&[&["word", "?!"]], &[])), "invalid-input");
    assert_eq!(code(curated(&[], &[("refund", "nowhere")])), "document-not-found");
}

#[test]
fn a_word_counts_by_its_weight() {
    let fixture = Fixture::open(&Default::default());
    let weighted = [("heavy", 4.0), ("plain", 1.0), ("light", 0.25), ("heaviest", 10.0)].map(
        |(source, weight)| NewDocument {
            word_weights: [("cider".into(), weight)].into(),
            ..record(source, "Cider keeps a year.")
        },
    );
    wait(fixture.library.add(weighted.into())).unwrap();
    assert_eq!(fixture.find("cider"), ["heaviest", "heavy", "plain", "light"]);
}

#[test]
fn passages_like_a_hit_come_from_other_documents_by_words_and_then_by_vectors() {
    let fixture = Fixture::with(&[
        ("a", "car car car garage"),
        ("b", "automobile"),
        ("c", "garage door paint"),
        ("d", "soup"),
    ]);
    let hit = fixture.search("car", &keyword()).hits.remove(0);
    let like = |fixture: &Fixture, id: &str| {
        wait(fixture.library.similar_passages("a", id, &SearchOptions { limit: 2, ..keyword() }))
    };
    assert_eq!(sources(&like(&fixture, &hit.id).unwrap()), ["c"]);
    let fixture = fixture.embedded();
    assert_eq!(sources(&like(&fixture, &hit.id).unwrap()), ["b", "c"]);
    assert_eq!(like(&fixture, "0").unwrap_err().code, "passage-not-found");
}
