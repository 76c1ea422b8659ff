//! Tells the model and the user when a prompt has only part of a table.

use super::{
    error::AnswerError,
    prompts::{self, Frame},
    run::Run,
};
use crate::{
    Result,
    context::{
        Source,
        cuts::{Cut, cut_between, first_line, is_row, last_line},
    },
    retrieval::{Hit, Notice},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// More than the note takes with the most ids that it lists.
const NOTE_TOKENS: usize = 110;
const IDS_LISTED: usize = 12;

/// By a chunk's id, the chunks into which a table of it runs on.
#[derive(Default)]
pub struct Seams(FxHashMap<String, Vec<String>>);

impl Seams {
    /// From passages in reading order.
    pub fn learn(&mut self, passages: &[Hit]) {
        for (first, next) in passages.iter().zip(passages.iter().skip(1)) {
            if next.position == first.position + 1
                && next.source == first.source
                && cut_between(first, next) == Some(Cut::Table)
            {
                self.0.entry(first.id.clone()).or_default().push(next.id.clone());
                self.0.entry(next.id.clone()).or_default().push(first.id.clone());
            }
        }
    }
}

impl Run<'_> {
    /// The hit with the chunks on either side of it.
    pub async fn around(&self, hit: &Hit, reach: u32) -> Result<Vec<Hit>> {
        let Some(document) = self.document_of(hit) else { return Ok(Vec::new()) };
        let at = hit.position.saturating_sub(reach)..hit.position + reach + 1;
        self.caller.services.corpus.passages_at(document, at).await
    }

    pub async fn find_seams(&self, hits: &[Hit]) -> Result<()> {
        let has_rows =
            |hit: &&Hit| hit.lead > 0 || is_row(first_line(hit)) || is_row(last_line(hit));
        for hit in hits.iter().filter(has_rows).filter(|_| self.may_ask_model()) {
            let passages = self.around(hit, 1).await?;
            self.seams.borrow_mut().learn(&passages);
        }
        Ok(())
    }

    pub fn with_room_for_note(&self, mut frame: Frame) -> Frame {
        if !self.seams.borrow().0.is_empty() {
            frame.room = frame.room.saturating_sub(NOTE_TOKENS);
        }
        frame
    }

    /// Empty if the sources have each of their tables whole.
    pub fn note_on_tables(&self, sources: &[Source]) -> String {
        let shown: FxHashSet<&String> = sources.iter().flat_map(|source| &source.chunks).collect();
        let seams = self.seams.borrow();
        let is_partial = |source: &&Source| {
            source
                .chunks
                .iter()
                .filter_map(|chunk| seams.0.get(chunk))
                .flatten()
                .any(|other| !shown.contains(other))
        };
        let partial: Vec<&Source> = sources.iter().filter(is_partial).take(IDS_LISTED).collect();
        if partial.is_empty() {
            return String::new();
        }
        let mut files: Vec<&str> = partial.iter().map(|source| &*source.source).collect();
        files.sort_unstable();
        files.dedup();
        self.notice(Notice::of(AnswerError::PartialTable { files: &files.join(", ") }));
        prompts::partial_tables(&Vec::from_iter(partial.iter().map(|source| source.id)))
    }
}
