use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Result,
    host::{Embedder, GraphBuilder, Impact, Model, Purpose},
    library::{Upkeep, publish::Extras},
    retrieve::{Corpus, SearchOptions, Searcher},
    storage::memory::MemoryStore,
    trace::Trace,
};
use std::{cell::Cell, rc::Rc};

/// Gives each word an impact of 1, and adds "vacation" to a text that has "leave".
#[derive(Default)]
struct Expander {
    is_document_only: bool,
    passages: Cell<usize>,
    queries: Cell<usize>,
}

#[async_trait(?Send)]
impl Embedder for Expander {
    async fn embed(&self, _: &Model, _: Purpose, _: &[String]) -> Result<Vec<Vec<f32>>> {
        unreachable!("these libraries have no dense model")
    }

    async fn expand(&self, _: &str, to: Purpose, texts: &[String]) -> Result<Vec<Vec<Impact>>> {
        let count = if to == Purpose::Query { &self.queries } else { &self.passages };
        count.set(count.get() + texts.len());
        let expand = |text: &String| {
            let mut terms = Vec::from_iter(text.split(' ').map(|word| (word.to_owned(), 1.0)));
            let leaves = text.matches("leave").count();
            terms.extend((leaves > 0).then(|| ("vacation".into(), 0.75 * leaves as f32)));
            terms
        };
        Ok(texts.iter().map(expand).collect())
    }

    async fn query_vocabulary(&self, _: &str) -> Result<Option<Vec<Impact>>> {
        let entries = [("vac", 1.0), ("vacation", 2.0), ("##s", 0.5), ("?", 0.0)];
        Ok(self
            .is_document_only
            .then(|| entries.map(|(entry, weight)| (entry.into(), weight)).into()))
    }
}

#[async_trait(?Send)]
impl GraphBuilder for Expander {
    async fn build(&self, _: Vec<u8>) -> Result<Vec<u8>> {
        unreachable!("these libraries have no vectors")
    }
}

fn upkeep(fixture: &Fixture, model: &Rc<Expander>) {
    wait(Upkeep::new(fixture.library.clone(), Some(model.clone()), model.clone()).run()).unwrap();
}

fn expanded(model: &Rc<Expander>) -> (Rc<MemoryStore>, Fixture) {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    fixture.add(&[
        ("one", "annual leave"),
        ("two", "leave and more leave"),
        ("other", "the canteen"),
    ]);
    fixture.add(&Vec::from_iter((0..150).map(|n| (format!("note-{n}"), format!("note {n}")))));
    wait(fixture.library.use_sparse_model(Some("toy"))).unwrap();
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 153);
    upkeep(&fixture, model);
    assert_eq!((wait(fixture.library.status()).unwrap().pending, model.passages.get()), (0, 153));
    (store, fixture)
}

/// The sources that the stage ranks, with their scores. `None` if it is not in the trace.
fn impacts(
    fixture: &Fixture,
    model: Option<&Rc<Expander>>,
    query: &str,
) -> Option<Vec<(String, f32)>> {
    let embedder = model.map(|own| own.clone() as Rc<dyn Embedder>);
    let (searcher, mut trace) = (Searcher { embedder, ..fixture.searcher() }, Trace::default());
    let found = wait(searcher.search(query, &SearchOptions::default(), &mut trace)).unwrap();
    let ranking = trace.stages.into_iter().find(|stage| stage.name == "impact")?.ranking;
    assert_eq!(found.hits.first().map(|hit| &hit.source), ranking.first().map(|one| &one.source));
    Some(ranking.into_iter().map(|one| (one.source, one.score)).collect())
}

#[test]
fn impacts_are_searched_and_outlast_merges_edits_and_copies() {
    let model = Rc::default();
    let (store, fixture) = expanded(&model);
    let expected = Some(vec![("two".into(), 1.5), ("one".into(), 0.75)]);
    assert_eq!(impacts(&fixture, Some(&model), "vacation"), expected);
    assert!(fixture.find("vacation").is_empty(), "they are no keywords");

    let dated = citelet::library::NewDocument {
        date: Some("2024-01-01".into()),
        ..record("one", "annual leave")
    };
    wait(fixture.library.add(vec![dated.with_text("", "annual leave")])).unwrap();
    fixture.remove("other");
    upkeep(&fixture, &model);
    wait(fixture.library.compact()).unwrap();
    let copy = Rc::new(MemoryStore::default());
    wait(fixture.library.publish(copy.clone(), Extras { originals: false, vectors: true }))
        .unwrap();
    for store in [&store, &copy] {
        assert_eq!(impacts(&Fixture::open(store), Some(&model), "vacation"), expected);
        assert!(try_repair(store.clone()).unwrap().damaged.is_empty());
    }
    assert_eq!(model.passages.get(), 153, "no unchanged text is read again");
    assert!(is_tidy(&store) && !holds_bytes(&store, "canteen"));

    wait(fixture.library.use_sparse_model(Some("another"))).unwrap();
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 152);
    wait(fixture.library.use_sparse_model(None)).unwrap();
    assert_eq!(impacts(&fixture, Some(&model), "vacation"), None);
}

#[test]
fn a_document_only_model_is_not_needed_for_a_query_and_its_vocabulary_is_restored() {
    let model = Rc::new(Expander { is_document_only: true, ..Default::default() });
    let (store, fixture) = expanded(&model);
    let expected = Some(vec![("two".into(), 3.0), ("one".into(), 1.5)]);
    let export = Rc::new(MemoryStore::default());
    wait(fixture.library.export(&*export)).unwrap();
    assert_eq!(impacts(&Fixture::open(&export), None, "Vacations?"), expected);
    assert_eq!(impacts(&fixture, Some(&model), "vacation"), expected);
    assert_eq!(model.queries.get(), 0);

    store.blobs.borrow_mut().remove(&fixture.library.snapshot().manifest.vocabulary().unwrap());
    assert_eq!(try_repair(store.clone()).unwrap().damaged.len(), 1);
    let repaired = Fixture::open(&store);
    upkeep(&repaired, &model);
    assert_eq!(impacts(&repaired, None, "vacation"), expected);
    wait(repaired.library.use_sparse_model(None)).unwrap();
    assert!(is_tidy(&store));
}
