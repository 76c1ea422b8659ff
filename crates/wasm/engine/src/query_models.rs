//! The host's models with their scales. One that has none is measured when it is first used.

use crate::host::Host;
use async_trait::async_trait;
use citelet::{
    Result,
    host::{Calibration, Embedder, Impact, Model, Purpose, Reranker, Thresholds, TokenMatch},
    retrieve::scale,
};
use std::cell::{Cell, RefCell};

thread_local! {
    /// For as long as the worker lives, which serves one library and so one reranker.
    static EMBEDDERS: RefCell<Vec<(String, Thresholds)>> = const { RefCell::new(Vec::new()) };
    static RERANKER: Cell<Option<Thresholds>> = const { Cell::new(None) };
}

pub struct QueryModels {
    pub host: Host,
    pub calibration: Calibration,
}

impl QueryModels {
    fn scale_of(&self, model: &Model) -> Option<Thresholds> {
        let measured = |all: &Vec<(String, _)>| Some(all.iter().find(|own| own.0 == model.id)?.1);
        self.calibration.embedders.get(&model.id).copied().or(EMBEDDERS.with_borrow(measured))
    }

    fn scale_of_reranker(&self) -> Option<Thresholds> {
        self.calibration.reranker.or(RERANKER.get())
    }

    async fn measure_reranker(&self) -> Result<()> {
        if self.scale_of_reranker().is_none() {
            RERANKER.set(Some(scale::of_reranker(&self.host).await?));
        }
        Ok(())
    }
}

#[async_trait(?Send)]
impl Embedder for QueryModels {
    async fn embed(&self, model: &Model, to: Purpose, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        if self.scale_of(model).is_none() {
            let measured = scale::of_embedder(&self.host, model).await?;
            EMBEDDERS.with_borrow_mut(|all| all.push((model.id.clone(), measured)));
        }
        self.host.embed(model, to, texts).await
    }

    async fn embed_urgently(&self, model: &Model, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        self.host.embed_urgently(model, texts).await
    }

    fn thresholds(&self, model: &Model) -> Thresholds {
        self.scale_of(model).unwrap_or(Thresholds::COSINE)
    }

    async fn expand(&self, model: &str, to: Purpose, texts: &[String]) -> Result<Vec<Vec<Impact>>> {
        self.host.expand(model, to, texts).await
    }
}

#[async_trait(?Send)]
impl Reranker for QueryModels {
    async fn score(&self, query: &str, passages: &[String]) -> Result<Vec<f32>> {
        self.measure_reranker().await?;
        self.host.score(query, passages).await
    }

    fn thresholds(&self) -> Thresholds {
        self.scale_of_reranker().unwrap_or(Thresholds::LOGIT)
    }

    fn is_english_only(&self) -> bool {
        self.calibration.reranker_is_english_only
    }

    fn aligns_tokens(&self) -> bool {
        self.calibration.reranker_aligns_tokens
    }

    async fn align(&self, query: &str, passages: &[String]) -> Result<Vec<(f32, Vec<TokenMatch>)>> {
        self.measure_reranker().await?;
        self.host.align(query, passages).await
    }
}
