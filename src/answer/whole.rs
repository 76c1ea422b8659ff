//! Reads whole documents: in one prompt if they fit, else in parts that are then merged.

use super::{
    error::AnswerError,
    prompts::{self, Frame},
    run::Run,
};
use crate::{
    Result,
    context::Source,
    llm::{Limits, Message, Purpose},
    retrieval::Hit,
    text::sentences,
    trace::{Ranked, Stage},
};
use std::collections::VecDeque;

impl Run<'_> {
    pub async fn read_whole(&self, passages: &[Hit]) -> Result<()> {
        self.seams.borrow_mut().learn(passages);
        let sources: Vec<_> = passages.iter().map(|hit| Source::new(self.next_id(), hit)).collect();
        if sources.is_empty() {
            return self.not_covered();
        }
        let tokens = sources.iter().map(Source::tokens).sum::<usize>();
        let mut fits = true;
        let outcome = self.write(Purpose::Answer, |limits| {
            let frame = self.answer_frame(limits)?;
            let room = frame.room.saturating_sub(Message::total_tokens(&prompts::cached("")));
            fits = tokens <= room;
            if !fits {
                return Err(AnswerError::DoesNotFit.into());
            }
            self.record_part(&frame, &sources, room);
            self.show_sources(sources.clone());
            Ok(frame.after(&(prompts::in_order(&sources) + &self.note_on_tables(&sources))))
        });
        match outcome.await {
            Err(_) if !fits => self.read_in_parts(sources.into()).await,
            outcome => outcome,
        }
    }

    async fn read_in_parts(&self, mut unread: VecDeque<Source>) -> Result<()> {
        self.answer.borrow_mut().sources.clear();
        let rewritten = self.rewrite().await?;
        let question = rewritten.as_deref().unwrap_or(self.question);
        let total = unread.len();
        let mut findings = Vec::new();
        while !unread.is_empty() {
            self.report_reading(total.saturating_sub(unread.len()), total);
            let build = |limits| {
                let frame =
                    self.with_room_for_note(Frame::new(prompts::READ, &[], question, limits)?);
                let part = self.next_part(&mut unread, frame.room, limits)?;
                self.record_part(&frame, &part, frame.room);
                Ok((frame.around(&(prompts::in_order(&part) + &self.note_on_tables(&part))), part))
            };
            let (reply, part) = self.caller.call_quietly(Purpose::Read, build).await?;
            unread.drain(..part.len());
            findings.extend(self.keep_reading(reply, part).finding());
        }
        self.merge(findings).await
    }

    /// The first sources that fit. One that is too large alone is halved, so that nothing is skipped.
    fn next_part(
        &self,
        unread: &mut VecDeque<Source>,
        room: usize,
        limits: Limits,
    ) -> Result<Vec<Source>> {
        while unread[0].tokens() > room {
            let (first, body) = (&unread[0], unread[0].body());
            let spans = sentences(body);
            let middle = if spans.len() > 1 {
                spans[spans.len() / 2].start
            } else {
                body.floor_char_boundary(body.len() / 2)
            };
            if middle == 0 {
                return Err(AnswerError::NoRoom { window: limits.window }.into());
            }
            let second = Source { id: self.next_id(), ..first.excerpt(middle..body.len()) };
            unread[0] = first.excerpt(0..middle);
            unread.insert(1, second);
        }
        let mut spent = 0;
        let fits = |source: &&Source| {
            spent += source.tokens();
            spent <= room
        };
        Ok(unread.iter().take_while(fits).cloned().collect())
    }

    pub fn record_part(&self, frame: &Frame, sources: &[Source], room: usize) {
        let ranked = |source: &Source| Ranked {
            id: source.chunks.first().cloned().unwrap_or_default(),
            source: source.source.clone(),
            score: source.score,
        };
        let stage =
            Stage { ranking: sources.iter().map(ranked).collect(), ..Stage::named("context") };
        let tokens = sources.iter().map(Source::tokens).sum();
        self.caller.record(frame.account(stage, tokens, room), self.caller.now());
    }
}
