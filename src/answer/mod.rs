//! Answers a question from a [`Corpus`](crate::retrieve::Corpus), in one of several ways that share
//! their stages and their trace.
//!
//! The counts, sizes and shares in this folder are judgements, not fits to data.

mod ask;
mod brief;
mod caller;
mod changes;
mod checking;
mod compose;
mod compute;
mod conversation;
mod details;
mod error;
mod history;
mod in_scope;
mod merge;
mod notes;
mod parts;
mod per_document;
mod place;
mod plan;
mod prompts;
mod query;
mod quote;
mod research;
mod results;
mod retrieved;
mod review;
mod rework;
mod run;
mod tables;
mod units;
mod whole;

pub use ask::ask;
pub(crate) use ask::expect_instructions;
pub use brief::{BriefKind, estimate_brief, write_brief};
pub use notes::{NotesEstimate, NotesResult, estimate_notes, write_notes};
pub use results::*;
pub use review::{estimate_column, fill_column};

use crate::{
    Result,
    context::Source,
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
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "CoreAskOptions", optional_fields))]
pub struct AskOptions {
    /// Its `limit`, `offset`, `sort`, `facets` and `rerank` are not read.
    #[serde(flatten)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub search: SearchOptions,
    /// On unless set to false.
    pub rerank: bool,
    /// By default `auto`, which goes by the question, the scope and the window.
    pub strategy: Strategy,
    /// Answer even if the evidence is `none`.
    pub force: bool,
    /// The most tokens of passages in a retrieved answer's prompt. By default 4,600, if they fit.
    pub budget: usize,
    /// Have the model make a follow-up stand alone, and put a question of another language into
    /// English for the wording rules. On by default.
    pub rewrite: bool,
    /// Search other wordings of the question too.
    pub multi_query: bool,
    /// Search with a hypothetical answer too.
    pub hyde: bool,
    /// The most searches and readings in `research`. By default 5.
    pub max_steps: usize,
    /// An earlier table for this question. Its finished rows of unchanged documents are kept.
    pub resume: Option<Table>,
    /// The owner's tone and rules, for the model that writes the answer. It is still told to cite.
    /// They follow any that the library has.
    pub instructions: Option<String>,
    /// The last answer's `sources`, for a turn such as "make that shorter". Without them, the
    /// earlier question is searched again.
    pub last_sources: Option<Vec<Source>>,
    /// For each turn of the history, the documents that it drew on. A turn is left out if one of
    /// them is not in scope.
    #[cfg_attr(feature = "ts", ts(skip))]
    pub history_sources: Vec<Vec<DrawnOn>>,
    /// The most tokens that `auto` may send to read documents whole, or one by one. Beyond that it
    /// sends nothing, and makes an offer. By default, one document has no limit.
    pub max_auto_tokens: Option<usize>,
}

/// A document that an earlier answer drew on.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct DrawnOn {
    /// Empty for any of those that are searched.
    #[serde(default)]
    pub library: String,
    pub source: String,
}

impl Default for AskOptions {
    fn default() -> Self {
        Self {
            search: SearchOptions::default(),
            rerank: true,
            strategy: Strategy::Auto,
            force: false,
            budget: 4600,
            rewrite: true,
            multi_query: false,
            hyde: false,
            max_steps: 5,
            resume: None,
            instructions: None,
            last_sources: None,
            history_sources: Vec::new(),
            max_auto_tokens: None,
        }
    }
}

#[cfg(test)]
mod tests;
