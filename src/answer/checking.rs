//! The `check` stage, and `support` within it: the models' view of claims that words cannot settle.

use super::run::Run;
use crate::{
    Result,
    cite::{CitedText, FITTED_EMBEDDER, Reworded, review},
    context::Source,
    host::Thresholds,
    retrieval::{Embedded, vector::cosine},
    sort::Order,
    trace::Stage,
};
use futures::{
    FutureExt,
    future::{Either, select},
};
use serde_json::json;
use std::{cell::Cell, pin::pin};

const STAGE: &str = "support";
/// Bounds the cost of a long answer. Its other claims are judged by their words.
const MOST_CLAIMS: usize = 16;
/// A model that is still being downloaded must not hold the answer back.
const PATIENCE_MILLISECONDS: f64 = 3000.0;
const YIELD_MILLISECONDS: f64 = 40.0;

impl Run<'_> {
    pub async fn check(&self, text: &str, sources: &[Source]) -> CitedText {
        let (is_stopped, last_pause) = (&self.is_check_stopped, Cell::new(self.caller.now()));
        // Word of a stop arrives only while this thread is free.
        let goes_on = async || {
            if !is_stopped.get() && self.caller.now() - last_pause.get() > YIELD_MILLISECONDS {
                let pause = self.caller.services.clock.sleep(0.0).map(Ok);
                is_stopped.set(self.caller.unless_stopped(pause).await.is_err());
                last_pause.set(self.caller.now());
            }
            !is_stopped.get()
        };
        let mut review = review(text, sources, goes_on).await;
        if !review.reworded.is_empty() {
            let started = self.caller.now();
            let is_cut_short = self.was_cut_short() || !self.consult(&mut review.reworded).await;
            self.caller.record(stage(&review.reworded, is_cut_short), started);
        }
        review.settle()
    }

    /// Each row of a table is checked, and should not wait for the same model again.
    fn was_cut_short(&self) -> bool {
        let trace = self.caller.trace.borrow();
        let last = trace.stages.iter().rfind(|stage| stage.name == STAGE);
        last.is_some_and(|stage| stage.detail["cutShort"] == true)
    }

    /// False if the user stopped it or the time ran out. What has arrived by then is kept.
    async fn consult(&self, claims: &mut [Reworded]) -> bool {
        let mut claims: Vec<_> = claims.iter_mut().filter(|one| one.is_english).collect();
        // The closest calls first.
        claims.order_by(|a, b| a.signals.doubt().abs().total_cmp(&b.signals.doubt().abs()));
        claims.truncate(MOST_CLAIMS);
        let work = pin!(self.caller.unless_stopped(async {
            self.add_cosines(&mut claims).await;
            self.add_logits(&mut claims).await;
            Result::Ok(())
        }));
        let patience = self.caller.services.clock.sleep(PATIENCE_MILLISECONDS);
        matches!(select(work, patience).await, Either::Left((Ok(()), _)))
    }

    async fn add_cosines(&self, claims: &mut [&mut Reworded]) {
        // One claim at a time, since only a reply tells which model the corpus has.
        for one in claims {
            // Sentence by sentence: in one vector, a passage's other subjects drown a paraphrase.
            let texts = [std::slice::from_ref(&one.claim), &one.excerpt.sentences].concat();
            let embedded = self.caller.services.corpus.embed(&texts).await;
            let Some(Embedded { model, vectors }) = embedded else { return };
            let (Some(FITTED_EMBEDDER), [claim, sentences @ ..]) =
                (model.id.split('@').next(), &*vectors)
            else {
                return;
            };
            let cosines = sentences.iter().map(|sentence| cosine(claim, sentence));
            one.signals.cosine = cosines.filter(|cosine| cosine.is_finite()).reduce(f32::max);
        }
    }

    /// For where the embedder is missing, or is one whose cosines have no known meaning.
    async fn add_logits(&self, claims: &mut [&mut Reworded]) {
        let Some(reranker) = self.caller.services.reranker.filter(|_| self.options.rerank) else {
            return;
        };
        for one in claims.iter_mut().filter(|one| one.signals.cosine.is_none()) {
            let logits = reranker.score(&one.claim, &[one.excerpt.text()]).await;
            let Ok(&[logit]) = logits.as_deref() else { return };
            let logit = reranker.thresholds().rescale(logit, Thresholds::LOGIT);
            one.signals.logit = Some(logit).filter(|logit| logit.is_finite());
        }
    }
}

fn stage(claims: &[Reworded], is_cut_short: bool) -> Stage {
    let count = |test: fn(&Reworded) -> bool| claims.iter().filter(|one| test(one)).count();
    let embedded = count(|one| one.signals.cosine.is_some());
    let judges = match (embedded, count(|one| one.signals.logit.is_some())) {
        (0, 0) => "words alone",
        (_, 0) => "words and the embedder",
        (0, _) => "words and the reranker",
        _ => "words, the embedder and the reranker",
    };
    let (flagged, all) = (count(Reworded::is_flagged), claims.len());
    let noun = if all == 1 { "claim" } else { "claims" };
    let summary = format!("Flagged {flagged} of {all} reworded {noun}, going by {judges}.");
    let describe = |Reworded { claim, signals, .. }: &Reworded| {
        let doubt = signals.doubt();
        json!({ "claim": claim, "signals": signals, "doubt": doubt })
    };
    let claims: Vec<_> = claims.iter().map(describe).collect();
    let detail = json!({ "summary": summary, "claims": claims, "cutShort": is_cut_short });
    Stage { detail, ..Stage::named(STAGE) }
}
