//! Runs the stages of one query in order.

use super::{
    Evidence, Hit, Mode, Notice, Retrieval, Scope, Scored, SearchOptions, Verdict,
    error::QueryError,
    evidence::{self, Signals},
    first_stage::Found,
    follow_up::{self, Subject},
    keyword::{
        Query, conditions, highlighted_hits, phrases,
        syntax::{Part, Syntax},
    },
    listing,
    pass::{Pass, Setting, Wording},
    pins, read_ahead,
    recorder::Recorder,
    refine::Refining,
    repeats,
    rerankers::RERANKERS,
    route,
    stage::{Models, Request},
};
use crate::{
    Result,
    question::{
        documents::points_at_a_document,
        focus::{Focus, focus},
    },
    text::Language,
    trace::Trace,
};
use serde_json::json;

/// How many of the best passages the evidence is read from.
const EVIDENCE_PASSAGES: usize = 5;
const LIKELY_HITS: usize = 20;
/// No model reads more of a query than this.
const MAX_QUERY_BYTES: usize = 4000;
/// The keyword weight of what an instruction says besides how to answer.
const INSTRUCTION_WEIGHT: f32 = 0.5;

/// `scope` has been narrowed by the options' filter.
pub async fn search(
    question: &str,
    mut scope: Scope,
    asked: &SearchOptions,
    mut models: Models<'_>,
    trace: &mut Trace,
) -> Result<Retrieval> {
    let options = &*listing::for_stages(asked);
    // The first hits would be those of another page.
    models.on_first_hits.take_if(|_| asked.offset > 0 || asked.lists_matches());
    let (clock, stage_start) = (models.clock, models.clock.now());
    let question = question[..question.floor_char_boundary(MAX_QUERY_BYTES)].trim_start();
    let mut syntax = Syntax::read(question);
    conditions::apply(&mut scope, &mut syntax, asked.per_document.is_some(), asked.prefix).await?;
    let question = &syntax.text(false);
    let quoted = Query::parse(question, false).phrases;
    let lacks_phrase =
        options.mode != Some(Mode::Semantic) && !phrases::require(&mut scope, &quoted).await?;
    let notices = Vec::from_iter(lacks_phrase.then(|| Notice::of(QueryError::PhraseNotFound)));
    let (scope, depth) = (&scope, options.trace_depth.max(options.limit));
    let mut log = Recorder { trace, notices, scope, clock, depth, stage_start };

    if syntax.has_conditions() {
        let summary = format!("Its operators leave {} passages.", scope.admitted_chunks());
        log.ran("operators", json!({ "summary": summary, "query": question }), &[]).await?;
    }
    if syntax.only_selects() {
        return selection(scope, asked).await;
    }

    read_ahead::for_query(question, scope, options, &models).await?;
    let subject = follow_up(question, scope, options, &mut log).await?;
    let (wording, hints) = set_instructions_aside(question, &mut log).await?;
    let setting =
        Setting { subject: &subject, scope, options, models, language: Language::guess(question) };
    let first = setting.search(wording, &mut log).await?;
    let corrections = first.request.matches.corrections.clone();
    let with_all_words = match asked.lists_matches() && options.mode != Some(Mode::Semantic) {
        true => listing::with_all_words(scope, &first.request.matches, &syntax),
        false => Vec::new(),
    };
    let route = route::find(&subject.completed(question), scope, &first.request.matches).await?;

    // Later stages read these a few at a time, and each trip to the store costs more than a read.
    let likely = &first.ranking[..first.ranking.len().min(options.limit).min(LIKELY_HITS)];
    let signals = signals_of(&first.ranking, &first.found, &first.request);
    let (_, _, as_asked) =
        futures::try_join!(scope.pages(likely), scope.metadata(likely), signals)?;

    let mut refining = Refining::new(setting, first);
    refining.route(route.as_ref(), &mut log).await?;
    refining.expand_abbreviations(&mut log).await?;
    refining.follow_hints(&hints, &mut log).await?;
    refining.add_variants(&mut log).await?;
    refining.favour_opening(&mut log).await?;
    let places = refining
        .favour_places(options.translation.as_deref().unwrap_or(question), &mut log)
        .await?;
    let Pass { request, ranking, found, .. } = refining.pass;

    let outcome = repeats::fold(&request, &ranking).await?;
    let mut ranking = log.outcome("repeats", outcome).await?.map_or(ranking, |(folded, ())| folded);
    // No model may prefer another page to the one that was asked for.
    let outside =
        places.as_ref().map_or(Vec::new(), |places| places.split_off_others(&mut ranking));
    let mut signal = None;
    for reranker in RERANKERS.iter().filter(|one| one.applies(&request)) {
        let outcome = reranker.rescore(&request, &ranking).await?;
        if let Some((reranked, own)) = log.outcome(reranker.name(), outcome).await? {
            (ranking, signal) = (reranked, own.or(signal));
        }
    }
    let lowest = ranking.last().map_or(0.0, |last| last.score);
    ranking.extend(outside.into_iter().map(|one| Scored { score: one.score.min(lowest), ..one }));
    let mut is_pinned = false;
    for (name, library) in models.libraries.iter().rev() {
        is_pinned |=
            pins::put_first(scope, name, &library.manifest.curation.pins, question, &mut ranking);
    }
    if is_pinned {
        log.ran("pins", json!({ "summary": "A document is pinned to this query." }), &ranking)
            .await?;
    }
    let all = match asked.lists_matches() {
        true => listing::matches(question, &ranking, &with_all_words),
        false => request.kept(&ranking),
    };
    let (page, totals) = listing::page(scope, &all, asked).await?;
    let mut hits = highlighted_hits(request.scope, &page, &request.matches).await?;
    complete(&mut hits, scope, &page).await?;
    let mut signals = signals_of(&ranking, &found, &request).await?.with(as_asked);
    signals.reranked = signal;
    signals.named = route.as_ref().map_or(0.0, |route| route.strength);
    // A passage with one of two alternatives has all that was asked for.
    let is_met = syntax.items.iter().all(|item| item.part != Part::Text);
    signals.is_in_place = places.is_some() || points_at_a_document(question) || is_met;
    signals.is_the_place = places.is_some_and(|places| places.is_certain && !places.has_subject);
    if signals.needs_multilingual_model {
        log.notices.push(Notice::of(QueryError::EnglishOnlyModel));
    }
    let mut evidence = signals.judge();
    if is_pinned {
        evidence.verdict = Verdict::Strong;
    }
    let detail = json!({ "verdict": evidence.verdict, "basis": evidence.basis, "confidence": evidence.confidence, "signals": signals.detail() });
    log.ran("evidence", detail, &request.kept(&ranking)).await?;
    Ok(Retrieval { hits, evidence, corrections, notices: log.notices, totals })
}

