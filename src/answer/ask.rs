//! The way of one question: what kind of turn it is, and which strategy answers it.

use super::{
    Answer, AskOptions, Services, Strategy, caller::Caller, conversation::Reading,
    error::AnswerError, plan, run::Run,
};
use crate::Result;
use std::cell::{Cell, RefCell};

const MAX_QUESTION_BYTES: usize = 100_000;
const MAX_INSTRUCTION_BYTES: usize = 8000;

/// Fails only if there is nothing to show; a later failure gives an incomplete answer.
pub async fn ask<'a>(
    services: Services<'a>,
    question: &'a str,
    options: &'a AskOptions,
) -> Result<Answer> {
    let question = question.trim();
    if question.is_empty() {
        return Err(AnswerError::EmptyQuestion.into());
    }
    if question.len() > MAX_QUESTION_BYTES {
        return Err(AnswerError::LongQuestion.into());
    }
    if options.instructions.as_ref().is_some_and(|text| text.len() > MAX_INSTRUCTION_BYTES) {
        return Err(AnswerError::LongInstructions.into());
    }
    let scope = services.corpus.documents(&options.search.filter).await?;
    let strategy =
        if services.client.is_some() { Strategy::Retrieve } else { Strategy::Quotations };
    let earlier;
    let mut run = Run {
        caller: Caller::new(services),
        question,
        in_english: question.into(),
        translated_parts: Vec::new(),
        rework: None,
        options,
        scope: &scope,
        seams: RefCell::default(),
        answer: RefCell::new(Answer { found: true, strategy, ..Answer::default() }),
        last_id: Cell::new(0),
    };
    let reading = match run.caller.unless_stopped(run.read_turn()).await {
        Ok(reading) => reading,
        Err(error) => return run.finish(Err(error)).await,
    };
    let Reading { kind, in_english, parts } = reading;
    (run.in_english, run.translated_parts) = (in_english, parts);
    if let Some(rework) = run.rework_of(kind) {
        earlier = rework.earlier_options(options);
        (run.question, run.in_english, run.options) =
            (rework.question, rework.question.into(), &earlier);
        run.rework = Some(rework);
    }
    let work =
        async { if run.converse(kind).await? { Ok(()) } else { run.answer_question().await } };
    let outcome = run.caller.unless_stopped(work).await;
    run.finish(outcome).await
}

impl Run<'_> {
    async fn answer_question(&self) -> Result<()> {
        let has_model = self.caller.services.client.is_some();
        let plan = &plan::choose(&self.in_english, self.options, self.scope, has_model)?;
        let named = plan::named_by_file(self.question, self.scope);
        let is_free = matches!(
            self.options.strategy,
            Strategy::Auto | Strategy::Retrieve | Strategy::Quotations
        ) && self.options.resume.is_none()
            && !plan.documents.is_empty();
        if is_free && (self.answer_from_details(&named).await? || self.compute(&named).await?) {
            return Ok(());
        }
        self.adopt(plan.strategy, plan.reason);
        self.answer.borrow_mut().offers.extend(plan.offer);
        if plan.documents.is_empty() {
            return self.not_covered();
        }
        match plan.strategy {
            Strategy::Quotations if plan.is_summary => self.quote_summary(&plan.documents).await,
            Strategy::Quotations => self.quote_matches().await,
            Strategy::Whole => self.read_whole(&plan.documents).await,
            Strategy::PerDocument => self.ask_each_document(&plan.documents).await,
            Strategy::Research => self.research(&plan.documents).await,
            Strategy::Auto | Strategy::Retrieve | Strategy::PerPassage => {
                self.answer_from_search(plan).await
            }
        }
    }
}
