//! What a strategy that reads whole documents reads, when the question names a place in them.

use super::run::Run;
use crate::{
    Result,
    retrieval::{DocumentInfo, Hit},
};

impl Run<'_> {
    /// In order: the passages of the places that the question names, else all.
    pub async fn passages_to_read(&self, documents: &[&DocumentInfo]) -> Result<Vec<Hit>> {
        let mut passages = Vec::new();
        for document in documents {
            passages.extend(self.caller.services.corpus.passages(document).await?);
        }
        Ok(passages)
    }
}
