//! What the core asks of the program around it. Futures are not `Send`: wasm has one thread.

use crate::{Document, Result};
use async_trait::async_trait;
use futures::future::{Either, select};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, pin::pin};

#[async_trait(?Send)]
pub trait Clock {
    /// Milliseconds since the Unix epoch, with a fraction.
    fn now(&self) -> f64;
    async fn sleep(&self, milliseconds: f64);
}

/// `None` if the time runs out first, which drops `work`.
pub(crate) async fn within<T>(
    clock: &dyn Clock,
    milliseconds: f64,
    work: impl Future<Output = T>,
) -> Option<T> {
    match select(pin!(work), pin!(async { clock.sleep(milliseconds).await })).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

/// Names the space that vectors live in. Runtimes may mix within a library; models may not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ModelIdentity"))]
pub struct Model {
    /// Covers all that changes a vector's meaning: checkpoint, pooling and prefixes.
    pub id: String,
    pub english_only: bool,
}

impl Model {
    /// Whether embedding a text sends it off the device.
    pub(crate) fn is_remote(&self) -> bool {
        self.id.starts_with("endpoint:")
    }

    /// An endpoint was chosen for the first of the libraries that are searched, whatever the
    /// others' models are called, and gets no text of theirs.
    pub(crate) fn may_read(&self, is_of_first_library: bool) -> bool {
        is_of_first_library || !self.is_remote()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Query,
    Passage,
}

/// A model's scale: its score for a passage that barely bears on a question, and for one that
/// plainly does.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Thresholds {
    pub weak: f32,
    pub strong: f32,
}

impl Thresholds {
    /// For a model that brings none of its own. They suit MiniLM; see docs/retrieval.md.
    pub const COSINE: Self = Self { weak: 0.25, strong: 0.5 };
    pub const LOGIT: Self = Self { weak: -3.0, strong: 2.0 };

    /// Moves a model's score onto the scale of the model for which weights were fitted.
    pub(crate) fn rescale(self, score: f32, usual: Self) -> f32 {
        usual.weak + (score - self.weak) * (usual.strong - usual.weak) / (self.strong - self.weak)
    }
}

/// The scales of a query's models. One that has none here is [measured](crate::retrieve::scale).
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Calibration {
    /// By the model's id.
    pub embedders: BTreeMap<String, Thresholds>,
    pub reranker: Option<Thresholds>,
    pub reranker_is_english_only: bool,
    pub reranker_aligns_tokens: bool,
}

/// A term that a learned sparse model finds for a text, with its weight.
pub type Impact = (String, f32);

/// A token of the query, the passage's token that is most like it, and their cosine.
pub type TokenMatch = (String, String, f32);

citelet_document::errors! {
    enum HostError {
        NoSparseModel => "model-unsupported": "This embedder runs no sparse model.",
    }
}

#[async_trait(?Send)]
pub trait Embedder {
    /// One vector for each text. A query fails with `model-not-ready` rather than wait for a download.
    async fn embed(
        &self,
        model: &Model,
        purpose: Purpose,
        texts: &[String],
    ) -> Result<Vec<Vec<f32>>>;

    /// Embeds passages that a question waits for, and so before any others.
    async fn embed_urgently(&self, model: &Model, passages: &[String]) -> Result<Vec<Vec<f32>>> {
        self.embed(model, Purpose::Passage, passages).await
    }

    fn thresholds(&self, _model: &Model) -> Thresholds {
        Thresholds::COSINE
    }

    /// For each text, the terms that the sparse model of this id gives it, the weightiest first.
    async fn expand(
        &self,
        _model: &str,
        _purpose: Purpose,
        _texts: &[String],
    ) -> Result<Vec<Vec<Impact>>> {
        Err(HostError::NoSparseModel.into())
    }

    /// For a sparse model that reads only documents: the entries of its uncased WordPiece
    /// tokenizer, each with its weight in a query. They are stored in the library.
    async fn query_vocabulary(&self, _model: &str) -> Result<Option<Vec<Impact>>> {
        Ok(None)
    }
}

#[async_trait(?Send)]
pub trait Reranker {
    /// One logit for each passage; higher means that it answers the query better.
    async fn score(&self, query: &str, passages: &[String]) -> Result<Vec<f32>>;

    fn thresholds(&self) -> Thresholds {
        Thresholds::LOGIT
    }

    /// If so, it is left out for other languages.
    fn is_english_only(&self) -> bool {
        true
    }

    /// Whether it is a late-interaction model, whose scores are then taken from [`Self::align`].
    fn aligns_tokens(&self) -> bool {
        false
    }

    /// Each passage's score, with the matches that it is made of.
    async fn align(&self, query: &str, passages: &[String]) -> Result<Vec<(f32, Vec<TokenMatch>)>> {
        Ok(self.score(query, passages).await?.into_iter().map(|own| (own, Vec::new())).collect())
    }
}

#[async_trait(?Send)]
pub trait GraphBuilder {
    /// Runs [`crate::index::graph::build`], which takes seconds, where it blocks no search.
    async fn build(&self, values: Vec<u8>) -> Result<Vec<u8>>;
}

#[async_trait(?Send)]
pub trait Parser {
    /// Reads a stored file again. `None` if that takes more than its bytes, such as a password.
    async fn parse(&self, source: &str, bytes: &[u8]) -> Result<Option<Document>>;
}
