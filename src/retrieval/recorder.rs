//! Writes each stage of a query to the trace, and gathers what the user should be told.

use super::{Notice, Scope, Scored, stage::Outcome};
use crate::{
    Result,
    host::Clock,
    trace::{Stage, Trace},
};
use serde_json::Value;

pub struct Recorder<'a> {
    pub trace: &'a mut Trace,
    pub notices: Vec<Notice>,
    pub scope: &'a Scope,
    pub clock: &'a dyn Clock,
    /// How many passages a stage lists.
    pub depth: usize,
    pub stage_start: f64,
}

impl Recorder<'_> {
    pub async fn ran(&mut self, name: &str, detail: Value, ranking: &[Scored]) -> Result<()> {
        let ranking = self.scope.named(&ranking[..ranking.len().min(self.depth)]).await?;
        self.push(Stage { detail, ranking, ..Stage::named(name) });
        Ok(())
    }

    pub fn skipped(&mut self, name: &str, reason: &str) {
        self.push(Stage { skipped: Some(reason.to_owned()), ..Stage::named(name) });
    }

    /// Hands on what a stage that ran has found.
    pub async fn outcome<T>(
        &mut self,
        name: &str,
        outcome: Outcome<T>,
    ) -> Result<Option<(Vec<Scored>, T)>> {
        match outcome {
            Outcome::Ran { ranking, detail, state } => {
                self.ran(name, detail, &ranking).await?;
                Ok(Some((ranking, state)))
            }
            Outcome::Skipped { reason, notice } => {
                self.skipped(name, &reason);
                let is_new = |new: &Notice| self.notices.iter().all(|old| old.code != new.code);
                self.notices.extend(notice.filter(is_new));
                Ok(None)
            }
        }
    }

    fn push(&mut self, stage: Stage) {
        let now = self.clock.now();
        self.trace.stages.push(Stage { milliseconds: now - self.stage_start, ..stage });
        self.stage_start = now;
    }
}
