//! The one way to a model: every prompt is approved, traced and counted here, and built again
//! after an overflow.

use super::{Event, Services, Usage, error::AnswerError};
use crate::{
    Result,
    context::estimate_tokens,
    llm::{Client, Limits, Message, OVERFLOW, Piece, Prompt, Purpose, Reply},
    trace::{Stage, Trace},
};
use futures::{
    future::{Either, select},
    lock::Mutex,
};
use serde_json::json;
use std::{
    cell::{Cell, RefCell},
    pin::pin,
};

const MAX_REPACKS: usize = 6;
/// Of a long run's prompts, the trace keeps this many first ones and as many last ones.
const PROMPTS_KEPT: usize = 3;

pub struct Caller<'a> {
    pub services: Services<'a>,
    pub trace: RefCell<Trace>,
    pub usage: Cell<Usage>,
    /// Prompts are put to the user one at a time, and none after a refusal.
    is_refused: Mutex<bool>,
}

impl<'a> Caller<'a> {
    pub fn new(services: Services<'a>) -> Self {
        Self {
            services,
            trace: RefCell::default(),
            usage: Cell::default(),
            is_refused: Mutex::new(false),
        }
    }

    pub fn client(&self) -> Result<&'a Client<'a>> {
        Ok(self.services.client.ok_or(AnswerError::NoEndpoint { what: "This" })?)
    }

    pub fn emit(&self, event: Event) {
        self.services.observer.event(event);
    }

    pub fn now(&self) -> f64 {
        self.services.clock.now()
    }

    pub fn record(&self, stage: Stage, started: f64) {
        self.trace.borrow_mut().stages.push(Stage { milliseconds: self.now() - started, ..stage });
    }

    /// Drops `work`, and with it any open request, when the user stops.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        match select(self.services.observer.stopped(), pin!(work)).await {
            Either::Left(_) => Err(AnswerError::Stopped.into()),
            Either::Right((outcome, _)) => outcome,
        }
    }

    /// Sends what `build` makes for the current limits, and again for lower ones after an overflow.
    pub async fn call<T>(
        &self,
        purpose: Purpose,
        listener: &dyn Fn(Piece),
        mut build: impl FnMut(Limits) -> Result<(Vec<Message>, T)>,
    ) -> Result<(Reply, T)> {
        let client = self.client()?;
        let mut repacks = 0;
        loop {
            let (messages, built) = build(client.limits().await)?;
            match self.send(client.prompt(purpose, messages).await, listener).await {
                Err(error) if error.code == OVERFLOW && repacks < MAX_REPACKS => repacks += 1,
                outcome => return Ok((outcome?, built)),
            }
        }
    }

    /// For a reply that is not shown, and that is of no use unless the stream ended well.
    pub async fn call_quietly<T>(
        &self,
        purpose: Purpose,
        build: impl FnMut(Limits) -> Result<(Vec<Message>, T)>,
    ) -> Result<(Reply, T)> {
        let (reply, built) = self.call(purpose, &|_| {}, build).await?;
        match reply.cut_short {
            Some(error) if error.code != "length-limit" || reply.text.is_empty() => Err(error),
            _ => Ok((reply, built)),
        }
    }

    async fn send(&self, prompt: Prompt, listener: &dyn Fn(Piece)) -> Result<Reply> {
        let at = self.open_stage(&prompt);
        if let Err(error) = self.seek_approval(&prompt).await {
            self.trace.borrow_mut().stages[at].skipped = Some(error.message.clone());
            return Err(error);
        }
        let (started, attempts) = (self.now(), Cell::new(1));
        let relay = |piece| match piece {
            Piece::Retry { error, wait } => {
                attempts.set(attempts.get() + 1);
                self.emit(Event::Retry { error, wait });
            }
            piece => listener(piece),
        };
        self.count(1, 0, 0);
        self.trace.borrow_mut().stages[at].detail["attempts"] = 1.into();
        let outcome = self.client()?.complete(&prompt, &relay).await;
        if let Ok(Reply { text, reasoning, prompt_tokens, answer_tokens, .. }) = &outcome {
            let written =
                answer_tokens.unwrap_or_else(|| estimate_tokens(text) + estimate_tokens(reasoning));
            self.count(0, prompt_tokens.unwrap_or(prompt.tokens), written);
        }
        let stage = &mut self.trace.borrow_mut().stages[at];
        stage.milliseconds = self.now() - started;
        stage.detail["attempts"] = attempts.get().into();
        if let Some(error) = outcome.as_ref().map_or_else(Some, |reply| reply.cut_short.as_ref()) {
            stage.detail["error"] = json!(error);
        }
        outcome
    }

    async fn seek_approval(&self, prompt: &Prompt) -> Result<()> {
        let mut is_refused = self.is_refused.lock().await;
        if !*is_refused {
            // A hook that fails has approved nothing.
            *is_refused = true;
            *is_refused = !self.services.observer.approve(prompt).await?;
        }
        if *is_refused { Err(AnswerError::Refused.into()) } else { Ok(()) }
    }

    /// Before the request, so that a stopped answer still shows its prompt.
    fn open_stage(&self, prompt: &Prompt) -> usize {
        let name = match prompt.purpose {
            Purpose::Rewrite => "rewrite",
            Purpose::Variants => "variants",
            Purpose::Hypothetical => "hypothetical",
            _ => "generate",
        };
        let stages = &mut self.trace.borrow_mut().stages;
        let has_prompt =
            |stage: &&mut Stage| stage.name == "generate" && stage.detail.get("prompt").is_some();
        let mut later: Vec<_> = stages.iter_mut().filter(has_prompt).skip(PROMPTS_KEPT).collect();
        if later.len() >= PROMPTS_KEPT {
            later[0].detail.as_object_mut().map(|detail| detail.remove("prompt"));
        }
        stages.push(Stage {
            detail: json!({ "prompt": prompt, "attempts": 0 }),
            ..Stage::named(name)
        });
        stages.len() - 1
    }

    fn count(&self, requests: usize, prompt_tokens: usize, answer_tokens: usize) {
        self.usage.update(|usage| Usage {
            requests: usage.requests + requests,
            prompt_tokens: usage.prompt_tokens.saturating_add(prompt_tokens),
            answer_tokens: usage.answer_tokens.saturating_add(answer_tokens),
        });
    }
}
