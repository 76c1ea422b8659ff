//! What is embedded first, while a library has few vectors or none.

use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Result,
    host::{Embedder, Model, Purpose},
    retrieve::{Corpus, Filter, SearchOptions, Searcher},
    trace::Trace,
};
use std::{cell::Cell, rc::Rc};

/// Keywords prefer the dealer's fee, and meaning the car's.
fn waiting() -> Fixture {
    let fixture = Fixture::with(&[
        ("dealer", "Fee fee: a parking dealer pays rent, wages, taxes, power, water and a fee."),
        ("car", "Parking fee for a car, any car."),
    ]);
    let others = (0..60)
        .map(|at| (format!("other {at}"), format!("The fee for stall{at} on level{at} is due.")));
    fixture.add(&Vec::from_iter(others));
    wait(fixture.library.use_model(model("words"))).unwrap();
    fixture
}

const QUESTION: &str = "automobile automobile automobile dealer fee";

fn embedded(fixture: &Fixture) -> Vec<String> {
    fixture.embedder.passages.borrow().clone()
}

#[test]
fn a_question_has_its_best_keyword_hits_embedded_once_and_they_are_kept() {
    let fixture = waiting();
    let options = SearchOptions { keyword_weight: 0.2, typos: false, ..SearchOptions::default() };
    assert_eq!(fixture.find(QUESTION)[0], "dealer");
    for _ in 0..2 {
        let found = fixture.search(QUESTION, &options);
        assert_eq!((sources(&found.hits)[0], &*found.evidence.basis), ("car", "similarity"));
        assert_eq!(embedded(&fixture).len(), 32);
    }
    wait(fixture.library.embed_pending(&*fixture.embedder, &|| true)).unwrap();
    assert_eq!(wait(fixture.library.status()).unwrap().pending, 30);
    assert_eq!(embedded(&fixture.embedded()).len(), 62);
}

#[test]
fn typing_and_keyword_search_embed_nothing() {
    let fixture = waiting();
    let usual = SearchOptions::default;
    for options in [
        keyword(),
        SearchOptions { prefix: true, ..usual() },
        SearchOptions { embed_budget: 0.0, ..usual() },
    ] {
        assert_eq!(fixture.search(QUESTION, &options).evidence.basis, "keywords");
    }
    assert_eq!(embedded(&fixture), [""; 0]);
}

/// Embeds so many batches of passages, and then never answers.
struct Stalling(Rc<WordEmbedder>, Cell<usize>);

#[async_trait(?Send)]
impl Embedder for Stalling {
    async fn embed(&self, model: &Model, to: Purpose, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        if to == Purpose::Passage && self.1.replace(self.1.get().saturating_sub(1)) == 0 {
            std::future::pending::<()>().await;
        }
        self.0.embed(model, to, texts).await
    }
}

#[test]
fn a_question_goes_on_with_what_was_embedded_in_time() {
    for (batches, early) in [(0, None), (1, Some(8))] {
        let fixture = waiting();
        let embedder = Rc::new(Stalling(fixture.embedder.clone(), batches.into()));
        let searcher = Searcher { embedder: Some(embedder), ..fixture.searcher() };
        let mut trace = Trace::default();
        let found = wait(searcher.search(QUESTION, &SearchOptions::default(), &mut trace)).unwrap();
        let stage = trace.stages.iter().find(|stage| stage.name == "vector").unwrap();
        assert_eq!((found.hits.len(), stage.detail["early"].as_u64()), (10, early));
    }
}

#[test]
fn a_model_that_is_not_there_leaves_the_keywords_order() {
    let fixture = waiting();
    fixture.embedder.fails_after.set(Some(0));
    let found = fixture.search(QUESTION, &SearchOptions::default());
    assert_eq!((sources(&found.hits)[0], found.notices.len()), ("dealer", 0));
}

#[test]
fn documents_that_were_opened_or_in_scope_go_first_and_numbers_last() {
    let fixture = Fixture::with(&[
        ("figures", "Sales 2021 1,204 2022 1,377 2023 1,502"),
        ("first", "An apple."),
        ("scoped", "A plum."),
        ("scoped figures", "Plums 17 19 23"),
        ("opened", "A quince."),
        ("last", "A pear, of which we sold 17 last year."),
    ]);
    wait(fixture.library.use_model(model("words"))).unwrap();
    let sources = Some(vec!["scoped".into(), "scoped figures".into()]);
    let filter = Filter { sources, ..Filter::default() };
    fixture.search("fruit", &SearchOptions { filter, ..keyword() });
    wait(fixture.library.text("opened", 0..1)).unwrap();
    let expected = ["quince", "plum.", "Plums", "apple", "pear", "Sales"];
    let order = embedded(&fixture.embedded());
    assert!(order.iter().zip(expected).all(|(text, word)| text.contains(word)), "{order:?}");
    assert_eq!(order.len(), expected.len());
}
