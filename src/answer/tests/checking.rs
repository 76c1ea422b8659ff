//! The models' part in the check.

use super::*;
use crate::{
    host::{Model, Thresholds},
    retrieval::Embedded,
};
use serde_json::Value;

const RULES: &str = "Pets are not allowed in the building. Rent is due monthly.";
const PARAPHRASE: &str = "Residents cannot keep animals at home [1].";

/// A corpus whose models know that animals are pets.
struct Models {
    world: World,
    embedder: Option<&'static str>,
    /// For a claim about animals, and for any other. With none, the reranker fails.
    logits: Option<(f32, f32)>,
    thresholds: Thresholds,
    hangs: bool,
    stops_user: bool,
    embedded: Cell<usize>,
    reranked: Cell<usize>,
}

fn models(reply: &str) -> Models {
    let reply = reply.to_owned();
    Models {
        world: world(&[("rules.txt", RULES)]).with(move |_| Ok(reply.clone())),
        embedder: Some("all-MiniLM-L6-v2@0123"),
        logits: Some((3.0, -11.0)),
        thresholds: Thresholds::LOGIT,
        hangs: false,
        stops_user: false,
        embedded: Cell::default(),
        reranked: Cell::default(),
    }
}

fn is_about_pets(text: &str) -> bool {
    text.contains("animals") || text.contains("Pets")
}

impl Models {
    fn ask_with(&self, options: AskOptions) -> Answer {
        let answer = self.world.serve(async |services| {
            let services = Services { corpus: self, reranker: Some(self), clock: self, ..services };
            ask(services, "What are the rules?", &options).await
        });
        answer.unwrap()
    }

    fn flags(&self) -> usize {
        self.ask_with(using(Strategy::Whole)).cited.checks.len()
    }

    fn calls(&self) -> (usize, usize) {
        (self.embedded.get(), self.reranked.get())
    }
}

fn support(answer: &Answer) -> &Value {
    &answer.trace.stages.iter().find(|stage| stage.name == "support").unwrap().detail
}

#[async_trait(?Send)]
impl Corpus for Models {
    async fn search(&self, query: &str, how: &SearchOptions, log: &mut Trace) -> Result<Retrieval> {
        self.world.search(query, how, log).await
    }

    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>> {
        self.world.documents(filter).await
    }

    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>> {
        self.world.passages(document).await
    }

    async fn annotate(&self, of: &DocumentInfo, notes: BTreeMap<String, String>) -> Result<()> {
        self.world.annotate(of, notes).await
    }

    async fn embed(&self, texts: &[String]) -> Option<Embedded> {
        self.embedded.update(|count| count + 1);
        if self.hangs {
            self.world.is_stopped.set(self.stops_user);
            let never = future::poll_fn(|context| {
                context.waker().wake_by_ref();
                Poll::<()>::Pending
            });
            never.await;
        }
        let vector = |text: &String| match text {
            _ if is_about_pets(text) => vec![1.0, 0.0, 0.0],
            _ if text.contains("Rent") => vec![0.0, 1.0, 0.0],
            _ => vec![0.1, 0.1, 1.0],
        };
        let model = Model { id: self.embedder?.into(), english_only: true };
        Some(Embedded { model, vectors: texts.iter().map(vector).collect() })
    }
}

#[async_trait(?Send)]
impl Reranker for Models {
    async fn score(&self, claim: &str, passages: &[String]) -> Result<Vec<f32>> {
        self.reranked.update(|count| count + 1);
        let (near, far) = self.logits.ok_or(Error::new("model-not-ready", "Not yet."))?;
        Ok(vec![if is_about_pets(claim) { near } else { far }; passages.len()])
    }

    fn thresholds(&self) -> Thresholds {
        self.thresholds
    }
}

#[async_trait(?Send)]
impl Clock for Models {
    fn now(&self) -> f64 {
        0.0
    }

