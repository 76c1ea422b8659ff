//! The core of Citelet. It owns every workflow and does no I/O: hosts supply storage, models,
//! the network and the time through the traits in [`host`].

pub mod answer;
pub mod chunk;
pub mod cite;
pub mod context;
pub mod eval;
pub mod host;
pub mod index;
mod join;
pub mod library;
pub mod llm;
mod question;
mod retrieval;
pub mod site_module;
mod sort;
pub mod storage;
pub mod study;
pub mod table;
pub mod text;
pub mod trace;

pub use citelet_document::{
    Block, BlockKind, Document, Error, PageLabel, PageRun, Place, Result, TextBox, Warning, errors,
};

/// The query path: its requests, its results, and the [`Searcher`](retrieve::Searcher) that runs it.
pub mod retrieve {
    pub use crate::{library::Searcher, retrieval::*};
}
