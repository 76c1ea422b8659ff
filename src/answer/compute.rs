//! Answers by a query over a whole table.

use super::run::Run;
use crate::{Result, retrieval::DocumentInfo};

impl Run<'_> {
    /// False if the question is not one for a table. `named` are the documents it names by file.
    pub async fn compute(&self, _scope: &[DocumentInfo], _named: &[&DocumentInfo]) -> Result<bool> {
        Ok(false)
    }
}
