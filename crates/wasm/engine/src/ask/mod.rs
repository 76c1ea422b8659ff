//! Answering, bound to JavaScript.

mod fetch;
mod job;

use crate::{host::JsClock, searcher::Searcher};
use citelet::{
    answer::{self, Services},
    llm,
};
use citelet_web_host::{Reply, from_js, to_js};
use fetch::Fetch;
use job::{Job, endpoint_from};
use js_sys::{Array, Float32Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

impl Searcher {
    async fn serve<T: Serialize>(
        &self,
        job: &Job,
        work: impl AsyncFnOnce(Services<'_>) -> citelet::Result<T>,
    ) -> Reply {
        let transport = job.transport();
        let client = job.client(&transport)?;
        to_js(&work(self.0.services(client.as_ref(), job)).await?)
    }
}

#[wasm_bindgen]
impl Searcher {
    #[wasm_bindgen(unchecked_return_type = "T.Answer")]
    pub async fn ask(&self, question: String, options: JsValue, job: Job) -> Reply {
        let options = from_js(options, "invalid-option")?;
        self.serve(&job, async |services| answer::ask(services, &question, &options).await).await
    }

    #[wasm_bindgen(js_name = fillColumn, unchecked_return_type = "T.Answer")]
    pub async fn fill_column(&self, question: String, options: JsValue, job: Job) -> Reply {
        let options = from_js(options, "invalid-option")?;
        self.serve(&job, async |services| answer::fill_column(services, &question, &options).await)
            .await
    }

    #[wasm_bindgen(js_name = estimateColumn, unchecked_return_type = "T.Offer")]
    pub async fn estimate_column(&self, question: String, options: JsValue, job: Job) -> Reply {
        let options = from_js(options, "invalid-option")?;
        self.serve(&job, async |services| {
            answer::estimate_column(services, &question, &options).await
        })
        .await
    }

    #[wasm_bindgen(js_name = writeBrief, unchecked_return_type = "T.Answer")]
    pub async fn write_brief(&self, kind: JsValue, options: JsValue, job: Job) -> Reply {
        let (kind, options) =
            (from_js(kind, "invalid-input")?, from_js(options, "invalid-option")?);
        self.serve(&job, async |services| answer::write_brief(services, kind, &options).await).await
    }

    #[wasm_bindgen(js_name = estimateBrief, unchecked_return_type = "T.Offer")]
    pub async fn estimate_brief(&self, options: JsValue, job: Job) -> Reply {
        let options = from_js(options, "invalid-option")?;
        self.serve(&job, async |services| answer::estimate_brief(services, &options).await).await
    }

    #[wasm_bindgen(js_name = estimateNotes, unchecked_return_type = "T.NotesEstimate")]
    pub async fn estimate_notes(&self, filter: JsValue, job: Job) -> Reply {
        let filter = from_js(filter, "invalid-filter")?;
        self.serve(&job, async |services| answer::estimate_notes(services, &filter).await).await
    }

    #[wasm_bindgen(js_name = writeNotes, unchecked_return_type = "T.NotesResult")]
    pub async fn write_notes(&self, filter: JsValue, job: Job) -> Reply {
        let filter = from_js(filter, "invalid-filter")?;
        self.serve(&job, async |services| answer::write_notes(services, &filter).await).await
    }
}

#[wasm_bindgen(js_name = listModels, unchecked_return_type = "T.EndpointModel[]")]
pub async fn list_models(endpoint: JsValue, transport: Fetch) -> Reply {
    to_js(&llm::list_models(&endpoint_from(endpoint)?, &transport, &JsClock).await?)
}

#[wasm_bindgen(js_name = testConnection, unchecked_return_type = "T.ConnectionReport")]
pub async fn test_connection(endpoint: JsValue, transport: Fetch) -> Reply {
    to_js(&llm::test_connection(&endpoint_from(endpoint)?, &transport, &JsClock).await)
}

#[wasm_bindgen(js_name = embedAt, unchecked_return_type = "Float32Array[]")]
pub async fn embed_at(
    endpoint: JsValue,
    purpose: JsValue,
    prefix: Option<String>,
    texts: Vec<String>,
    transport: Fetch,
) -> Reply {
    let (endpoint, purpose) = (endpoint_from(endpoint)?, from_js(purpose, "internal")?);
    let vectors = llm::embed(&endpoint, purpose, prefix.as_deref(), &texts, &transport, &JsClock);
    let rows = vectors.await?.into_iter().map(|vector| Float32Array::from(&vector[..]));
    Ok(rows.collect::<Array>().into())
}
