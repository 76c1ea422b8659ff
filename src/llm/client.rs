//! A model to send prompts to: it knows its limits, retries, and learns from an overflow.

use super::{
    Endpoint, Message, OVERFLOW, Piece, Prompt, Purpose, Reply, Transport,
    catalog::{ASSUMED_WINDOW, Window},
    endpoint::Target,
    error::LlmError,
    failure::Failure,
    http::Http,
    reasoning::Splitter,
    request::{Dialect, chat_body},
};
use crate::{Error, Result, host::Clock};
use futures::{StreamExt, stream::LocalBoxStream};
use std::cell::{Cell, RefCell};

/// A cap that nearly every model accepts.
const DEFAULT_ANSWER_TOKENS: usize = 4096;
/// Thought counts towards the cap, and is often far longer than the answer.
const THINKING_ANSWER_TOKENS: usize = 16_384;
/// How much more room a model gets that has spent it all on thought.
const MORE_ROOM: usize = 4;
/// What is kept of a prompt after an overflow that did not say by how much.
const SHRINK: f64 = 0.6;

/// The caller's own model.
pub trait Generator {
    /// Dropping the stream stops the generation.
    fn generate(&self, prompt: &Prompt) -> LocalBoxStream<'_, Result<String>>;
}

/// In estimated tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub window: usize,
    pub prompt: usize,
    pub answer: usize,
}

impl Limits {
    fn new(window: usize, wanted_answer: Option<usize>) -> Self {
        let answer = match wanted_answer {
            Some(wanted) => wanted.min(window / 2),
            None => DEFAULT_ANSWER_TOKENS.min(window / 4),
        };
        Self { window, prompt: window - answer, answer }
    }
}

enum Backend<'a> {
    Remote(Box<Remote<'a>>),
    Custom(&'a dyn Generator),
}

/// An endpoint, with what has been learned of how to speak to it.
struct Remote<'a> {
    target: RefCell<Target>,
    dialect: Cell<Dialect>,
    transport: &'a dyn Transport,
    clock: &'a dyn Clock,
}

impl<'a> Remote<'a> {
    fn http(&self) -> Http<'a> {
        Http { target: self.target.borrow().clone(), transport: self.transport, clock: self.clock }
    }
}

pub struct Client<'a> {
    backend: Backend<'a>,
    wanted_answer: Option<usize>,
    window: Cell<Option<Window>>,
    /// Unset until the window is known. Every overflow lowers it.
    limits: Cell<Option<Limits>>,
}

impl<'a> Client<'a> {
    /// Checks the endpoint's settings, and sends nothing.
    pub fn new(
        endpoint: &Endpoint,
        transport: &'a dyn Transport,
        clock: &'a dyn Clock,
    ) -> Result<Self> {
        let target = Target::resolve(endpoint)?;
        target.require_model()?;
        let dialect = Cell::new(Dialect::of(target.preset.id));
        let remote = Box::new(Remote { target: RefCell::new(target), dialect, transport, clock });
        Ok(Self::with(Backend::Remote(remote), endpoint.max_answer_tokens, None))
    }

    pub fn custom(
        generator: &'a dyn Generator,
        window: Option<usize>,
        max_answer: Option<usize>,
    ) -> Self {
        let tokens = window.unwrap_or(ASSUMED_WINDOW);
        let window = Window { tokens, is_known: window.is_some(), max_answer_tokens: None };
        Self::with(Backend::Custom(generator), max_answer, Some(window))
    }

    fn with(backend: Backend<'a>, wanted_answer: Option<usize>, window: Option<Window>) -> Self {
        Self { backend, wanted_answer, window: Cell::new(window), limits: Cell::new(None) }
    }

    /// The first call asks the server, and sends it nothing but the model's name.
    pub(super) async fn window(&self) -> Window {
        if let (None, Backend::Remote(remote)) = (self.window.get(), &self.backend) {
            let mut learner = remote.http();
            self.window.set(Some(learner.learn_window().await));
            remote.target.replace(learner.target);
        }
        self.window.get().expect("a custom generator has its window from the start")
    }

    pub async fn limits(&self) -> Limits {
        let window = self.window().await;
        self.limits.get().unwrap_or_else(|| {
            let thinks = matches!(&self.backend, Backend::Remote(remote) if remote.target.borrow().may_think());
            let for_thought = thinks.then_some(THINKING_ANSWER_TOKENS.min(window.tokens / 4));
            let limits = Limits::new(window.tokens, self.wanted_answer.or(for_thought));
            Limits {
                answer: limits.answer.min(window.max_answer_tokens.unwrap_or(usize::MAX)),
                ..limits
            }
        })
    }

    /// How many requests may be open at once. A local server would only queue them.
    pub fn concurrency(&self) -> usize {
        match &self.backend {
            Backend::Remote(remote) if remote.target.borrow().preset.needs_key => 4,
            _ => 1,
        }
    }

    pub async fn prompt(&self, purpose: Purpose, messages: Vec<Message>) -> Prompt {
        let max_answer_tokens = self.limits().await.answer;
        let (url, model) = match &self.backend {
            Backend::Remote(remote) => {
                let target = remote.target.borrow();
                (Some(target.chat_url()), Some(target.model.clone()))
            }
            Backend::Custom(_) => (None, None),
        };
        let tokens = Message::total_tokens(&messages);
        Prompt { purpose, url, model, messages, tokens, max_answer_tokens }
    }

