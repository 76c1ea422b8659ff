use super::*;
use crate::{
    host::Clock,
    library::{Library, NewDocument},
    retrieval::{
        Scope, SearchOptions,
        follow_up::Subject,
        stage::{Models, Outcome},
    },
    storage::memory::MemoryStore,
    trace::Trace,
};
use async_trait::async_trait;
use futures::executor::block_on as wait;
use std::rc::Rc;

struct Stopped;

#[async_trait(?Send)]
impl Clock for Stopped {
    fn now(&self) -> f64 {
        0.0
    }

    async fn sleep(&self, _: f64) {}
}

/// Finds one chunk, and has not indexed `unindexed`.
#[derive(Clone, Copy)]
struct Fixed {
    name: &'static str,
    finds: u32,
    weight: f32,
    unindexed: Option<u32>,
}

#[async_trait(?Send)]
impl Retriever for Fixed {
    fn name(&self) -> &'static str {
        self.name
    }

    async fn retrieve(&self, _: &Request) -> Result<Outcome<Box<dyn Search>>> {
        let ranking = vec![Scored { at: self.finds, score: 7.0 }];
        Ok(Outcome::Ran { ranking, detail: json!({}), state: Box::new(*self) })
    }
}

#[async_trait(?Send)]
impl Search for Fixed {
    fn weight(&self, _: &SearchOptions) -> f32 {
        self.weight
    }

    async fn has_indexed(&self, _: &Scope, at: u32) -> Result<bool> {
        Ok(self.unindexed != Some(at))
    }
}

#[test]
fn three_retrievers_are_fused_by_their_weights() {
    let store = Rc::new(MemoryStore::default());
    let library = wait(Library::open("", store, Rc::new(Stopped), Box::new(|| ()))).unwrap();
    let record =
        |id: &str| NewDocument { source: id.into(), ..Default::default() }.with_text("", id);
    wait(library.add(["a", "b", "c"].map(record).into())).unwrap();
    let mut scope = Scope::default();
    scope.add("", &library.snapshot());

    let (scope, clock, mut trace) = (&scope, &Stopped, Trace::default());
    let request = Request {
        text: String::new(),
        language: Language::UNKNOWN,
        subject: &Subject::default(),
        matches: Default::default(),
        scope,
        options: &SearchOptions { document_weight: 0.0, ..Default::default() },
        models: Models {
            libraries: &[],
            embedder: None,
            early: None,
            reranker: None,
            clock,
            on_first_hits: None,
        },
        depth: 10,
    };
    let mut log =
        Recorder { trace: &mut trace, notices: vec![], scope, clock, depth: 10, stage_start: 0.0 };
    let retrievers: [&dyn Retriever; 3] = [
        &Fixed { name: "one", finds: 0, weight: 1.0, unindexed: None },
        &Fixed { name: "two", finds: 1, weight: 3.0, unindexed: None },
        &Fixed { name: "three", finds: 2, weight: 4.0, unindexed: Some(1) },
    ];
    let (ranking, _) = wait(run(&retrievers, &request, &mut log)).unwrap();
    // The third has not indexed chunk 1, so it takes the others' mean: 3/8 + 4/8 × 1/2.
    let scores: Vec<_> = ranking.iter().map(|scored| (scored.at, scored.score)).collect();
    assert_eq!(scores, [(1, 0.625), (2, 0.5), (0, 0.125)]);
    let names: Vec<_> = trace.stages.iter().map(|stage| &*stage.name).collect();
    assert_eq!(names, ["one", "two", "three", "fusion", "feedback", "document"]);
}
