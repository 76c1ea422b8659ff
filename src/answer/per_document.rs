//! Asks each document in scope, fills a table that can be resumed, and merges once.

use super::{
    Answer, Event, Row, RowState, Strategy, Table,
    error::{AnswerError, REFUSED},
    merge::Reading,
    prompts::{self, Frame},
    query::Found,
    run::Run,
};
use crate::{
    Error, Result,
    cite::check,
    context::Source,
    retrieval::{DocumentInfo, Filter, Hit, SearchOptions},
    trace::Trace,
};
use futures::{StreamExt, stream};
use std::{cell::RefMut, collections::HashMap};

/// So many failures in a row are the endpoint's, not the documents'.
const MAX_FAILURES_IN_A_ROW: usize = 3;

/// What one document says.
pub enum Said {
    Written(Reading),
    Quoted(Box<Answer>),
}

impl Run<'_> {
    pub async fn ask_each_document(&self, documents: &[&DocumentInfo]) -> Result<()> {
        // Chosen unasked, it sends documents out only if they bear on the question.
        let question = if self.options.strategy == Strategy::Auto && self.options.resume.is_none() {
            let Found { retrieval, question, .. } = self.retrieve().await?;
            if !self.has_evidence(&retrieval) {
                return self.not_covered();
            }
            question
        } else {
            self.rewrite().await?.unwrap_or(self.question.into())
        };
        self.fill_table(documents, &question).await?;
        self.merge_rows().await
    }

    pub async fn fill_table(&self, documents: &[&DocumentInfo], question: &str) -> Result<()> {
        let pending = self.start_table(documents)?;
        let mut done = documents.len() - pending.len();
        self.report_reading(done, documents.len());

        let (client, mut room) = (self.caller.services.client, 0);
        if let Some(client) = client {
            room = Frame::new(prompts::READ, &[], question, client.limits().await)?.room;
        }
        let read = async |index: usize| match client {
            Some(_) => (
                index,
                self.read_document(documents[index], question, room).await.map(Said::Written),
            ),
            None => (index, self.quote_document(documents[index]).await),
        };
        let at_once = client.map_or(1, |client| client.concurrency());
        let mut readings = stream::iter(pending).map(read).buffer_unordered(at_once);
        let mut failures_in_a_row = 0;
        while let Some((index, outcome)) = readings.next().await {
            let error = outcome.as_ref().err().cloned();
            if let Some(refusal) = error.clone().filter(|error| error.code == REFUSED) {
                return Err(refusal);
            }
            self.fill_row(index, outcome).await;
            done += 1;
            self.report_reading(done, documents.len());
            failures_in_a_row = if error.is_some() { failures_in_a_row + 1 } else { 0 };
            if let Some(error) = error.filter(|_| failures_in_a_row == MAX_FAILURES_IN_A_ROW) {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Lays out the rows, keeps those of an earlier table that still hold, and returns the others.
    pub fn start_table(&self, documents: &[&DocumentInfo]) -> Result<Vec<usize>> {
        let earlier = self.options.resume.as_ref();
        if earlier.is_some_and(|table| table.question.trim() != self.question) {
            return Err(AnswerError::OtherQuestion.into());
        }
        let finished: HashMap<_, _> = (earlier.iter().flat_map(|table| &table.rows))
            .filter(|row| matches!(row.state, RowState::Answered | RowState::Silent))
            .map(|row| ((&row.library, &row.source, &row.hash), row))
            .collect();
        let mut table = Table { question: self.question.into(), rows: Vec::new() };
        let mut pending = Vec::new();
        for (index, &document) in documents.iter().enumerate() {
            let DocumentInfo { library, source, title, hash, .. } = document.clone();
            let Some(&row) = finished.get(&(&library, &source, &hash)) else {
                table.rows.push(Row { library, source, title, hash, ..Row::default() });
                pending.push(index);
                continue;
            };
            for source in cited_sources(row) {
                self.last_id.update(|id| id.max(source.id));
                self.answer.borrow_mut().sources.push(source);
            }
            table.rows.push(row.clone());
            self.caller.emit(Event::Row { row: Box::new(row.clone()) });
        }
        self.answer.borrow_mut().table = Some(table);
        Ok(pending)
    }

    async fn read_document(
        &self,
        document: &DocumentInfo,
        question: &str,
        room: usize,
    ) -> Result<Reading> {
        let corpus = self.caller.services.corpus;
        let mut hits = corpus.passages(document).await?;
        self.seams.borrow_mut().learn(&hits);
        let tokens: usize = hits.iter().map(|hit| Source::new(0, hit).tokens()).sum();
        if tokens > room.min(self.options.budget) {
            let filter =
                Filter { sources: Some(vec![document.source.clone()]), ..Filter::default() };
            // Most of the shortlist reaches the prompt anyway, so reranking would only cost time.
            let options = SearchOptions { filter, rerank: false, ..self.search_options() };
            let mut best = corpus.search(question, &options, &mut Trace::default()).await?.hits;
            best.retain(|hit| hit.library == document.library);
            // What room the matches leave goes to the document's start.
            let is_new = |hit: &Hit| !best.iter().any(|found| found.id == hit.id);
            let rest: Vec<Hit> = hits.into_iter().filter(is_new).take(options.limit).collect();
            hits = [best, rest].concat();
        }
        if hits.is_empty() {
            return Ok(Reading { text: "NONE".into(), sources: Vec::new() });
        }
        self.read_hits(&hits, question).await
    }

    async fn fill_row(&self, index: usize, outcome: Result<Said>) {
        let row = || {
            RefMut::map(self.answer.borrow_mut(), |answer| {
                &mut answer.table.as_mut().expect("the table is laid out first").rows[index]
            })
        };
        match outcome {
            Ok(Said::Quoted(answer)) => {
                row().quoted = true;
                row().state = if answer.found { RowState::Answered } else { RowState::Silent };
                row().cited = if answer.found { answer.cited } else { Default::default() };
            }
            Ok(Said::Written(reading)) if prompts::is_silent(&reading.text) => {
                row().state = RowState::Silent
            }
            Ok(Said::Written(Reading { text, sources })) => {
                // By words first, so that a stop while the models work does not lose the reply.
                row().state = RowState::Answered;
                row().cited = check(&text, &sources);
                let cited = self.check(&text, &sources).await;
                row().cited = cited;
            }
            Err(error) => {
                row().state = RowState::Failed;
                row().error = Some(error);
            }
        }
        let row = Box::new(row().clone());
        self.caller.emit(Event::Row { row });
    }

    pub fn failure_of_rows(&self) -> Option<Error> {
        let answer = self.answer.borrow();
        let rows = &answer.table.as_ref()?.rows;
        let failures: Vec<&Error> = rows.iter().filter_map(|row| row.error.as_ref()).collect();
        let (first, failed, all) = (failures.first()?, failures.len(), rows.len());
        let message = format!("{failed} of {all} documents could not be asked. {}", first.message);
        Some(Error { code: first.code.clone(), message })
    }

    async fn merge_rows(&self) -> Result<()> {
        let rows = self.answer.borrow().table.clone().unwrap_or_default().rows;
        let findings: Vec<_> = (rows.iter().filter(|row| row.state == RowState::Answered))
            .filter_map(|row| {
                let finding = Reading { text: row.cited.text.clone(), sources: cited_sources(row) }
                    .finding()?;
                Some(super::merge::Finding { file: Some(row.source.clone()), ..finding })
            })
            .collect();
        if let Some(error) = self.failure_of_rows() {
            if findings.is_empty() {
                return Err(error);
            }
            self.answer.borrow_mut().error = Some(error);
        }
        self.merge(findings).await
    }
}

fn cited_sources(row: &Row) -> Vec<Source> {
    row.cited.citations.iter().map(|citation| citation.source.clone()).collect()
}
