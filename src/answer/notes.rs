//! Contextual retrieval: a model writes a note that places each chunk in its document. The notes
//! are stored with their chunks, which makes the library both the cache and the checkpoint.

use super::{
    Event, Services, Status, Usage,
    caller::Caller,
    error::{AnswerError, REFUSED, STOPPED},
    prompts,
};
use crate::{
    Error, Result,
    context::{Source, clip},
    llm::{Limits, Message, Purpose, Speaker},
    retrieval::{DocumentInfo, Filter, Hit},
};
use serde::Serialize;
use std::{collections::BTreeMap, ops::Range};

/// The most of a document that is shown with a passage. Passages that lie together are shown the
/// same part, so that a server can cache it.
const CONTEXT_TOKENS: usize = 3000;
const NOTE_TOKENS: usize = 100;
/// Saving indexes the document again, so it is done in batches.
const SAVE_EVERY_MILLISECONDS: f64 = 20_000.0;

/// What is still to do. Tokens are estimates, on the high side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct NotesEstimate {
    pub documents: usize,
    pub chunks: usize,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct NotesResult {
    pub status: Status,
    pub error: Option<Error>,
    pub written: usize,
    /// Chunks in scope that still have no note.
    pub remaining: usize,
    pub usage: Usage,
}

/// Costs the very prompts that [`write_notes`] would send.
pub async fn estimate_notes(services: Services<'_>, filter: &Filter) -> Result<NotesEstimate> {
    let limits = Caller::new(services).client()?.limits().await;
    let mut estimate = NotesEstimate::default();
    for document in services.corpus.documents(filter).await? {
        let passages = Passages::new(services.corpus.passages(&document).await?);
        estimate.documents += usize::from(!passages.unnoted.is_empty());
        for &index in &passages.unnoted {
            let tokens = passages.tokens_to_note(index, limits)?;
            estimate.usage.prompt_tokens = estimate.usage.prompt_tokens.saturating_add(tokens);
            estimate.chunks += 1;
        }
    }
    estimate.usage.requests = estimate.chunks;
    estimate.usage.answer_tokens = estimate.chunks * NOTE_TOKENS;
    Ok(estimate)
}

/// Fails only if no note was written; a later failure gives an incomplete result.
pub async fn write_notes(services: Services<'_>, filter: &Filter) -> Result<NotesResult> {
    let caller = Caller::new(services);
    caller.client()?;
    let documents = services.corpus.documents(filter).await?;
    let mut result = NotesResult::default();
    for document in &documents {
        let passages = services.corpus.passages(document).await?;
        result.remaining += passages.iter().filter(|hit| hit.note.is_none()).count();
    }
    for document in &documents {
        let Err(error) = note_document(&caller, document, &mut result).await else { continue };
        (result.status, result.error) = match &*error.code {
            STOPPED => (Status::Stopped, None),
            REFUSED => (Status::Refused, None),
            _ if result.written == 0 => return Err(error),
            _ => (Status::Incomplete, Some(error)),
        };
        break;
    }
    Ok(NotesResult { usage: caller.usage.get(), ..result })
}

async fn note_document(
    caller: &Caller<'_>,
    document: &DocumentInfo,
    result: &mut NotesResult,
) -> Result<()> {
    let corpus = caller.services.corpus;
    let passages = Passages::new(corpus.passages(document).await?);
    let mut notes = BTreeMap::new();
    let mut saved_at = caller.now();
    for &index in &passages.unnoted {
        let call =
            caller.call_quietly(Purpose::Note, |limits| Ok((passages.prompt(index, limits)?, ())));
        let outcome = caller.unless_stopped(call).await;
        caller.trace.take();
        if let Ok((reply, ())) = &outcome {
            let note =
                clip(&reply.text.split_whitespace().collect::<Vec<_>>().join(" "), NOTE_TOKENS);
            notes.insert(passages.sources[index].chunks[0].clone(), note);
            let (done, total) = (result.written + notes.len(), result.written + result.remaining);
            caller.emit(Event::Noted { source: document.source.clone(), done, total });
        }
        let is_last = outcome.is_err() || passages.unnoted.last() == Some(&index);
        if !notes.is_empty() && (is_last || caller.now() - saved_at > SAVE_EVERY_MILLISECONDS) {
            let count = notes.len();
            corpus.annotate(document, std::mem::take(&mut notes)).await?;
            result.written += count;
            result.remaining = result.remaining.saturating_sub(count);
            saved_at = caller.now();
        }
        outcome?;
    }
    Ok(())
}

struct Passages {
    sources: Vec<Source>,
    costs: Vec<usize>,
    unnoted: Vec<usize>,
}

impl Passages {
    fn new(hits: Vec<Hit>) -> Self {
        let sources: Vec<_> = hits.iter().zip(1..).map(|(hit, id)| Source::new(id, hit)).collect();
        let unnoted = (0..hits.len()).filter(|&index| hits[index].note.is_none()).collect();
        Self { costs: sources.iter().map(Source::tokens).collect(), sources, unnoted }
    }

    fn prompt(&self, index: usize, limits: Limits) -> Result<Vec<Message>> {
        let context: String =
            self.context(index, limits)?.map(|at| self.sources[at].render()).collect();
        Ok(note_messages(&context, &self.sources[index].render()))
    }

    fn tokens_to_note(&self, index: usize, limits: Limits) -> Result<usize> {
        let context: usize = self.context(index, limits)?.map(|at| self.costs[at]).sum();
        Ok(Message::total_tokens(&note_messages("", "")) + context + self.costs[index])
    }

    /// The document's opening, which says what it is, and the part in which the passage lies.
    fn context(&self, index: usize, limits: Limits) -> Result<impl Iterator<Item = usize>> {
        let longest = self.costs.iter().copied().max().unwrap_or(0);
        let fixed = Message::total_tokens(&note_messages("", "")) + longest + self.costs[0];
        let no_room = AnswerError::NoRoom { window: limits.window };
        let room = limits.prompt.checked_sub(fixed).ok_or(no_room)?;
        Ok(std::iter::once(0).chain(self.part(index, room.min(CONTEXT_TOKENS))))
    }

    fn part(&self, index: usize, room: usize) -> Range<usize> {
        let (mut start, mut spent) = (1, 0);
        for (at, &cost) in self.costs.iter().enumerate().skip(1) {
            if spent + cost > room {
                if at > index {
                    return if spent <= room { start..at } else { 0..0 };
                }
                (start, spent) = (at, 0);
            }
            spent += cost;
        }
        if spent <= room { start..self.costs.len() } else { 0..0 }
    }
}

fn note_messages(context: &str, passage: &str) -> Vec<Message> {
    let [context, acknowledgement] = prompts::cached(context);
    let request =
        Message::new(Speaker::User, format!("Write the note for this passage:\n{passage}"));
    vec![Message::new(Speaker::System, prompts::NOTE), context, acknowledgement, request]
}
