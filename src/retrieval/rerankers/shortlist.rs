//! What the rerankers share that have a model score the shortlist.

use crate::{
    Result,
    host::{Clock, Reranker, Thresholds},
    retrieval::{
        Hit, Notice, Scope, Scored,
        error::QueryError,
        evidence::{Reranked, Signal, is_english},
        stage::{Outcome, Request},
    },
    text::Language,
};
use async_trait::async_trait;
use serde_json::json;

/// The time budget is checked between batches.
const BATCH: usize = 6;
/// How many logits are worth the whole range of first-stage scores.
const LOGIT_RANGE: f32 = 25.0;
/// If no passage scores this, the model has only said "not this one", and its order is noise.
const UNSURE: f32 = -5.0;
/// A wider lead says no more.
const MOST_LEAD: f32 = 6.0;

/// One way of asking the model for scores.
#[async_trait(?Send)]
pub trait Judge {
    async fn score(
        &mut self,
        model: &dyn Reranker,
        query: &str,
        passages: &[String],
    ) -> Result<Vec<f32>>;
}

pub async fn rerank(
    request: &Request<'_>,
    ranking: &[Scored],
    judge: &mut dyn Judge,
) -> Result<Outcome<Option<Reranked>>> {
    let Request { scope, options, models, .. } = request;
    let shortlist = &ranking[..ranking.len().min(options.rerank_depth)];
    let query = request.subject.completed(&request.text);
    let reranker = match models.reranker {
        _ if !options.rerank => return Outcome::skipped("It is switched off."),
        _ if shortlist.is_empty() => return Outcome::skipped("There is nothing to rerank."),
        None => return Outcome::skipped("No model is loaded."),
        Some(model) if model.is_english_only() && is_foreign(request, &query, shortlist) => {
            return Outcome::skipped("The reranker reads English only.");
        }
        Some(model) => model,
    };
    if let Some(show) = models.on_first_hits {
        show(&request.hits(ranking).await?);
    }
    let passages = scope.hits(shortlist).await?;
    let logits = match score(
        judge,
        reranker,
        models.clock,
        &query,
        &passages,
        options.rerank_budget,
    )
    .await
    {
        Ok(logits) => logits,
        Err(error) => {
            let message = format!("The results were not reranked. {}", error.message);
            let notice = Some(Notice::new(&error.code, message));
            return Ok(Outcome::Skipped { reason: error.message, notice });
        }
    };
    let usual = |logit: f32| reranker.thresholds().rescale(logit, Thresholds::LOGIT);
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let is_unsure = usual(best) < UNSURE;
    let ranking = if is_unsure {
        ranking.to_vec()
    } else {
        let usual = Vec::from_iter(logits.iter().copied().map(usual));
        blend(scope, ranking, &usual, options.rerank_weight)
    };
    let of = |is_first: bool| {
        let own =
            shortlist.iter().zip(&logits).filter(|(one, _)| (one.at == ranking[0].at) == is_first);
        // A lone passage is compared with one that barely bears on the question.
        own.map(|(_, &logit)| usual(logit)).reduce(f32::max).unwrap_or(Thresholds::LOGIT.weak)
    };
    let state = Reranked {
        best: Signal { own: best, usual: usual(best) },
        lead: (of(true) - of(false)).clamp(-MOST_LEAD, MOST_LEAD),
    };
    let mut detail = json!({ "query": query, "depth": passages.len(), "scored": logits.len(), "weight": options.rerank_weight, "logits": logits });
    if is_unsure {
        detail["summary"] =
            "The reranker is unsure of every passage, so their order stands.".into();
    }
    Ok(Outcome::Ran { ranking, detail, state: Some(state) })
}

/// A whole question and a passage with no English stop word between them are in a language that
/// the analyser does not know.
fn is_foreign(request: &Request, query: &str, shortlist: &[Scored]) -> bool {
    let is_unknown = request.language == Language::UNKNOWN
        && query.split_whitespace().count() >= 4
        && request.scope.language_of(shortlist[0].at).kin() == Language::UNKNOWN;
    is_unknown || !is_english(request.scope, shortlist, request.language)
}

/// The logits of as many passages, from the best on, as the budget allows.
async fn score(
    judge: &mut dyn Judge,
    reranker: &dyn Reranker,
    clock: &dyn Clock,
    query: &str,
    passages: &[Hit],
    budget: Option<f64>,
) -> Result<Vec<f32>> {
    let start = clock.now();
    let mut logits = Vec::new();
    for batch in passages.chunks(if budget.is_some() { BATCH } else { passages.len().max(1) }) {
        let texts: Vec<String> = batch.iter().map(Hit::text_in_context).collect();
        let scores = judge.score(reranker, query, &texts).await?;
        if scores.len() != texts.len() || scores.iter().any(|score| !score.is_finite()) {
            return Err(QueryError::BadLogits.into());
        }
        logits.extend(scores);
        if budget.is_some_and(|budget| clock.now() - start >= budget) {
            break;
        }
    }
    Ok(logits)
}

/// Mixes the logits into the first scores of `ranking`. What was not scored stays behind.
fn blend(scope: &Scope, ranking: &[Scored], logits: &[f32], weight: f32) -> Vec<Scored> {
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let worst = logits.iter().copied().fold(f32::MAX, f32::min);
    let mixed = |(rank, scored): (usize, &Scored)| {
        let own = *logits.get(rank).unwrap_or(&worst);
        let by_reranker = 1.0 + (own - best) / LOGIT_RANGE;
        Scored { score: (1.0 - weight) * scored.score + weight * by_reranker, ..*scored }
    };
    let mut mixed: Vec<Scored> = ranking.iter().enumerate().map(mixed).collect();
    let rest = mixed.split_off(logits.len());
    [scope.best(mixed, logits.len()), rest].concat()
}
