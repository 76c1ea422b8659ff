use super::{DocumentInfo, Filter, Hit, Retrieval, SearchOptions};
use crate::{Result, trace::Trace};
use async_trait::async_trait;
use std::collections::BTreeMap;

/// What answering needs of one library or several.
#[async_trait(?Send)]
pub trait Corpus {
    /// Runs the query path and appends its stages to `trace`.
    async fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval>;

    /// The documents in scope, by path.
    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>>;

    /// Every chunk of a document, in reading order, with no score.
    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>>;

    /// Stores a note for each chunk id. A note is indexed and embedded with its chunk, and stays
    /// with that chunk when the document is replaced.
    async fn annotate(
        &self,
        document: &DocumentInfo,
        notes: BTreeMap<String, String>,
    ) -> Result<()>;
}
