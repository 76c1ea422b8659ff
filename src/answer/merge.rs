//! Read separately, merge once: the steps that the strategies with several prompts share.

use super::{
    error::AnswerError,
    prompts::{self, Frame},
    run::{Run, Task},
};
use crate::{
    Result,
    cite::retain_markers,
    context::{Element, Source, clip, estimate_tokens},
    llm::{Purpose, Reply},
    retrieval::{Hit, Notice},
};

/// What a model said of some sources.
pub struct Reading {
    pub text: String,
    pub sources: Vec<Source>,
}

#[derive(Clone, Default)]
pub struct Finding {
    pub text: String,
    pub file: Option<String>,
    pub date: Option<String>,
    /// The retrieval probability of the passage that it came from.
    pub weight: Option<f32>,
}

impl Reading {
    /// Without markers for other sources than its own: in the merge they would seem valid.
    pub fn finding(&self) -> Option<Finding> {
        let is_own = |id| self.sources.iter().any(|source| source.id == id);
        let first = self.sources.first();
        let only =
            first.filter(|first| self.sources.iter().all(|other| other.source == first.source));
        (!prompts::is_silent(&self.text)).then(|| Finding {
            text: retain_markers(&self.text, &self.sources, is_own),
            file: only.map(|source| source.source.clone()),
            date: only.and_then(|source| source.date.clone()),
            weight: None,
        })
    }
}

impl Finding {
    fn render(&self) -> String {
        Element::new("finding")
            .with_some("file", self.file.as_ref())
            .with_some("date", self.date.as_ref())
            .with_some("weight", self.weight.map(|weight| format!("{weight:.2}")))
            .around(&self.text)
    }
}

impl Run<'_> {
    /// Asks about as many of the hits as fit, numbered on from the sources before.
    pub async fn read_hits(&self, hits: &[Hit], question: &str) -> Result<Reading> {
        let (mut ids, is_cell) = (Vec::new(), self.task == Task::Column);
        let instructions = match is_cell {
            true => prompts::with_owners(prompts::CELL, self.instructions().as_deref()),
            false => prompts::READ.into(),
        };
        let build = |limits| {
            let mut frame =
                self.with_room_for_note(Frame::new(&instructions, &[], question, limits)?);
            // Ids here can have more digits than packing allows for.
            frame.room -= frame.room / 50;
            let mut sources = self.pack_for(&frame, hits, limits)?;
            ids.extend(
                (ids.len()..sources.len())
                    .map(|at| if is_cell { at as u32 + 1 } else { self.next_id() }),
            );
            sources.iter_mut().zip(&ids).for_each(|(source, &id)| source.id = id);
            let material = prompts::by_strength(&sources) + &self.note_on_tables(&sources);
            Ok((frame.around(&material), sources))
        };
        let (reply, sources) = self.caller.call_quietly(Purpose::Read, build).await?;
        Ok(self.keep_reading(reply, sources))
    }

    pub fn keep_reading(&self, reply: Reply, sources: Vec<Source>) -> Reading {
        self.note_if_cut(&reply);
        self.answer.borrow_mut().sources.extend_from_slice(&sources);
        Reading { text: reply.text.trim().into(), sources }
    }

    fn note_if_cut(&self, reply: &Reply) {
        if reply.cut_short.is_some() {
            self.notice(Notice::of(AnswerError::ReadingCut));
        }
    }

    /// Writes the answer. Findings that one prompt cannot hold are first merged in groups.
    pub async fn merge(&self, mut findings: Vec<Finding>) -> Result<()> {
        let sources = self.answer.borrow().sources.clone();
        self.show_sources(sources);
        if findings.is_empty() {
            return self.not_covered();
        }
        loop {
            let mut fits = true;
            let outcome = self.write(Purpose::Merge, |limits| {
                let frame = self.final_frame(prompts::MERGE, limits)?;
                let material = match &findings[..] {
                    [only] => self.fitted(only, frame.room),
                    all => all.iter().map(Finding::render).collect(),
                };
                fits = findings.len() == 1 || estimate_tokens(&material) <= frame.room;
                if fits { Ok(frame.around(&material)) } else { Err(AnswerError::DoesNotFit.into()) }
            });
            match outcome.await {
                Err(_) if !fits => findings = self.condense(&findings).await?,
                outcome => return outcome,
            }
        }
    }

    /// Merges neighbouring findings, at least two at a time, so each round leaves fewer.
    async fn condense(&self, mut findings: &[Finding]) -> Result<Vec<Finding>> {
        let mut fewer = Vec::new();
        while findings.len() > 1 {
            let build = |limits| {
                let frame = Frame::new(prompts::MERGE, &[], self.question, limits)?;
                let halved = |finding| self.fitted(finding, frame.room / 2);
                let mut material: String = findings[..2].iter().map(halved).collect();
                let mut taken = 2;
                for next in findings[2..].iter().map(Finding::render) {
                    if estimate_tokens(&material) + estimate_tokens(&next) > frame.room {
                        break;
                    }
                    material += &next;
                    taken += 1;
                }
                Ok((frame.around(&material), taken))
            };
            let (reply, taken) = self.caller.call_quietly(Purpose::Merge, build).await?;
            self.note_if_cut(&reply);
            let weight = findings[..taken].iter().map(|finding| finding.weight).sum();
            fewer.push(Finding { text: reply.text, weight, ..Finding::default() });
            findings = &findings[taken..];
        }
        fewer.extend_from_slice(findings);
        Ok(fewer)
    }

    fn fitted(&self, finding: &Finding, room: usize) -> String {
        let whole = finding.render();
        let excess = estimate_tokens(&whole).saturating_sub(room);
        if excess == 0 {
            return whole;
        }
        self.notice(Notice::of(AnswerError::NotesCut));
        let text = clip(&finding.text, estimate_tokens(&finding.text).saturating_sub(excess + 1));
        Finding { text, ..finding.clone() }.render()
    }
}
