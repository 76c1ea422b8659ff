//! Searches one library or several as one corpus.

use super::{
    Library, PlacedBlock,
    error::DocumentError,
    narrowed::{Narrowable, Within},
};
use crate::{
    Block, Result,
    answer::{Observer, Services},
    host::{Clock, Embedder, Purpose, Reranker},
    index::Snapshot,
    join,
    llm::Client,
    retrieval::{
        self, Corpus, DocumentInfo, Embedded, Filter, Hit, Models, Narrowed, OnHits, Retrieval,
        Scope, SearchOptions,
        operators::{self, Allowed},
    },
    storage::retry_on_missing_blob,
    trace::Trace,
};
use async_trait::async_trait;
use std::{collections::BTreeMap, ops::Range, rc::Rc};

/// Runs queries, through [`Corpus`], on whatever the libraries hold at that moment.
///
/// ```
/// # mod hosts { include!("../../tests/core/doctest.rs"); } use hosts::*; block_on(async {
/// # let (library, clock) = (with_lease().await?, Rc::new(StoppedClock));
/// let libraries = vec![library];
/// let searcher = Searcher { libraries, clock, embedder: None, reranker: None, on_first_hits: None };
/// let found = searcher.search("notise", &SearchOptions::default(), &mut Trace::default()).await?;
/// assert_eq!((&*found.hits[0].source, &*found.corrections[0].searched), ("lease", "notice"));
/// # citelet::Result::<()>::Ok(()) }).unwrap();
/// ```
pub struct Searcher {
    pub libraries: Vec<Rc<Library>>,
    /// Without one, only keywords are searched.
    pub embedder: Option<Rc<dyn Embedder>>,
    pub reranker: Option<Rc<dyn Reranker>>,
    pub clock: Rc<dyn Clock>,
    /// Gets the first-stage hits before the reranker starts.
    pub on_first_hits: Option<OnHits>,
}

impl Searcher {
    /// What [`crate::answer::ask`] needs to answer from these libraries. With no client, it quotes.
    pub fn services<'a>(
        &'a self,
        client: Option<&'a Client<'a>>,
        observer: &'a dyn Observer,
    ) -> Services<'a> {
        let (clock, reranker) = (&*self.clock, self.reranker.as_deref());
        Services { corpus: self, clock, reranker, client, observer }
    }

    /// Runs `work` on all that the libraries hold, and again if a writer changes that under it.
    async fn in_scope<T>(&self, mut work: impl AsyncFnMut(Scope) -> Result<T>) -> Result<T> {
        let on_snapshots = async |snapshots: &Vec<Rc<Snapshot>>| {
            let mut scope = Scope::default();
            for (library, snapshot) in self.libraries.iter().zip(snapshots) {
                scope.add(&library.name, snapshot);
            }
            work(scope).await
        };
        let snapshots = self.libraries.iter().map(|library| library.snapshot()).collect();
        let reload =
            async || join::all(self.libraries.iter().map(|library| library.refresh())).await;
        retry_on_missing_blob(snapshots, on_snapshots, reload).await
    }

    fn library_of(&self, document: &DocumentInfo) -> Result<&Library> {
        let library = self.libraries.iter().find(|library| library.name == document.library);
        Ok(library.ok_or(DocumentError::LibraryNotSearched { name: &document.library })?)
    }
}

#[async_trait(?Send)]
impl Narrowable for Searcher {
    async fn search_within(
        &self,
        allowed: Option<&Allowed>,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval> {
        options.validate()?;
        let earlier_stages = trace.stages.len();
        let models = Models {
            embedder: self.embedder.as_deref(),
            reranker: self.reranker.as_deref(),
            clock: &*self.clock,
            on_first_hits: self.on_first_hits.as_ref(),
        };
        self.in_scope(async |mut scope| {
            trace.stages.truncate(earlier_stages);
            if let Some(allowed) = allowed {
                allowed.narrow(&mut scope);
            }
            retrieval::search(query, scope, options, models, trace).await
        })
        .await
    }
}

#[async_trait(?Send)]
impl Corpus for Searcher {
    async fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval> {
        self.search_within(None, query, options, trace).await
    }

    async fn narrowed<'a>(&'a self, question: &str) -> Result<Option<Narrowed<'a>>> {
        if !operators::may_be_in(question) {
            return Ok(None);
        }
        let read = self.in_scope(async |scope| Allowed::by(question, scope).await).await?;
        Ok(read.map(|(question, allowed)| Narrowed {
            question,
            corpus: Box::new(Within { whole: self, allowed }),
        }))
    }

    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>> {
        let mut documents = Vec::new();
        for library in &self.libraries {
            documents.extend(library.list(filter).await?);
        }
        Ok(documents)
    }

    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>> {
        self.library_of(document)?.passages(&document.source).await
    }

    async fn passages_at(&self, document: &DocumentInfo, at: Range<u32>) -> Result<Vec<Hit>> {
        self.library_of(document)?.passages_at(&document.source, at).await
    }

    async fn blocks(&self, document: &DocumentInfo, text: Range<u32>) -> Result<Vec<(u32, Block)>> {
        let placed = self.library_of(document)?.text(&document.source, text).await?.blocks;
        let plain = |PlacedBlock { kind, level, text, place, start, .. }| {
            (start, Block { kind, level, text, place, boxes: Vec::new() })
        };
        Ok(placed.into_iter().map(plain).collect())
    }

    async fn embed(&self, texts: &[String]) -> Option<Embedded> {
        let model = self.libraries.iter().find_map(|one| one.snapshot().manifest.model.clone())?;
        // As queries, which neither wait for a download nor queue behind indexing.
        let vectors = self.embedder.as_ref()?.embed(&model, Purpose::Query, texts).await.ok()?;
        (vectors.len() == texts.len()).then_some(Embedded { model, vectors })
    }

    async fn annotate(
        &self,
        document: &DocumentInfo,
        notes: BTreeMap<String, String>,
    ) -> Result<()> {
        self.library_of(document)?.annotate(&document.source, &notes).await
    }
}