    /// Fails only if nothing came; a later failure is in `cut_short`. After an overflow,
    /// [`limits`](Self::limits) are lower than the prompt was.
    pub async fn complete(&self, prompt: &Prompt, listener: &dyn Fn(Piece)) -> Result<Reply> {
        let first = self.complete_once(prompt, listener).await;
        let Some((error, max_answer_tokens)) = self.second_chance(prompt, &first).await else {
            return first;
        };
        listener(Piece::Retry { error, wait: 0.0 });
        let roomier = Prompt { max_answer_tokens, ..prompt.clone() };
        // The server may refuse the larger cap, which the user never asked for.
        let Ok(mut second) = self.complete_once(&roomier, listener).await else { return first };
        if let Ok(first) = first {
            let sum = |a: Option<usize>, b: Option<usize>| Some(a?.saturating_add(b?));
            second.reasoning.insert_str(0, &first.reasoning);
            second.prompt_tokens = sum(first.prompt_tokens, second.prompt_tokens);
            second.answer_tokens = sum(first.answer_tokens, second.answer_tokens);
        }
        Ok(second)
    }

    /// If nothing but thought came back, shown or hidden: why, and the cap for one more try.
    async fn second_chance(
        &self,
        prompt: &Prompt,
        outcome: &Result<Reply>,
    ) -> Option<(Error, usize)> {
        let Backend::Remote(remote) = &self.backend else { return None };
        let error = match outcome {
            Ok(reply) => reply.cut_short.as_ref().filter(|_| reply.text.trim().is_empty())?,
            Err(error) => error,
        };
        let window = self.window().await;
        let room = window.tokens.saturating_sub(prompt.tokens);
        let most = [window.max_answer_tokens, self.wanted_answer].into_iter().flatten();
        let cap = most.fold(room.min(prompt.max_answer_tokens * MORE_ROOM), usize::min);
        let may_help = match &*error.code {
            "length-limit" => cap > prompt.max_answer_tokens,
            "empty-answer" => outcome.is_ok(),
            _ => false,
        };
        (may_help && remote.target.borrow().settings.retries != Some(0))
            .then(|| (error.clone(), cap.max(prompt.max_answer_tokens)))
    }

    /// With retries for failures that may pass, but none for a reply that is of no use.
    pub(super) async fn complete_once(
        &self,
        prompt: &Prompt,
        listener: &dyn Fn(Piece),
    ) -> Result<Reply> {
        let mut retries = 0;
        let mut dialect_changes = 0;
        loop {
            let mut output = Splitter::new(listener);
            let failure = match self.attempt(prompt, &mut output).await {
                Ok(()) => return usable(output.finish()),
                Err(failure) if output.has_output() => {
                    return Ok(Reply { cut_short: Some(failure.error), ..output.finish() });
                }
                Err(failure) => failure,
            };
            if failure.error.code == OVERFLOW {
                self.shrink(prompt, failure.window).await;
            }
            let Backend::Remote(remote) = &self.backend else { return Err(failure.error) };
            if failure.error.code == "endpoint-rejected"
                && let Some(other) = remote.dialect.get().after_refusal(&failure.complaint)
                && dialect_changes < 2
            {
                remote.dialect.set(other);
                dialect_changes += 1;
                continue;
            }
            let Http { target, clock, .. } = remote.http();
            let Some(wait) = failure.wait_before_retry(&target, retries, clock.now()) else {
                return Err(failure.error);
            };
            retries += 1;
            listener(Piece::Retry { error: failure.error, wait });
            clock.sleep(wait).await;
        }
    }

    async fn attempt(&self, prompt: &Prompt, output: &mut Splitter<'_>) -> Result<(), Failure> {
        match &self.backend {
            Backend::Remote(remote) => {
                let window = self.window().await.tokens;
                let http = remote.http();
                http.chat(&chat_body(&http.target, prompt, remote.dialect.get(), window), output)
                    .await
            }
            Backend::Custom(generator) => {
                let mut pieces = generator.generate(prompt);
                while let Some(piece) = pieces.next().await {
                    output.text(&piece?);
                }
                Ok(())
            }
        }
    }

    async fn shrink(&self, refused: &Prompt, stated_window: Option<usize>) {
        let old = self.limits().await;
        let sent = refused.tokens + refused.max_answer_tokens;
        let scaled = |tokens: usize| (tokens as f64 * SHRINK) as usize;
        let new = match stated_window.filter(|&window| window < sent) {
            Some(window) => Limits::new(window, self.wanted_answer),
            // The answer's room may have been the excess, so that shrinks too, but not to nothing.
            None => {
                let (prompt, answer) = (scaled(refused.tokens), scaled(old.answer).max(256));
                Limits { window: prompt + answer.min(old.answer), prompt, answer }
            }
        };
        self.limits.set(Some(Limits {
            window: new.window.min(old.window),
            prompt: new.prompt.min(old.prompt),
            answer: new.answer.min(old.answer),
        }));
    }
}

fn usable(mut reply: Reply) -> Result<Reply> {
    if reply.text.trim().is_empty() {
        let error = reply.cut_short.take().unwrap_or_else(|| LlmError::EmptyAnswer.into());
        if reply.reasoning.is_empty() {
            return Err(error);
        }
        reply.cut_short = Some(error);
    }
    Ok(reply)
}
