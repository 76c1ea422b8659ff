//! Runs the stages of one query in order.

use super::{
    Evidence, Mode, Notice, Retrieval, Scope, Scored, SearchOptions,
    by_document::PASSAGES_A_DOCUMENT,
    error::QueryError,
    evidence::{self, Signal, Signals},
    first_stage::{self, Found},
    follow_up::{self, Subject},
    fusion,
    keyword::{Matches, Query, phrases},
    place,
    recorder::Recorder,
    request::DEPTH,
    rerankers::RERANKERS,
    retrievers::RETRIEVERS,
    stage::{Models, Request},
};
use crate::{Result, text::Language, trace::Trace};
use serde_json::json;

/// How many of the best passages the evidence is read from.
const EVIDENCE_PASSAGES: usize = 5;
/// No model reads more of a query than this.
const MAX_QUERY_BYTES: usize = 4000;
const MAX_VARIANTS: usize = 8;

pub async fn search(
    question: &str,
    mut scope: Scope,
    options: &SearchOptions,
    models: Models<'_>,
    trace: &mut Trace,
) -> Result<Retrieval> {
    let (clock, stage_start) = (models.clock, models.clock.now());
    let question = question[..question.floor_char_boundary(MAX_QUERY_BYTES)].trim_start();
    scope.apply(&options.filter).await?;
    let quoted = Query::parse(question, false).phrases;
    let lacks_phrase =
        options.mode != Some(Mode::Semantic) && !phrases::require(&mut scope, &quoted).await?;
    let notices = Vec::from_iter(lacks_phrase.then(|| Notice::of(QueryError::PhraseNotFound)));
    let (scope, depth) = (&scope, options.trace_depth.max(options.limit));
    let mut log = Recorder { trace, notices, scope, clock, depth, stage_start };

    let subject = follow_up(question, scope, options, &mut log).await?;
    let request = prepare(question, &subject, scope, options, models).await?;
    let (ranking, found) = first_stage::run(RETRIEVERS, &request, &mut log).await?;
    let mut ranking = with_variants(ranking, &request, &mut log).await?;
    let outcome = place::favour(question, &[], &ranking, &request).await?;
    if let Some((favoured, _)) = log.outcome("place", outcome).await? {
        ranking = favoured;
    }
    let mut signal = None;
    for reranker in RERANKERS {
        let outcome = reranker.rescore(&request, &ranking).await?;
        if let Some((reranked, own)) = log.outcome(reranker.name(), outcome).await? {
            (ranking, signal) = (reranked, Some(own));
        }
    }
    let mut hits = request.hits(&ranking).await?;
    evidence::weigh(&mut hits);
    let evidence = judge(&ranking, &found, signal, &request, &mut log).await?;
    Ok(Retrieval { hits, evidence, corrections: request.matches.corrections, notices: log.notices })
}

async fn follow_up(
    question: &str,
    scope: &Scope,
    options: &SearchOptions,
    log: &mut Recorder<'_>,
) -> Result<Subject> {
    if options.history.is_empty() {
        log.skipped("follow-up", "There are no earlier turns.");
        return Ok(Subject::default());
    }
    let subject = follow_up::subject(scope, question, &options.history).await?;
    let detail = json!({ "query": subject.completed(question), "subject": subject.reason });
    log.ran("follow-up", detail, &[]).await?;
    Ok(subject)
}

async fn prepare<'a>(
    text: &'a str,
    subject: &'a Subject,
    scope: &'a Scope,
    options: &'a SearchOptions,
    models: Models<'a>,
) -> Result<Request<'a>> {
    let mut query = Query::parse(text, options.prefix);
    for earlier in &subject.texts {
        query.add_context(&earlier.text, earlier.keyword_weight);
    }
    let mut matches = Matches::find(scope, &query, options.typos).await?;
    matches.boost_titles(scope, options.title_weight).await?;
    let wanted = options.limit * options.per_document.map_or(1, |_| PASSAGES_A_DOCUMENT);
    let (language, depth) = (Language::guess(text), DEPTH.max(wanted).max(options.rerank_depth));
    Ok(Request { text, language, subject, matches, scope, options, models, depth })
}

/// The other wordings' stages show in the trace as one.
async fn with_variants(
    ranking: Vec<Scored>,
    request: &Request<'_>,
    log: &mut Recorder<'_>,
) -> Result<Vec<Scored>> {
    let Request { scope, options, models, .. } = *request;
    let variants = &options.variants[..options.variants.len().min(MAX_VARIANTS)];
    if variants.is_empty() {
        return Ok(ranking);
    }
    let (own_stages, start) = (log.trace.stages.len(), log.stage_start);
    let (mut rankings, no_subject) = (vec![ranking], Subject::default());
    for variant in variants {
        let request = prepare(variant, &no_subject, scope, options, models).await?;
        rankings.push(first_stage::run(RETRIEVERS, &request, log).await?.0);
    }
    log.trace.stages.truncate(own_stages);
    log.stage_start = start;
    let ranking = fusion::mean(scope, &rankings);
    log.ran("variants", json!({ "queries": variants }), &ranking).await?;
    Ok(ranking)
}

async fn judge(
    ranking: &[Scored],
    found: &[Found],
    of_reranker: Option<Signal>,
    request: &Request<'_>,
    log: &mut Recorder<'_>,
) -> Result<Evidence> {
    let best = &ranking[..ranking.len().min(EVIDENCE_PASSAGES)];
    let mut signals = Signals::read(request.scope, best, &request.matches, request.language);
    signals.of_reranker = of_reranker;
    for one in found {
        signals.of_retrievers.extend(one.search.signal(request, best).await?);
    }
    if signals.needs_multilingual_model {
        log.notices.push(Notice::of(QueryError::EnglishOnlyModel));
    }
    let evidence = signals.judge();
    let detail = json!({ "verdict": evidence.verdict, "basis": evidence.basis, "signals": signals.detail() });
    log.ran("evidence", detail, &request.kept(ranking)).await?;
    Ok(evidence)
}
