use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Result,
    host::{Reranker, Thresholds, TokenMatch},
    retrieve::{Corpus, SearchOptions, Searcher, scale},
    trace::Trace,
};
use serde_json::json;
use std::rc::Rc;

/// Scores between 0.5 and 0.6, as MaxSim may, and prefers a passage that has "sixty".
struct Narrow {
    aligns: bool,
    thresholds: Thresholds,
}

#[async_trait(?Send)]
impl Reranker for Narrow {
    async fn score(&self, _: &str, passages: &[String]) -> Result<Vec<f32>> {
        Ok(passages.iter().map(|text| if text.contains("sixty") { 0.6 } else { 0.5 }).collect())
    }

    fn thresholds(&self) -> Thresholds {
        self.thresholds
    }

    fn aligns_tokens(&self) -> bool {
        self.aligns
    }

    async fn align(&self, query: &str, passages: &[String]) -> Result<Vec<(f32, Vec<TokenMatch>)>> {
        let last = |text: &String| text.rsplit(' ').next().unwrap().to_owned();
        let own = self.score(query, passages).await?.into_iter().zip(passages);
        Ok(own.map(|(score, text)| (score, vec![(query.into(), last(text), 0.5)])).collect())
    }
}

fn search(reranker: Narrow) -> (String, Trace) {
    let fixture = Fixture::with(&[("a", "notice notice board"), ("b", "the notice is days sixty")]);
    let searcher = Searcher { reranker: Some(Rc::new(reranker)), ..fixture.searcher() };
    let (options, mut trace) = (SearchOptions { rerank: true, ..keyword() }, Trace::default());
    (wait(searcher.search("notice", &options, &mut trace)).unwrap().hits[0].source.clone(), trace)
}

const OWN: Thresholds = Thresholds { weak: 0.54, strong: 0.57 };

#[test]
fn a_rerankers_scores_count_by_its_own_scale() {
    assert_eq!(search(Narrow { aligns: false, thresholds: Thresholds::LOGIT }).0, "a");
    assert_eq!(search(Narrow { aligns: false, thresholds: OWN }).0, "b");
}

#[test]
fn late_interaction_takes_the_cross_encoders_place_and_shows_its_matches() {
    let (first, trace) = search(Narrow { aligns: true, thresholds: OWN });
    let stage = |name| trace.stages.iter().find(|stage| stage.name == name);
    assert!(first == "b" && stage("rerank").is_none());
    let own = stage("late-interaction").unwrap();
    let expected = json!({ "id": own.ranking[0].id, "tokens": [["notice", "sixty", 0.5]] });
    assert_eq!(own.detail["matches"][1], expected);
}

#[test]
fn a_model_that_tells_nothing_apart_gets_the_usual_scale() {
    let measured = wait(scale::of_reranker(&Narrow { aligns: false, thresholds: OWN }));
    assert_eq!(measured.unwrap(), Thresholds::LOGIT);
}
