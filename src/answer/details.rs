//! Answers a question about a document itself from its details.

use super::run::Run;
use crate::{Result, retrieval::DocumentInfo};

impl Run<'_> {
    /// False if the question asks for something else, or the details do not say.
    pub async fn answer_from_details(
        &self,
        _scope: &[DocumentInfo],
        _named: &[&DocumentInfo],
    ) -> Result<bool> {
        Ok(false)
    }
}
