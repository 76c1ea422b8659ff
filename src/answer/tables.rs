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
        cuts::{first_line, is_row, last_line},
    },
    retrieval::{Hit, Notice},
    sort::Order,
};
use rustc_hash::FxHashSet;

/// More than the note takes with the most ids that it lists.
const NOTE_TOKENS: usize = 110;
const IDS_LISTED: usize = 12;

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
        if !self.seams.borrow().is_empty() {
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
                .flat_map(|chunk| seams.of(chunk))
                .any(|other| !shown.contains(other))
        };
        let partial: Vec<&Source> = sources.iter().filter(is_partial).take(IDS_LISTED).collect();
        if partial.is_empty() {
            return String::new();
        }
        let mut files: Vec<&str> = partial.iter().map(|source| &*source.source).collect();
        files.order();
        files.dedup();
        self.notice(Notice::of(AnswerError::PartialTable { files: &files.join(", ") }));
        prompts::partial_tables(&Vec::from_iter(partial.iter().map(|source| source.id)))
    }
}
