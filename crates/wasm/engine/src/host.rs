//! The core's host traits, over the JavaScript around the module.

use async_trait::async_trait;
use citelet::{
    Document, Result,
    host::{Clock, Embedder, GraphBuilder, Impact, Model, Parser, Purpose, Reranker, TokenMatch},
};
use citelet_web_host::{bytes_of, from_js, settle, to_js};
use js_sys::{Array, Float32Array, Function, Promise};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    /// `EngineHost` in js/engine/protocol.ts.
    #[derive(Clone)]
    pub type Host;
    #[wasm_bindgen(method, catch, js_name = embed)]
    fn call_embed(
        this: &Host,
        model: JsValue,
        purpose: JsValue,
        texts: Array,
    ) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = embedUrgently)]
    fn call_embed_urgently(this: &Host, model: JsValue, texts: Array) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = expand)]
    fn call_expand(
        this: &Host,
        model: &str,
        purpose: JsValue,
        texts: Array,
    ) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = queryVocabulary)]
    fn call_query_vocabulary(this: &Host, model: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn rerank(this: &Host, query: &str, passages: Array) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = align)]
    fn call_align(this: &Host, query: &str, passages: Array) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch, js_name = buildGraph)]
    fn build_graph(this: &Host, values: Vec<u8>) -> Result<Promise, JsValue>;

    /// `RepairHost` in js/engine/protocol.ts.
    pub type RepairHost;
    #[wasm_bindgen(method, catch, js_name = parse)]
    fn call_parse(this: &RepairHost, source: &str, bytes: Vec<u8>) -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn since_origin() -> f64;
    #[wasm_bindgen(thread_local_v2, js_namespace = performance, js_name = timeOrigin)]
    static TIME_ORIGIN: f64;
}

fn strings(texts: &[String]) -> Array {
    texts.iter().map(|text| JsValue::from_str(text)).collect()
}

async fn reply<T: DeserializeOwned>(call: Result<Promise, JsValue>) -> Result<T> {
    from_js(settle(call, "model-failed").await?, "model-failed")
}

/// They come end to end.
async fn vectors(call: Result<Promise, JsValue>, count: usize) -> Result<Vec<Vec<f32>>> {
    let values = Float32Array::from(settle(call, "model-failed").await?).to_vec();
    Ok(values.chunks((values.len() / count.max(1)).max(1)).map(<[f32]>::to_vec).collect())
}

#[async_trait(?Send)]
impl Embedder for Host {
    async fn embed(
        &self,
        model: &Model,
        purpose: Purpose,
        texts: &[String],
    ) -> Result<Vec<Vec<f32>>> {
        let (model, purpose) =
            (to_js(model).unwrap_or_default(), to_js(&purpose).unwrap_or_default());
        vectors(self.call_embed(model, purpose, strings(texts)), texts.len()).await
    }

    async fn embed_urgently(&self, model: &Model, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let model = to_js(model).unwrap_or_default();
        vectors(self.call_embed_urgently(model, strings(texts)), texts.len()).await
    }

    async fn expand(&self, model: &str, to: Purpose, texts: &[String]) -> Result<Vec<Vec<Impact>>> {
        reply(self.call_expand(model, to_js(&to).unwrap_or_default(), strings(texts))).await
    }

    async fn query_vocabulary(&self, model: &str) -> Result<Option<Vec<Impact>>> {
        reply(self.call_query_vocabulary(model)).await
    }
}

#[async_trait(?Send)]
impl Reranker for Host {
    async fn score(&self, query: &str, passages: &[String]) -> Result<Vec<f32>> {
        let logits = settle(self.rerank(query, strings(passages)), "model-failed").await?;
        Ok(Float32Array::from(logits).to_vec())
    }

    async fn align(&self, query: &str, passages: &[String]) -> Result<Vec<(f32, Vec<TokenMatch>)>> {
        reply(self.call_align(query, strings(passages))).await
    }
}

#[async_trait(?Send)]
impl GraphBuilder for Host {
    async fn build(&self, values: Vec<u8>) -> Result<Vec<u8>> {
        Ok(bytes_of(&settle(self.build_graph(values), "internal").await?).unwrap_or_default())
    }
}

#[async_trait(?Send)]
impl Parser for RepairHost {
    async fn parse(&self, source: &str, bytes: &[u8]) -> Result<Option<Document>> {
        let parsed = settle(self.call_parse(source, bytes.to_vec()), "internal").await?;
        bytes_of(&parsed).map(|bytes| Document::from_bytes(&bytes)).transpose()
    }
}

pub struct JsClock;

/// Cancels the timer when a sleep is dropped.
struct Timer(JsValue);

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.0);
    }
}

#[async_trait(?Send)]
impl Clock for JsClock {
    fn now(&self) -> f64 {
        TIME_ORIGIN.with(f64::clone) + since_origin()
    }

    async fn sleep(&self, milliseconds: f64) {
        let mut timer = Timer(JsValue::UNDEFINED);
        // A longer delay overflows, and fires at once.
        let elapsed = Promise::new(&mut |resolve, _| {
            timer.0 = set_timeout(&resolve, milliseconds.min(i32::MAX.into()))
        });
        let _ = JsFuture::from(elapsed).await;
    }
}
