//! Answers a question from a [`Corpus`](crate::retrieve::Corpus), in one of several ways that share
//! their stages and their trace. js/types/answers.ts documents the options and the results.

mod caller;
mod error;
mod history;
mod merge;
mod notes;
mod per_document;
mod plan;
mod prompts;
mod query;
mod quote;
mod research;
mod results;
mod retrieved;
mod run;
mod whole;

pub use notes::{NotesEstimate, NotesResult, estimate_notes, write_notes};
pub use results::*;
pub use run::ask;

use crate::{
    Result,
    host::{Clock, Reranker},
    llm::{Client, Prompt},
    retrieval::{Corpus, SearchOptions},
};
use async_trait::async_trait;
use serde::Deserialize;

/// What answering works with.
#[derive(Clone, Copy)]
pub struct Services<'a> {
    pub corpus: &'a dyn Corpus,
    pub clock: &'a dyn Clock,
    /// Picks the sentences to quote.
    pub reranker: Option<&'a dyn Reranker>,
    /// With none, the answer is made of quotations.
    pub client: Option<&'a Client<'a>>,
    pub observer: &'a dyn Observer,
}

/// Whoever asked.
#[async_trait(?Send)]
pub trait Observer {
    fn event(&self, event: Event);
    /// Whether the prompt may be sent.
    async fn approve(&self, prompt: &Prompt) -> Result<bool>;
    /// Ends when the work is to stop.
    async fn stopped(&self);
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AskOptions {
    /// Its `limit` and `rerank` are not read.
    #[serde(flatten)]
    pub search: SearchOptions,
    pub rerank: bool,
    pub strategy: Strategy,
    pub force: bool,
    /// The most tokens of retrieved passages in a prompt.
    pub budget: usize,
    pub rewrite: bool,
    pub multi_query: bool,
    pub hyde: bool,
    pub max_steps: usize,
    pub resume: Option<Table>,
}

impl Default for AskOptions {
    fn default() -> Self {
        Self {
            search: SearchOptions::default(),
            rerank: true,
            strategy: Strategy::Auto,
            force: false,
            budget: 4000,
            rewrite: true,
            multi_query: false,
            hyde: false,
            max_steps: 5,
            resume: None,
        }
    }
}

#[cfg(test)]
mod tests;
