//! From the question to its hits, with a model's help where that is asked for. A helper call that
//! fails costs nothing but its help.

use super::{
    Activity, Event,
    error::{AnswerError, REFUSED},
    parts::Side,
    prompts,
    prompts::Frame,
    run::Run,
};
use crate::{
    Result,
    context::{Source, clip, hits_wanted},
    llm::{Limits, Message, Purpose, Speaker, TIMEOUT},
    retrieval::{Notice, Retrieval, SearchOptions, Verdict},
    trace::Trace,
};
use serde_json::json;

/// About as long as a person waits before an answer starts. Slow devices rerank fewer passages.
const RERANK_MILLISECONDS: f64 = 3000.0;
const MAX_QUERY_CHARACTERS: usize = 400;
const NEAREST: usize = 3;
const MAX_VARIANTS: usize = 3;
const HYPOTHETICAL_TOKENS: usize = 200;

pub struct Found {
    pub retrieval: Retrieval,
    /// In the wording that was searched.
    pub question: String,
    /// Of a comparison or a question in several parts, those that have evidence.
    pub parts: Vec<Side>,
}

impl Run<'_> {
    /// The options of a search that is to fill the budget.
    pub fn search_options(&self) -> SearchOptions {
        let mut options = self.options.search.clone();
        options.limit = hits_wanted(self.options.budget);
        (options.offset, options.sort, options.facets) = (0, None, None);
        options.rerank = self.options.rerank;
        if self.in_english != self.question {
            options.translation = Some(self.in_english.clone());
        }
        options.rerank_budget.get_or_insert(RERANK_MILLISECONDS);
        options
    }

    pub async fn search(&self, query: &str, options: &SearchOptions) -> Result<Retrieval> {
        let mut trace = Trace::default();
        let retrieval = self.caller.services.corpus.search(query, options, &mut trace).await?;
        self.caller.trace.borrow_mut().stages.append(&mut trace.stages);
        retrieval.notices.iter().for_each(|notice| self.notice(notice.clone()));
        self.find_seams(&retrieval.hits).await?;
        Ok(retrieval)
    }

    pub async fn retrieve(&self) -> Result<Found> {
        let rewritten = self.rewrite().await?;
        let mut query = rewritten.as_deref().unwrap_or(self.question);
        let mut options = self.search_options();
        if rewritten.is_some() {
            options.history.clear();
        }
        if self.options.multi_query {
            let parse = |reply: &str| {
                Some(queries(reply).take(MAX_VARIANTS).collect::<Vec<_>>())
                    .filter(|all| !all.is_empty())
            };
            let variants =
                self.help(Purpose::Variants, "variants", prompts::VARIANTS, query, parse);
            options.variants = variants.await?.unwrap_or_default();
        }
        if self.options.hyde {
            let parse = |reply: &str| Some(clip(reply.trim(), HYPOTHETICAL_TOKENS));
            options.hypothetical = self
                .help(Purpose::Hypothetical, "hypothetical", prompts::HYPOTHETICAL, query, parse)
                .await?;
        }
        self.report(Activity::Searching);
        let mut retrieval = self.search(query, &options).await?;
        // A poor rewrite must not cause a false "none".
        if retrieval.evidence.verdict == Verdict::None && query != self.question {
            query = self.question;
            retrieval = self.search(query, &self.search_options()).await?;
        }
        let parts = self.search_parts(query, &options, &mut retrieval).await?;
        let Retrieval { hits, evidence, .. } = retrieval.clone();
        self.answer.borrow_mut().evidence = Some(evidence.clone());
        self.caller.emit(Event::Hits { hits, evidence });
        Ok(Found { retrieval, question: query.into(), parts })
    }

    /// Whether to go on after a search. If not, the answer says that nothing was found.
    pub fn has_evidence(&self, retrieval: &Retrieval) -> bool {
        let found = retrieval.evidence.verdict != Verdict::None;
        self.answer.borrow_mut().found = found;
        if !found && !self.options.force {
            let nearest = retrieval.hits.iter().take(NEAREST).zip(1..);
            self.answer.borrow_mut().nearest =
                nearest.map(|(hit, id)| Source::new(id, hit)).collect();
        }
        !retrieval.hits.is_empty() && (found || self.options.force)
    }

    /// A follow-up as it would be asked with no conversation before it.
    pub async fn rewrite(&self) -> Result<Option<String>> {
        if !self.options.rewrite || self.options.search.history.is_empty() {
            return Ok(None);
        }
        let parse = |reply: &str| queries(reply).next();
        self.help(Purpose::Rewrite, "query", prompts::REWRITE, self.question, parse).await
    }

    /// `field` names the result in the call's stage.
    async fn help<T: serde::Serialize>(
        &self,
        purpose: Purpose,
        field: &str,
        instructions: &str,
        question: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        if !self.may_ask_model() {
            return Ok(None);
        }
        let turns =
            if purpose == Purpose::Rewrite { &self.options.search.history[..] } else { &[] };
        let build = |limits| {
            Ok(as_transcript(Frame::new(instructions, turns, question, limits)?.around("")))
        };
        let outcome = self.consult_model(purpose, None, field, build, parse).await?;
        if outcome.is_none() {
            self.notice(Notice::of(AnswerError::HelperFailed));
        }
        Ok(outcome)
    }

    pub fn may_ask_model(&self) -> bool {
        self.caller.services.client.is_some()
            && self.options.strategy != super::Strategy::Quotations
    }

    /// Fails only on a refusal or a timeout. The call's stage gets `name`, if not the purpose's own.
    pub async fn consult_model<T: serde::Serialize>(
        &self,
        purpose: Purpose,
        name: Option<&str>,
        field: &str,
        build: impl Fn(Limits) -> Result<Vec<Message>>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        self.report(Activity::Rewriting);
        let stages_before = self.caller.trace.borrow().stages.len();
        let outcome =
            match self.caller.call_quietly(purpose, |limits| Ok((build(limits)?, ()))).await {
                Ok((reply, ())) => {
                    parse(&reply.text).ok_or("The model's reply was of no use.".into())
                }
                // An endpoint that is silent now would keep the user waiting once more.
                Err(error) if [REFUSED, TIMEOUT].contains(&&*error.code) => return Err(error),
                Err(error) => Err(error.message),
            };
        if let Some(stage) = self.caller.trace.borrow_mut().stages[stages_before..].last_mut() {
            stage.name = name.unwrap_or(&stage.name).into();
            match &outcome {
                Ok(result) => stage.detail[field] = json!(result),
                Err(cause) => stage.skipped = Some(cause.clone()),
            }
        }
        Ok(outcome.ok())
    }
}

