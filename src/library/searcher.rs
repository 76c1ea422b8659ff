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
        self, Corpus, DocumentInfo, Early, Embedded, Filter, Hit, Models, Narrowed, OnHits, Part,
        Retrieval, Scope, SearchOptions,
        operators::{self, Allowed},
    },
    storage::retry_on_missing_blob,
    trace::Trace,
};
use async_trait::async_trait;
use std::{collections::BTreeMap, ops::Range, rc::Rc};

/// The documents of so many of a question's hits are embedded next.
const PREFERRED_HITS: usize = 3;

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
    async fn in_scope<T>(
        &self,
        mut work: impl AsyncFnMut(Scope, &[(&str, &Snapshot)]) -> Result<T>,
    ) -> Result<T> {
        let on_snapshots = async |snapshots: &Vec<Rc<Snapshot>>| {
            let (mut scope, mut named) = (Scope::default(), Vec::new());
            for (library, snapshot) in self.libraries.iter().zip(snapshots) {
                scope.add(&library.name, snapshot);
                named.push((&*library.name, &**snapshot));
            }
            work(scope, &named).await
        };
        let snapshots = self.libraries.iter().map(|library| library.snapshot()).collect();
        let reload =
            async || join::all(self.libraries.iter().map(|library| library.refresh())).await;
        retry_on_missing_blob(snapshots, on_snapshots, reload).await
    }

    /// Whoever narrows a search will ask more of those documents.
    fn prefer_scope(&self, scope: &Scope) {
        for library in &self.libraries {
            let is_waiting = |part: &&Part| {
                part.model.as_ref().is_some_and(|model| !part.segment.is_all_embedded(&model.id))
            };
            let parts = scope.parts.iter().filter(|part| part.library == library.name);
            library.prefer(parts.filter(is_waiting).flat_map(|part| {
                let segment = &*part.segment;
                let is_admitted = move |&number: &u32| part.admits(segment.chunks_of(number).start);
                (0..segment.documents()).filter(is_admitted).map(move |number| (segment, number))
            }));
        }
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
        let may_be_embedded = |&(at, one): &(usize, &Rc<Library>)| {
            one.snapshot().manifest.model.as_ref().is_none_or(|model| model.may_read(at == 0))
        };
        let embedded = self.libraries.iter().enumerate().filter(may_be_embedded);
        let early = Early {
            libraries: embedded.map(|(_, one)| (&*one.name, &one.early)).collect(),
            clock: &*self.clock,
            milliseconds_left: options.embed_budget.into(),
        };
        let is_question = options.embed_budget > 0.0 && !options.prefix;
        let models = Models {
            libraries: &[],
            early: is_question.then_some(&early),
            embedder: self.embedder.as_deref(),
            reranker: self.reranker.as_deref(),
            clock: &*self.clock,
            on_first_hits: self.on_first_hits.as_ref(),
        };
        let search = async |mut scope: Scope, libraries: &[(&str, &Snapshot)]| {
            trace.stages.truncate(earlier_stages);
            if let Some(allowed) = allowed {
                allowed.narrow(&mut scope);
            }
            scope.apply(&options.filter).await?;
            if allowed.is_some() || options.filter != Filter::default() {
                self.prefer_scope(&scope);
            }
            retrieval::search(query, scope, options, Models { libraries, ..models }, trace).await
        };
        let found = self.in_scope(search).await?;
        for library in self.libraries.iter().filter(|_| is_question) {
            let own = found.hits.iter().filter(|hit| hit.library == library.name);
            library.prefer_sources(own.take(PREFERRED_HITS).map(|hit| &*hit.source));
        }
        Ok(found)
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
        let read = self.in_scope(async |scope, _| Allowed::by(question, scope).await).await?;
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
        // These texts may be of any library.
        if !model.may_read(self.libraries.len() == 1) {
            return None;
        }
        // As queries, which neither wait for a download nor queue behind indexing.
        let vectors = self.embedder.as_ref()?.embed(&model, Purpose::Query, texts).await.ok()?;
        (vectors.len() == texts.len()).then_some(Embedded { model, vectors })
    }

    fn instructions(&self) -> String {
        self.libraries.first().map(|first| first.instructions()).unwrap_or_default()
    }

    async fn annotate(
        &self,
        document: &DocumentInfo,
        notes: BTreeMap<String, String>,
    ) -> Result<()> {
        let library = self.library_of(document)?;
        library.retrying(async || library.annotate(&document.source, &notes).await).await
    }
}
