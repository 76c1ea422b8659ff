//! The way of one question: what kind of turn it is, and which strategy answers it.

use super::{
    Answer, AskOptions, Offer, Services, Strategy,
    conversation::Reading,
    error::AnswerError,
    in_scope::confine,
    plan,
    run::{Run, Task},
};
use crate::{Result, context::Source, llm::Piece, retrieval::Notice};

const MAX_QUESTION_BYTES: usize = 100_000;
const MAX_INSTRUCTION_BYTES: usize = 8000;
const NEEDS_CONSENT: &str =
    "To answer this, the model has to read a lot of your text. Should it be sent?";

pub fn expect_instructions(text: &str) -> Result<()> {
    if text.len() > MAX_INSTRUCTION_BYTES {
        Err(AnswerError::LongInstructions.into())
    } else {
        Ok(())
    }
}

/// Returns the question, trimmed.
pub(super) fn validate<'a>(question: &'a str, options: &AskOptions) -> Result<&'a str> {
    match question.trim() {
        "" => Err(AnswerError::EmptyQuestion.into()),
        long if long.len() > MAX_QUESTION_BYTES => Err(AnswerError::LongQuestion.into()),
        question => expect_instructions(options.instructions.as_deref().unwrap_or_default())
            .map(|()| question),
    }
}

/// Fails only if there is nothing to show; a later failure gives an incomplete answer.
pub async fn ask<'a>(
    services: Services<'a>,
    question: &'a str,
    options: &'a AskOptions,
) -> Result<Answer> {
    let question = validate(question, options)?;
    let (whole, narrowed) = (services.corpus, services.corpus.narrowed(question).await?);
    let (question, services) = match &narrowed {
        Some(rest) => (&*rest.question, Services { corpus: &*rest.corpus, ..services }),
        None => (question, services),
    };
    let scope = services.corpus.documents(&options.search.filter).await?;
    let (options, turns_left_out) = confine(options, &scope);
    let options = &*options;
    let (earlier, narrowed_earlier, earlier_scope);
    let mut run = Run::new(services, question, options, &scope, Task::Question);
    if turns_left_out > 0 && run.may_ask_model() {
        run.notice(Notice::of(AnswerError::TurnsLeftOut));
    }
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
        narrowed_earlier = whole.narrowed(rework.question).await?;
        if let Some(rest) = &narrowed_earlier {
            earlier_scope = rest.corpus.documents(&options.search.filter).await?;
            (run.question, run.in_english) = (&rest.question, rest.question.clone());
            (run.caller.services.corpus, run.scope) = (&*rest.corpus, &earlier_scope);
        }
        run.rework = Some(rework);
    }
    let work =
        async { if run.converse(kind).await? { Ok(()) } else { run.answer_question().await } };
    let outcome = run.caller.unless_stopped(work).await;
    run.finish(outcome).await
}

impl Run<'_> {
    pub(super) async fn answer_question(&self) -> Result<()> {
        let has_model = self.caller.services.client.is_some();
        let plan = &plan::choose(&self.in_english, self.options, self.scope, has_model)?;
        let named = plan::named_by_file(self.question, self.scope);
        let is_free = matches!(
            self.options.strategy,
            Strategy::Auto | Strategy::Retrieve | Strategy::Quotations
        ) && self.options.resume.is_none()
            && !plan.documents.is_empty();
        if is_free
            && (self.answer_with_changes(&named).await?
                || self.answer_from_details(&named).await?
                || self.compute(&named).await?)
        {
            return Ok(());
        }
        let mut passages = Vec::new();
        if plan.strategy == Strategy::Whole && !plan.documents.is_empty() {
            passages = self.passages_to_read(&plan.documents).await?;
        }
        let offer = match plan.strategy {
            Strategy::Whole => {
                let tokens = passages.iter().map(|hit| Source::new(0, hit).tokens()).sum();
                let room = self.caller.client()?.limits().await.prompt;
                Some(plan::offer_of(tokens, plan.documents.len(), room))
            }
            Strategy::PerDocument => {
                Some(plan::per_document_offer(self.scope, self.options.budget))
            }
            // A search makes a poor summary, but may well answer what was asked of each document.
            _ => plan.offer.filter(|offer| offer.strategy == Strategy::Whole),
        };
        if let Some(offer) = offer.filter(|offer| self.needs_consent(offer)) {
            self.ask_first(offer);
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
            Strategy::Whole => self.read_whole(&passages).await,
            Strategy::PerDocument => self.ask_each_document(&plan.documents).await,
            Strategy::Research => self.research(&plan.documents).await,
            Strategy::Auto | Strategy::Retrieve | Strategy::PerPassage => {
                self.answer_from_search(plan).await
            }
        }
    }

    fn needs_consent(&self, offer: &Offer) -> bool {
        let AskOptions { strategy, resume, max_auto_tokens, .. } = self.options;
        *strategy == Strategy::Auto
            && resume.is_none()
            && max_auto_tokens.is_some_and(|limit| offer.tokens > limit)
    }

    fn ask_first(&self, offer: Offer) {
        self.adopt(Strategy::Quotations, "There is too much to send unasked.");
        self.answer.borrow_mut().offers.push(offer);
        self.notice(Notice::of(AnswerError::NotSentUnasked));
        self.show(Piece::Text(NEEDS_CONSENT.into()));
    }
}