/// Shown a conversation as turns, a model carries it on; shown it as text, it does its task.
fn as_transcript(mut messages: Vec<Message>) -> Vec<Message> {
    let question = messages.pop().map(|last| last.content).unwrap_or_default();
    let line = |turn: Message| {
        let speaker = if turn.role == Speaker::User { "User" } else { "Assistant" };
        format!("{speaker}: {}\n", turn.content.replace('\n', " "))
    };
    let transcript: String = messages.drain(1..).map(line).collect();
    messages.push(Message::new(Speaker::User, transcript + &question));
    messages
}

/// A reply's lines, without the lead-ins, labels, numbers and quotation marks that models add.
pub fn queries(reply: &str) -> impl Iterator<Item = String> {
    reply.lines().filter_map(|line| {
        let line = line.trim();
        let (first, rest) = line.split_once(' ').unwrap_or_default();
        let is_bullet = matches!(first, "-" | "*")
            || (first.len() < 4
                && first.ends_with(['.', ')'])
                && first.starts_with(|c: char| c.is_ascii_digit()));
        let line = if is_bullet { rest } else { line };
        let is_label = |label: &str| {
            ["query", "question"].iter().any(|word| label.to_lowercase().ends_with(word))
        };
        let line = match line.split_once(':') {
            Some((label, query)) if is_label(label) => query,
            _ => line,
        };
        let query = line.trim_matches(|c: char| c.is_whitespace() || "\"“”*`".contains(c));
        let is_query = query.contains(char::is_alphanumeric) && !query.ends_with(':');
        (is_query && query.chars().count() <= MAX_QUERY_CHARACTERS).then(|| query.to_owned())
    })
}
