//! The caller's hooks and generator.

use super::fetch::Fetch;
use crate::host::JsClock;
use async_trait::async_trait;
use citelet::{
    Result,
    answer::{Event, Observer},
    llm::{Client, Endpoint, Generator, Prompt},
};
use citelet_web_host::{HostError, from_js, settle, to_js};
use futures::{StreamExt, stream, stream::LocalBoxStream};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What `bindJob` in js/engine/job.ts makes.
    pub type Job;
    #[wasm_bindgen(method, getter)]
    fn endpoint(this: &Job) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn generator(this: &Job) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn transport(this: &Job) -> Fetch;
    #[wasm_bindgen(method)]
    fn emit(this: &Job, event: JsValue);
    #[wasm_bindgen(method, catch, js_name = approve)]
    fn call_approve(this: &Job, prompt: JsValue) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = whenStopped)]
    fn when_stopped(this: &Job) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, js_name = startGeneration)]
    fn start_generation(this: &Job, prompt: JsValue);
    #[wasm_bindgen(method, catch, js_name = nextPiece)]
    fn next_piece(this: &Job) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, js_name = endGeneration)]
    fn end_generation(this: &Job);
}

pub fn endpoint_from(value: JsValue) -> Result<Endpoint> {
    Ok(from_js(value, "").map_err(|_| HostError::BadEndpoint)?)
}

impl Job {
    pub fn client<'a>(&'a self, transport: &'a Fetch) -> Result<Option<Client<'a>>> {
        if self.generator().is_object() {
            let Endpoint { context_length, max_answer_tokens, .. } =
                endpoint_from(self.generator())?;
            return Ok(Some(Client::custom(self, context_length, max_answer_tokens)));
        }
        if self.endpoint().is_null_or_undefined() {
            return Ok(None);
        }
        Client::new(&endpoint_from(self.endpoint())?, transport, &JsClock).map(Some)
    }
}

#[async_trait(?Send)]
impl Observer for Job {
    fn event(&self, event: Event) {
        self.emit(to_js(&event).unwrap_or_default());
    }

    async fn approve(&self, prompt: &Prompt) -> Result<bool> {
        let verdict = self.call_approve(to_js(prompt).unwrap_or_default());
        Ok(settle(verdict, "approval-failed").await?.is_truthy())
    }

    async fn stopped(&self) {
        // If the caller is gone, that is a stop too.
        let _ = settle(self.when_stopped(), "closed").await;
    }
}

/// Tells the caller's generator when its reply is no longer read.
struct Generation<'a>(&'a Job);

impl Drop for Generation<'_> {
    fn drop(&mut self) {
        self.0.end_generation();
    }
}

impl Generator for Job {
    fn generate(&self, prompt: &Prompt) -> LocalBoxStream<'_, Result<String>> {
        self.start_generation(to_js(prompt).unwrap_or_default());
        stream::try_unfold(Generation(self), |generation| async {
            let piece = settle(generation.0.next_piece(), "generator-failed").await?;
            Ok(piece.as_string().map(|piece| (piece, generation)))
        })
        .boxed_local()
    }
}
