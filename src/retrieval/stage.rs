//! What a retriever or a reranker is given, and what it gives back. Each one is a file in
//! `retrievers/` or `rerankers/`, and a line in that folder's list.

use super::{
    Hit, Notice, Scope, Scored, SearchOptions,
    by_document::by_document,
    early::Early,
    evidence::{Reranked, Signal},
    follow_up::Subject,
    keyword::{self, Matches},
};
use crate::{
    Result,
    host::{Clock, Embedder, Reranker},
    index::Snapshot,
    text::Language,
};
use async_trait::async_trait;
use serde_json::Value;

/// How many of the best passages are taken to be relevant; docs/retrieval.md has the gain.
pub const FEEDBACK_PASSAGES: usize = 3;

pub type OnHits = Box<dyn Fn(&[Hit])>;

/// What the host lends to a query.
#[derive(Clone, Copy)]
pub struct Models<'a> {
    /// Those of the scope, by name. Some have tables that serve in a model's place.
    pub libraries: &'a [(&'a str, &'a Snapshot)],
    pub embedder: Option<&'a dyn Embedder>,
    /// `None` if the query must not wait for passages to be embedded.
    pub early: Option<&'a Early<'a>>,
    pub reranker: Option<&'a dyn Reranker>,
    pub clock: &'a dyn Clock,
    pub on_first_hits: Option<&'a OnHits>,
}

/// One wording of the question, ready to be searched.
pub struct Request<'a> {
    pub text: String,
    pub language: Language,
    pub subject: &'a Subject,
    /// Its words in the index. Highlights and the verdict need them in every mode.
    pub matches: Matches,
    pub scope: &'a Scope,
    pub options: &'a SearchOptions,
    pub models: Models<'a>,
    /// How many candidates a retriever hands on.
    pub depth: usize,
}

impl Request<'_> {
    /// The part of a ranking that the caller gets.
    pub fn kept(&self, ranking: &[Scored]) -> Vec<Scored> {
        let SearchOptions { limit, per_document, .. } = *self.options;
        match per_document {
            Some(most) => by_document(self.scope, ranking, limit, most),
            None => ranking[..ranking.len().min(limit)].to_vec(),
        }
    }

    pub async fn hits(&self, ranking: &[Scored]) -> Result<Vec<Hit>> {
        keyword::highlighted_hits(self.scope, &self.kept(ranking), &self.matches).await
    }
}

/// `detail` and `reason` go to the trace, and a notice to the user.
pub enum Outcome<T> {
    Ran { ranking: Vec<Scored>, detail: Value, state: T },
    Skipped { reason: String, notice: Option<Notice> },
}

impl<T> Outcome<T> {
    pub fn skipped(reason: &str) -> Result<Self> {
        Ok(Self::Skipped { reason: reason.to_owned(), notice: None })
    }
}

/// Finds candidates in the whole scope.
#[async_trait(?Send)]
pub trait Retriever {
    /// Of its stage in the trace.
    fn name(&self) -> &'static str;

    /// If not, it is not even in the trace.
    fn applies(&self, _request: &Request) -> bool {
        true
    }

    async fn retrieve(&self, request: &Request) -> Result<Outcome<Box<dyn Search>>>;
}

/// A search that has run, as later stages see it.
#[async_trait(?Send)]
pub trait Search {
    /// In fusion, relative to the other searches'.
    fn weight(&self, options: &SearchOptions) -> f32;

    /// Its scores, between about 0 and 1, for when there is nothing to fuse them with.
    fn normalised(&self, ranking: Vec<Scored>) -> Vec<Scored> {
        super::scope::relative_to_best(&ranking)
    }

    /// Whether it understands the language of this chunk.
    fn reads(&self, _scope: &Scope, _at: u32) -> bool {
        true
    }

    /// False for a chunk that it could not have found, such as one with no vector yet.
    async fn has_indexed(&self, _scope: &Scope, _at: u32) -> Result<bool> {
        Ok(true)
    }

    /// Whether its ranking leaves chunks out, however short it is.
    fn is_partial(&self) -> bool {
        false
    }

    /// Its ranking once it takes `best` to be relevant, if it can learn from that.
    async fn with_feedback(
        &self,
        _request: &Request,
        _best: &[Scored],
    ) -> Result<Option<Vec<Scored>>> {
        Ok(None)
    }

    /// How well the best of these passages fits the question, by its model.
    async fn signal(&self, _request: &Request, _best: &[Scored]) -> Result<Option<Signal>> {
        Ok(None)
    }
}

/// Reorders the head of a ranking, and may say how well the best passage answers.
#[async_trait(?Send)]
pub trait Rescorer {
    /// Of its stage in the trace.
    fn name(&self) -> &'static str;

    /// If not, it is not even in the trace.
    fn applies(&self, _request: &Request) -> bool {
        true
    }

    async fn rescore(
        &self,
        request: &Request,
        ranking: &[Scored],
    ) -> Result<Outcome<Option<Reranked>>>;
}
