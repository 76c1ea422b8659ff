//! The libraries and models of one query.

use crate::{
    host::{Host, JsClock},
    library::Library,
    query_models::QueryModels,
};
use citelet::{
    eval::{Evaluation, Question},
    host::{Embedder, Reranker},
    retrieve::{self, Corpus, SearchResult},
    trace::Trace,
};
use citelet_web_host::{Failure, Reply, from_js, to_js};
use js_sys::Function;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Searcher(pub(crate) retrieve::Searcher);

#[wasm_bindgen]
impl Searcher {
    /// Without `calibration`, no model is used.
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: Host,
        #[wasm_bindgen(unchecked_param_type = "T.Calibration | undefined")] calibration: JsValue,
        on_first_hits: Option<Function>,
    ) -> Result<Searcher, Failure> {
        let models = from_js::<Option<_>>(calibration, "internal")?;
        let models = models.map(|calibration| Rc::new(QueryModels { host, calibration }));
        let show = |callback: Function| -> retrieve::OnHits {
            Box::new(move |hits| {
                drop(callback.call1(&JsValue::UNDEFINED, &to_js(hits).unwrap_or_default()))
            })
        };
        Ok(Self(retrieve::Searcher {
            libraries: Vec::new(),
            embedder: models.clone().map(|models| models as Rc<dyn Embedder>),
            reranker: models.map(|models| models as Rc<dyn Reranker>),
            clock: Rc::new(JsClock),
            on_first_hits: on_first_hits.map(show),
        }))
    }

    pub fn include(&mut self, library: &Library) {
        self.0.libraries.push(library.0.clone());
    }

    #[wasm_bindgen(unchecked_return_type = "T.SearchResult")]
    pub async fn search(&self, query: String, options: JsValue) -> Reply {
        let (options, mut trace) = (from_js(options, "invalid-option")?, Trace::default());
        let retrieval = self.0.search(&query, &options, &mut trace).await?;
        to_js(&SearchResult { retrieval, trace })
    }

    /// Calls `on_progress` with the number of questions done.
    #[wasm_bindgen(unchecked_return_type = "T.Report")]
    pub async fn evaluate(
        &self,
        questions: JsValue,
        options: JsValue,
        budget: usize,
        on_progress: Function,
    ) -> Reply {
        let options = from_js(options, "invalid-option")?;
        let questions: Vec<Question> = from_js(questions, "invalid-questions")?;
        let mut evaluation = Evaluation::default();
        for (question, done) in questions.into_iter().zip(1_u32..) {
            evaluation.ask(&self.0, question, &options, budget).await?;
            let _ = on_progress.call1(&JsValue::UNDEFINED, &done.into());
        }
        to_js(&evaluation.finish())
    }
}
