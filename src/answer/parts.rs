//! The `parts` stage: each side of a comparison, and each part of a question, gets its own search
//! and an equal share of the hits.

use super::{error::AnswerError, run::Run};
use crate::{
    Result,
    question::{
        focus::focus,
        parts::{Part, parts},
        reference::is_anaphoric,
    },
    retrieval::{Hit, Notice, Retrieval, Role, SearchOptions, Turn, Verdict},
    text::{NameKey, name_keys},
    trace::{Ranked, Stage, Trace},
};
use serde_json::json;

/// The parts share one shortlist's worth of the reranker's time, but none gets less than this.
const LEAST_RERANKED: usize = 4;
const HITS_WITH_YEARS: usize = 5;

pub struct Side {
    pub part: Part,
    pub retrieval: Retrieval,
}

impl Run<'_> {
    /// Merges the parts' hits into `whole`, and returns the parts that have evidence.
    pub async fn search_parts(
        &self,
        question: &str,
        options: &SearchOptions,
        whole: &mut Retrieval,
    ) -> Result<Vec<Side>> {
        let started = self.caller.now();
        let parts = match &self.translated_parts[..] {
            [] | [_] => parts(&focus(question).asked),
            all => {
                all.iter().map(|text| Part { text: text.clone(), label: text.clone() }).collect()
            }
        };
        if parts.is_empty() || has_all_years(&parts, &whole.hits) {
            return Ok(Vec::new());
        }
        let (count, first) = (parts.len(), parts[0].text.clone());
        let mut sides = Vec::new();
        for part in parts {
            let mut options = SearchOptions {
                rerank_depth: options
                    .rerank_depth
                    .min((options.rerank_depth / count).max(LEAST_RERANKED)),
                rerank_budget: options.rerank_budget.map(|budget| budget / count as f64),
                embed_budget: options.embed_budget / count as f64,
                variants: Vec::new(),
                hypothetical: None,
                translation: None,
                ..options.clone()
            };
            if part.text != first && is_anaphoric(&part.text) {
                options.history.push(Turn { role: Role::User, content: first.clone() });
            }
            let retrieval = self
                .caller
                .services
                .corpus
                .search(&part.text, &options, &mut Trace::default())
                .await?;
            sides.push(Side { part, retrieval });
        }
        let describe = |Side { part, retrieval }: &Side| json!({ "query": part.text, "verdict": retrieval.evidence.verdict });
        let described: Vec<_> = sides.iter().map(describe).collect();
        let labels: Vec<_> = sides.iter().map(|side| format!("“{}”", side.part.label)).collect();
        let detail = json!({ "summary": format!("Searched apart for {}.", labels.join(" and ")), "parts": described });

        let (sides, lacking): (Vec<_>, Vec<_>) =
            sides.into_iter().partition(|side| side.retrieval.evidence.verdict != Verdict::None);
        if let Some(weakest) = sides
            .iter()
            .map(|side| &side.retrieval.evidence)
            .min_by_key(|evidence| evidence.verdict)
        {
            lacking.iter().for_each(|side| {
                self.notice(Notice::of(AnswerError::PartNotFound { part: &side.part.label }))
            });
            let mut lists: Vec<&[Hit]> =
                sides.iter().map(|side| &side.retrieval.hits[..]).collect();
            // One passage may have both sides, so the question as a whole keeps a share of its own.
            if whole.evidence.verdict != Verdict::None {
                lists.insert(0, &whole.hits);
            }
            whole.hits = in_turns(&lists, options.limit);
            whole.evidence = weakest.clone();
            if !lacking.is_empty() {
                whole.evidence.verdict = Verdict::Weak;
            }
            self.find_seams(&whole.hits).await?;
        }
        let ranked =
            |hit: &Hit| Ranked { id: hit.id.clone(), source: hit.source.clone(), score: hit.score };
        let ranking = whole.hits.iter().map(ranked).collect();
        self.caller.record(Stage { detail, ranking, ..Stage::named("parts") }, started);
        Ok(sides)
    }
}

/// Two years are mostly two columns of one table, and the question as a whole has found that.
fn has_all_years(parts: &[Part], hits: &[Hit]) -> bool {
    let year = |part: &Part| {
        name_keys(&part.label)
            .iter()
            .find_map(NameKey::year)
            .filter(|_| part.label.len() <= "FY 2024".len())
    };
    let Some(years) = parts.iter().map(year).collect::<Option<Vec<u32>>>() else { return false };
    hits.iter()
        .take(HITS_WITH_YEARS)
        .any(|hit| years.iter().all(|year| hit.text.contains(&year.to_string())))
}

/// Each list's first hit, then each one's second, and so on.
fn in_turns(lists: &[&[Hit]], limit: usize) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    for hit in (0..limit).flat_map(|rank| lists.iter().filter_map(move |list| list.get(rank))) {
        let weight = hit.weight / lists.len() as f32;
        match hits.iter_mut().find(|known| known.id == hit.id && known.library == hit.library) {
            Some(known) => known.weight += weight,
            None => hits.push(Hit { weight, ..hit.clone() }),
        }
    }
    hits.truncate(limit);
    hits
}
