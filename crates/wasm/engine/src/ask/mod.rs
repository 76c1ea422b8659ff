//! Answering, bound to JavaScript.

mod fetch;
mod job;

use crate::{host::JsClock, library::Searcher};
use citelet::{
    answer::{self, Services},
    llm,
};
use citelet_web_host::{Failure, from_js, to_js};
use fetch::Fetch;
use job::{Job, endpoint_from};
use serde::Serialize;
use wasm_bindgen::prelude::*;

type Reply = Result<JsValue, Failure>;

impl Searcher {
    async fn serve<T: Serialize>(
        &self,
        job: &Job,
        work: impl AsyncFnOnce(Services<'_>) -> citelet::Result<T>,
    ) -> Reply {
        let transport = job.transport();
        let client = job.client(&transport)?;
        let services = Services {
            corpus: &self.0,
            clock: &JsClock,
            reranker: self.0.reranker.as_deref(),
            client: client.as_ref(),
            observer: job,
        };
        to_js(&work(services).await?)
    }
}

#[wasm_bindgen]
impl Searcher {
    pub async fn ask(&self, question: String, options: JsValue, job: Job) -> Reply {
        let options = from_js(options, "invalid-option")?;
        self.serve(&job, async |services| answer::ask(services, &question, &options).await).await
    }

    #[wasm_bindgen(js_name = estimateNotes)]
    pub async fn estimate_notes(&self, filter: JsValue, job: Job) -> Reply {
        let filter = from_js(filter, "invalid-filter")?;
        self.serve(&job, async |services| answer::estimate_notes(services, &filter).await).await
    }

    #[wasm_bindgen(js_name = writeNotes)]
    pub async fn write_notes(&self, filter: JsValue, job: Job) -> Reply {
        let filter = from_js(filter, "invalid-filter")?;
        self.serve(&job, async |services| answer::write_notes(services, &filter).await).await
    }
}

#[wasm_bindgen(js_name = listModels)]
pub async fn list_models(endpoint: JsValue, transport: Fetch) -> Reply {
    to_js(&llm::list_models(&endpoint_from(endpoint)?, &transport, &JsClock).await?)
}

#[wasm_bindgen(js_name = testConnection)]
pub async fn test_connection(endpoint: JsValue, transport: Fetch) -> Reply {
    to_js(&llm::test_connection(&endpoint_from(endpoint)?, &transport, &JsClock).await)
}
