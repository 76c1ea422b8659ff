//! A corpus that has only what a question's operators allow, so that no way of answering reads more.

use crate::{
    Block, Result,
    retrieval::{
        Corpus, DocumentInfo, Embedded, Filter, Hit, Retrieval, SearchOptions, operators::Allowed,
    },
    trace::Trace,
};
use async_trait::async_trait;
use std::{collections::BTreeMap, ops::Range};

#[async_trait(?Send)]
pub trait Narrowable: Corpus {
    async fn search_within(
        &self,
        allowed: Option<&Allowed>,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval>;
}

pub struct Within<'a> {
    pub whole: &'a dyn Narrowable,
    pub allowed: Allowed,
}

impl Within<'_> {
    fn allowed_in(&self, document: &DocumentInfo) -> &[bool] {
        self.allowed.in_document(&document.library, &document.source)
    }
}

#[async_trait(?Send)]
impl Corpus for Within<'_> {
    async fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval> {
        self.whole.search_within(Some(&self.allowed), query, options, trace).await
    }

    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>> {
        let mut documents = self.whole.documents(filter).await?;
        documents.retain(|document| !self.allowed_in(document).is_empty());
        Ok(documents)
    }

    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>> {
        self.passages_at(document, 0..document.chunks).await
    }

    async fn passages_at(&self, document: &DocumentInfo, at: Range<u32>) -> Result<Vec<Hit>> {
        let (mut hits, allowed) =
            (self.whole.passages_at(document, at).await?, self.allowed_in(document));
        hits.retain(|hit| allowed.get(hit.position as usize) == Some(&true));
        Ok(hits)
    }

    /// A sum over a table would count the rows that were excluded.
    async fn blocks(&self, document: &DocumentInfo, text: Range<u32>) -> Result<Vec<(u32, Block)>> {
        if self.allowed_in(document).contains(&false) {
            return Ok(Vec::new());
        }
        self.whole.blocks(document, text).await
    }

    async fn embed(&self, texts: &[String]) -> Option<Embedded> {
        self.whole.embed(texts).await
    }

    fn instructions(&self) -> String {
        self.whole.instructions()
    }

    async fn annotate(
        &self,
        document: &DocumentInfo,
        notes: BTreeMap<String, String>,
    ) -> Result<()> {
        self.whole.annotate(document, notes).await
    }
}