    /// Any wait is over at once, unless it is the user who is to end it.
    async fn sleep(&self, _: f64) {
        if self.stops_user {
            future::pending::<()>().await;
        }
    }
}

#[test]
fn the_embedder_clears_a_paraphrase_and_flags_an_invention() {
    let invention = "Parking costs nothing for guests";
    let models = models(&format!("{PARAPHRASE} Rent is due monthly [1]. {invention} [1]."));
    let answer = models.ask_with(using(Strategy::Whole));
    let [check] = &answer.cited.checks[..] else { panic!("{:?}", answer.cited.checks) };
    assert!(answer.cited.text[check.start as usize..].starts_with(invention));
    assert_eq!(models.calls(), (2, 0));
    let summary = "Flagged 1 of 2 reworded claims, going by words and the embedder.";
    assert_eq!(support(&answer)["summary"], summary);
}

#[test]
fn the_reranker_stands_in_for_a_missing_or_unknown_embedder() {
    let reply = format!("{PARAPHRASE} Parking costs nothing for guests [1].");
    for embedder in [None, Some("custom")] {
        let models = Models { embedder, ..models(&reply) };
        assert_eq!((models.flags(), models.calls()), (1, (1, 2)));
    }
    let thresholds = Thresholds { weak: 0.6, strong: 0.9 };
    let shares = Models { embedder: None, logits: Some((0.95, 0.1)), thresholds, ..models(&reply) };
    assert_eq!(shares.flags(), 1);
}

#[test]
fn words_decide_where_no_model_can() {
    for logits in [None, Some((f32::NAN, f32::NAN))] {
        assert_eq!(Models { embedder: None, logits, ..models(PARAPHRASE) }.flags(), 1);
    }
    let models = Models { embedder: None, ..models(PARAPHRASE) };
    let answer = models.ask_with(AskOptions { rerank: false, ..using(Strategy::Whole) });
    assert_eq!((answer.cited.checks.len(), models.reranked.get()), (1, 0));
}

#[test]
fn no_model_reads_another_language() {
    let mut models = models("Die Bewohner dürfen in der Wohnung keine Tiere halten [1].");
    models.world.files[0].1 = "Die Miete ist am ersten Tag des Monats zu zahlen.".into();
    assert_eq!((models.flags(), models.calls()), (1, (0, 0)));
}

#[test]
fn a_long_answer_costs_a_bounded_number_of_calls() {
    let models = models(&[PARAPHRASE; 40].join("\n"));
    assert_eq!((models.flags(), models.calls()), (24, (16, 0)));
}

#[test]
fn a_stopped_answer_is_checked_by_words_alone() {
    let models = models(&format!("{PARAPHRASE}{HANG}"));
    assert_eq!((models.flags(), models.calls()), (1, (0, 0)));
}

#[test]
fn a_slow_model_outlasts_neither_the_deadline_nor_a_stop() {
    for stops_user in [false, true] {
        let models = Models { hangs: true, stops_user, ..models(PARAPHRASE) };
        let answer = models.ask_with(using(Strategy::Whole));
        assert_eq!((answer.status, answer.cited.checks.len()), (Status::Complete, 1));
        assert_eq!(support(&answer)["cutShort"], true);
    }
}

#[test]
fn rows_are_checked_with_the_models_and_survive_a_stop() {
    let row = |models: &Models| {
        let row = models.ask_with(using(Strategy::PerDocument)).table.unwrap().rows.remove(0);
        (row.state, row.cited.checks.len())
    };
    assert_eq!(row(&models(PARAPHRASE)), (RowState::Answered, 0));
    let stopped = Models { hangs: true, stops_user: true, ..models(PARAPHRASE) };
    assert_eq!(row(&stopped), (RowState::Answered, 1));
    // The merged answer does not wait again for the model that the row gave up on.
    let slow = Models { hangs: true, ..models(PARAPHRASE) };
    assert_eq!((row(&slow), slow.calls()), ((RowState::Answered, 1), (1, 0)));
}
