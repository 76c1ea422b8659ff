//! Embedding in the background, and changing the model. Graphs are too slow to build unoptimised,
//! so tests/node/vectors.test.js tests them in wasm.

use crate::support::*;
use citelet::retrieve::{Mode, SearchOptions};
use std::rc::Rc;

fn semantic() -> SearchOptions {
    SearchOptions { mode: Some(Mode::Semantic), ..SearchOptions::default() }
}

fn numbered(count: usize) -> Vec<(String, String)> {
    (0..count).map(|n| (format!("doc{n}"), format!("Report {n} on the car."))).collect()
}

#[test]
fn embedding_resumes_after_a_failure_and_takes_small_documents_first() {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    let book: String = (0..3000).map(|n| format!("Book sentence {n}. ")).collect();
    fixture.add(&[("book", book.as_str())]);
    fixture.add(&numbered(100));
    fixture.embedder.fails_after.set(Some(64));
    assert_eq!(fixture.try_embed("words").unwrap_err().code, "model-not-ready");
    assert!(fixture.embedder.passages.borrow().iter().all(|text| text.starts_with("Report")));

    let reopened = Fixture::open(&store).embedded();
    let status = wait(reopened.library.status()).unwrap();
    assert_eq!(
        (status.pending, reopened.embedder.passages.borrow().len() as u32),
        (0, status.chunks - 64)
    );
}

#[test]
fn the_old_model_serves_until_the_new_one_is_whole() {
    let fixture = Fixture::with(&[]);
    fixture.add(&numbered(100));
    let fixture = fixture.embedded();
    let before = fixture.search("automobile 7", &semantic()).hits;
    fixture.embedder.fails_after.set(Some(132));
    assert!(fixture.try_embed("newer").is_err());
    fixture.embedder.fails_after.set(None);
    assert_eq!(fixture.search("automobile 7", &semantic()).hits, before);

    fixture.try_embed("newer").unwrap();
    let snapshot = fixture.library.snapshot();
    assert_eq!(
        (&snapshot.manifest.model, &snapshot.manifest.next_model),
        (&Some(model("newer")), &None)
    );
    assert!(snapshot.manifest.segments[0].vectors.iter().all(|batch| batch.model == "newer"));
    assert_eq!(fixture.search("automobile 7", &semantic()).hits[0].source, "doc7");
}

#[test]
fn without_its_model_a_library_is_searched_by_keyword_and_says_why() {
    let fixture = Fixture::with(&[("a", "A red car.")]).embedded();
    fixture.embedder.fails_after.set(Some(0));
    let found = fixture.search("red", &SearchOptions::default());
    assert_eq!(
        (sources(&found.hits), found.notices[0].code.as_str()),
        (vec!["a"], "model-not-ready")
    );
    assert_eq!(fixture.try_search("red", &semantic()).unwrap_err().code, "model-not-ready");
}
