//! Answers from the best passages of a search: all in one prompt, or each in its own.

use super::{
    Strategy,
    error::AnswerError,
    merge::Finding,
    plan::{Plan, whole_offer},
    prompts::{self, Frame},
    query::Found,
    run::Run,
};
use crate::{
    Result,
    context::{Source, pack},
    llm::{Limits, Purpose},
    retrieval::Hit,
    sort::Order,
    trace::Dropped,
};

const MAX_PASSAGES_ASKED: usize = 8;
/// Passages are asked until they hold this much of the retrieval probability, but at least two.
const ENOUGH_WEIGHT: f32 = 0.95;

impl Run<'_> {
    pub async fn answer_from_search(&self, plan: &Plan<'_>) -> Result<()> {
        let Found { retrieval, question, .. } = self.retrieve().await?;
        if !self.has_evidence(&retrieval) {
            return self.not_covered();
        }
        let hits = &retrieval.hits;
        let frame = self.answer_frame(self.caller.client()?.limits().await)?;
        let is_window_too_small = self.options.strategy == Strategy::Auto
            && frame.room < self.options.budget
            && hits[0].weight < 0.5
            && fits_only_one(hits, frame.room);
        if is_window_too_small {
            self.adopt(Strategy::PerPassage, "The window holds one passage, and none stands out.");
        }
        if is_window_too_small || plan.strategy == Strategy::PerPassage {
            return self.ask_each_passage(hits, &question).await;
        }
        let room = frame.room.min(self.options.budget);
        let mut hits = self.with_whole_units(hits).await?;
        let fits = self.add_rest_if_it_fits(&mut hits, room).await?;
        self.write(Purpose::Answer, |limits| {
            let frame = self.answer_frame(limits)?;
            let mut sources = self.pack_for(&frame, &hits, limits)?;
            // After an overflow, the window is smaller than it seemed.
            let is_whole = fits && frame.room >= room;
            let material = if is_whole {
                sort_for_reading(&mut sources);
                prompts::in_order(&sources)
            } else {
                self.offer_whole(plan, frame.room, &sources);
                prompts::by_strength(&sources)
            };
            let note = self.note_on_tables(&sources);
            self.show_sources(sources);
            Ok(frame.around(&(material + &note)))
        })
        .await
    }

    pub fn answer_frame(&self, limits: Limits) -> Result<Frame> {
        self.final_frame(prompts::ANSWER, limits)
    }

    /// For the prompt whose reply the user reads.
    pub fn final_frame(&self, instructions: &str, limits: Limits) -> Result<Frame> {
        let instructions = prompts::with_owners(instructions, self.instructions().as_deref());
        let frame = match &self.rework {
            Some(rework) => {
                Frame::new(&instructions, rework.history, &prompts::rework(rework.request), limits)
            }
            None => Frame::new(&instructions, &self.options.search.history, self.question, limits),
        };
        Ok(self.with_room_for_note(frame?))
    }

    /// Packs for a frame and records the stage. Fails if not even a sentence fits.
    pub fn pack_for(&self, frame: &Frame, hits: &[Hit], limits: Limits) -> Result<Vec<Source>> {
        let (started, budget) = (self.caller.now(), frame.room.min(self.options.budget));
        let packed = pack(hits, budget);
        self.caller.record(frame.account(packed.stage, packed.tokens, budget), started);
        match packed.sources.is_empty() {
            true if budget < frame.room => Err(AnswerError::SmallBudget { tokens: budget }.into()),
            true => Err(AnswerError::NoRoom { window: limits.window }.into()),
            false => Ok(packed.sources),
        }
    }

    fn offer_whole(&self, plan: &Plan, room: usize, shown: &[Source]) {
        let offer = whole_offer(&plan.documents, room);
        let chunks: usize = plan.documents.iter().map(|document| document.chunks as usize).sum();
        let chunks_shown: usize = shown.iter().map(|source| source.chunks.len()).sum();
        let is_planned = plan.offer.is_some_and(|planned| planned.strategy == Strategy::Whole);
        let offers = &mut self.answer.borrow_mut().offers;
        offers.retain(|offer| offer.strategy != Strategy::Whole);
        if is_planned || (offer.requests == 1 && chunks > chunks_shown) {
            offers.push(offer);
        }
    }

    async fn ask_each_passage(&self, hits: &[Hit], question: &str) -> Result<()> {
        let started = self.caller.now();
        // Packing without a limit drops the repeats.
        let mut stage = pack(hits, usize::MAX).stage;
        let mut chosen: Vec<&Hit> = Vec::new();
        let mut weight = 0.0;
        for hit in hits.iter().filter(|hit| stage.ranking.iter().any(|kept| kept.id == hit.id)) {
            if chosen.len() < 2 || (chosen.len() < MAX_PASSAGES_ASKED && weight < ENOUGH_WEIGHT) {
                weight += hit.weight;
                chosen.push(hit);
            } else {
                let reason = "Enough likelier passages are asked.".into();
                stage.dropped.push(Dropped {
                    id: hit.id.clone(),
                    source: hit.source.clone(),
                    reason,
                });
            }
        }
        stage.ranking.retain(|kept| chosen.iter().any(|hit| hit.id == kept.id));
        stage.name = "selection".into();
        self.caller.record(stage, started);

        let mut findings = Vec::new();
        for (done, &hit) in chosen.iter().enumerate() {
            self.report_reading(done, chosen.len());
            let reading = self.read_hits(std::slice::from_ref(hit), question).await?;
            let share = if weight > 0.0 { hit.weight / weight } else { 1.0 / chosen.len() as f32 };
            findings.extend(
                reading.finding().map(|finding| Finding { weight: Some(share), ..finding }),
            );
        }
        self.merge(findings).await
    }
}

/// From best first to document by document, the one with the best passage first.
fn sort_for_reading(sources: &mut [Source]) {
    let ranked = sources.to_vec();
    let rank = |own: &Source| {
        ranked.iter().position(|one| (&one.library, &one.source) == (&own.library, &own.source))
    };
    sources.order_by_key(|source| (rank(source), source.start));
}

/// Whether the room holds fewer than two of the hits, though there are more to show.
fn fits_only_one(hits: &[Hit], room: usize) -> bool {
    let shown = |budget| pack(hits, budget).stage.ranking.len();
    shown(room) < 2 && shown(usize::MAX) >= 2
}
