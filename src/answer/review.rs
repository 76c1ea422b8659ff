//! One column of a review table: the same question, put to each document, with nothing merged.

use super::{
    Answer, AskOptions, Event, Observer, Offer, Services, Strategy,
    ask::validate,
    per_document::Said,
    plan::per_document_offer,
    run::{Run, Task},
};
use crate::{
    Result,
    llm::Prompt,
    retrieval::{DocumentInfo, Filter},
};
use async_trait::async_trait;
use std::slice;

/// The answer has a `table` and no text. Each row numbers its own sources from 1. With no client,
/// the rows are quotations. `resume` keeps the rows that are finished.
pub async fn fill_column(
    services: Services<'_>,
    question: &str,
    options: &AskOptions,
) -> Result<Answer> {
    let question = validate(question, options)?;
    let scope = services.corpus.documents(&options.search.filter).await?;
    let run = Run::new(services, question, options, &scope, Task::Column);
    run.adopt(Strategy::PerDocument, "It fills a column of a review.");
    let documents = Vec::from_iter(&scope);
    let outcome = run.caller.unless_stopped(run.fill_table(&documents, question)).await;
    run.answer.borrow_mut().sources.clear();
    let failure = run.failure_of_rows();
    run.answer.borrow_mut().error = failure;
    run.finish(outcome).await
}

/// What [`fill_column`] would send to a model. This sends nothing.
pub async fn estimate_column(
    services: Services<'_>,
    question: &str,
    options: &AskOptions,
) -> Result<Offer> {
    let question = validate(question, options)?;
    let scope = services.corpus.documents(&options.search.filter).await?;
    let run = Run::new(services, question, options, &scope, Task::Column);
    let pending = run.start_table(&Vec::from_iter(&scope))?;
    let pending = Vec::from_iter(pending.into_iter().map(|at| scope[at].clone()));
    Ok(Offer { requests: pending.len(), ..per_document_offer(&pending, options.budget) })
}

/// The column's own observer hears of a cell once it is filled, and stops all of them.
struct Unheard;

#[async_trait(?Send)]
impl Observer for Unheard {
    fn event(&self, _: Event) {}

    async fn approve(&self, _: &Prompt) -> Result<bool> {
        Ok(false)
    }

    async fn stopped(&self) {
        std::future::pending().await
    }
}

impl Run<'_> {
    /// What the document alone answers, with no model.
    pub(super) async fn quote_document(&self, document: &DocumentInfo) -> Result<Said> {
        let mut options =
            AskOptions { strategy: Strategy::Quotations, resume: None, ..self.options.clone() };
        options.search.filter =
            Filter { sources: Some(vec![document.source.clone()]), ..Filter::default() };
        let services = Services { observer: &Unheard, ..self.caller.services };
        let run =
            Run::new(services, self.question, &options, slice::from_ref(document), Task::Cell);
        let outcome = Box::pin(run.answer_question()).await;
        // Other work gets its turn, since a search may never wait for anything.
        services.clock.sleep(0.0).await;
        Ok(Said::Quoted(Box::new(run.finish(outcome).await?)))
    }
}