#[cfg_attr(site_module, expect(unused_variables))]
pub async fn complete(hits: &mut [Hit], scope: &Scope, page: &[Scored]) -> Result<()> {
    #[cfg(not(site_module))]
    for (hit, metadata) in hits.iter_mut().zip(scope.metadata(page).await?) {
        hit.metadata = metadata;
    }
    evidence::weigh(hits);
    Ok(())
}

/// The result of a query such as `type:pdf`, which names documents and asks nothing of them.
async fn selection(scope: &Scope, options: &SearchOptions) -> Result<Retrieval> {
    let wanted = if options.lists_matches() { usize::MAX } else { options.limit + options.offset };
    let all = conditions::openings(scope, wanted);
    let (page, totals) = listing::page(scope, &all, options).await?;
    let mut hits = scope.hits(&page).await?;
    complete(&mut hits, scope, &page).await?;
    let (verdict, score) =
        if all.is_empty() { (Verdict::None, 0.0) } else { (Verdict::Strong, 1.0) };
    let evidence = Evidence { verdict, basis: "keywords".into(), score, confidence: score };
    Ok(Retrieval { hits, evidence, totals, ..Retrieval::default() })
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

/// The stage `question`. Returns what to search for, and where the instructions say to look.
async fn set_instructions_aside(
    question: &str,
    log: &mut Recorder<'_>,
) -> Result<(Wording, Vec<String>)> {
    let Focus { asked, instructions, lesser, places } = focus(question);
    if instructions.is_empty() {
        log.skipped("question", "It carries no instructions.");
    } else {
        let summary = format!("Searched without its instructions, as: {asked}");
        log.ran(
            "question",
            json!({ "summary": summary, "query": asked, "instructions": instructions }),
            &[],
        )
        .await?;
    }
    Ok((Wording { text: asked, lesser: vec![(lesser, INSTRUCTION_WEIGHT)] }, places))
}

async fn signals_of(ranking: &[Scored], found: &[Found], request: &Request<'_>) -> Result<Signals> {
    let best = &ranking[..ranking.len().min(EVIDENCE_PASSAGES)];
    let mut signals = Signals::read(request.scope, best, &request.matches, request.language);
    for one in found {
        signals.similarity = signals.similarity.or(one.search.signal(request, best).await?);
    }
    Ok(signals)
}
