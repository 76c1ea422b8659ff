//! Answers with no model, by quoting the documents.

mod choose;
mod show;
mod units;
mod wanted;

use super::{
    compose::Composition,
    error::AnswerError,
    query::Found,
    run::{Run, Task},
};
use crate::{
    Result,
    context::{Source, pack},
    question::{self, focus::focus, place, reference::is_anaphoric},
    retrieval::{DocumentInfo, Hit, Notice, Retrieval, Role},
    text::Language,
    trace::Stage,
};
use choose::Judge;
use serde_json::json;
use units::{Unit, units};
use wanted::Wanted;

const HITS_READ: usize = 5;
/// A hit with lower odds against the best only shares a word with the question.
const LEAST_ODDS: f32 = 0.01;
const MAX_QUOTATIONS: usize = 3;
const SUMMARY_UNITS: usize = 6;
const SHORTER_SUMMARY_UNITS: usize = 3;

impl Run<'_> {
    pub async fn quote_matches(&self) -> Result<()> {
        let Found { retrieval, parts, .. } = self.retrieve().await?;
        if !self.has_evidence(&retrieval) {
            return self.not_covered();
        }
        let mut asked: Vec<_> =
            parts.iter().map(|side| (&*side.part.text, &side.retrieval)).collect();
        if asked.is_empty() {
            asked.push((self.question, &retrieval));
        }
        let mut all = Vec::new();
        for (_, retrieval) in &asked {
            all.push(self.sources_to_quote(retrieval).await?);
        }
        let started = self.caller.now();
        let most = if self.wants_it_short() || asked.len() > 1 { 1 } else { MAX_QUOTATIONS };
        let (mut composition, mut quoted) = (Composition::default(), Vec::new());
        for (side, (&(question, retrieval), sources)) in asked.iter().zip(&all).enumerate() {
            let Some(first) = sources.first() else { continue };
            let wanted = self.wanted(question, retrieval, Language::guess(&first.text));
            let candidates = sources.iter().flat_map(units).collect();
            // The search has already found out which model is there and suits the language.
            let judge = match (&*retrieval.evidence.basis, self.caller.services.reranker) {
                ("reranker", Some(reranker)) => Judge::Reranker(reranker),
                ("similarity", _) => Judge::Embedder(self.caller.services.corpus),
                _ => Judge::None,
            };
            let chosen = if wanted.is_empty() {
                candidates
            } else {
                choose::best(candidates, likely(retrieval), &wanted, judge).await
            };
            let mut count = 0;
            for unit in chosen {
                let repeats =
                    |known: &&str| known.contains(unit.text()) || unit.text().contains(known);
                if count < most && !quoted.iter().any(repeats) {
                    let part = parts
                        .get(side)
                        .map(|side| &side.part)
                        .filter(|part| part.label != part.text);
                    composition
                        .paragraph(&part.map_or(String::new(), |part| format!("{}: ", part.label)));
                    self.warn_if_sample(&unit);
                    show::quote(&unit, Some(&wanted), self.task == Task::Cell, &mut composition);
                    quoted.push(unit.text());
                    count += 1;
                }
            }
        }
        self.present_quotations(composition, quoted.len(), started)
    }

    /// A row that is quoted for "how many" could be taken for all there are.
    fn warn_if_sample(&self, unit: &Unit) {
        let Source { source, place, .. } = unit.source;
        if place.rows.is_some()
            && unit.cells().is_some()
            && question::table::needs_all_rows(self.question)
        {
            let cause = "The rows quoted are a sample. For a figure, name the columns and values as the table does.";
            self.notice(Notice::of(AnswerError::NotComputed { source, cause }));
        }
    }

    async fn sources_to_quote(&self, retrieval: &Retrieval) -> Result<Vec<Source>> {
        let hits = self.with_whole_units(likely(retrieval)).await?;
        let (started, packed) = (self.caller.now(), pack(&hits, usize::MAX));
        self.caller.record(Stage { name: "selection".into(), ..packed.stage }, started);
        Ok(packed.sources)
    }

    /// The question as it was searched: without instructions and places, and with its subject.
    fn wanted(&self, question: &str, retrieval: &Retrieval, language: Language) -> Wanted {
        let trace = self.caller.trace.borrow();
        let ran = |name| {
            trace.stage(name).filter(|stage| stage.skipped.is_none() && question == self.question)
        };
        let searched = ["abbreviations", "route"]
            .into_iter()
            .find_map(|name| ran(name)?.detail["query"].as_str());
        let mut own = searched.map_or_else(|| focus(question).asked, str::to_owned);
        if ran("place").is_some() {
            let has_subject = place::has_subject(&own, &place::mentions(&own));
            own = if has_subject {
                question::without(&own, &place::spans(&own))
            } else {
                String::new()
            };
        }
        let asked = self.options.search.history.iter().rev().filter(|turn| turn.role == Role::User);
        let subject = asked.map(|turn| &*turn.content).find(|earlier| !is_anaphoric(earlier));
        let subject =
            subject.filter(|_| is_anaphoric(question) && !own.is_empty()).unwrap_or_default();
        let corrected: Vec<_> =
            retrieval.corrections.iter().map(|correction| &*correction.searched).collect();
        Wanted::new(&own, subject, &corrected, language)
    }

    pub async fn quote_summary(&self, documents: &[&DocumentInfo]) -> Result<()> {
        let started = self.caller.now();
        let some = documents.iter().step_by(documents.len().div_ceil(SUMMARY_UNITS));
        let passages = self.passages_to_read(&Vec::from_iter(some.copied())).await?;
        let sources: Vec<_> = passages.iter().map(|hit| Source::new(0, hit)).collect();
        let candidates: Vec<Unit> = sources.iter().flat_map(units).collect();
        let count = if self.wants_it_short() { SHORTER_SUMMARY_UNITS } else { SUMMARY_UNITS };
        let chosen = choose::typical(candidates, Language::from_tag(&documents[0].language), count);
        let mut composition = Composition::default();
        for unit in &chosen {
            composition.paragraph("");
            show::quote(unit, None, self.task == Task::Cell, &mut composition);
        }
        self.present_quotations(composition, chosen.len(), started)
    }

    fn present_quotations(
        &self,
        composition: Composition,
        count: usize,
        started: f64,
    ) -> Result<()> {
        if count == 0 {
            return self.not_covered();
        }
        self.caller.record(
            Stage { detail: json!({ "sentences": count }), ..Stage::named("quote") },
            started,
        );
        self.present(composition);
        Ok(())
    }
}

fn likely(Retrieval { hits, .. }: &Retrieval) -> &[Hit] {
    let is_likely = |hit: &&Hit| hit.weight >= hits[0].weight * LEAST_ODDS;
    &hits[..hits.iter().take(HITS_READ).take_while(is_likely).count()]
}
