//! What is left of a segment without its deleted documents.

use super::Mask;
use crate::text::{Language, Languages};
use std::{ops::Range, rc::Rc};

#[derive(Default)]
pub struct Live {
    pub documents: u32,
    pub chunks: u32,
    pub tokens: u64,
    pub languages: Languages,
    /// Of the chunks; `None` if all are live.
    pub mask: Option<Rc<Mask>>,
    /// Where each run of chunks of one language starts. Deleted ones have none.
    pub(super) runs: Vec<(u32, Option<Language>)>,
}

impl Live {
    /// The languages of the runs that these chunks touch.
    pub fn languages_in(&self, chunks: Range<u32>) -> impl Iterator<Item = Option<Language>> {
        let first = self.runs.partition_point(|run| run.0 <= chunks.start).saturating_sub(1);
        self.runs[first..].iter().take_while(move |run| run.0 < chunks.end).map(|run| run.1)
    }
}
