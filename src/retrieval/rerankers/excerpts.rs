use crate::{
    Result,
    host::Purpose,
    question::expected::{Expected, expected},
    retrieval::{
        Hit, Mode, Scored,
        evidence::Reranked,
        stage::{Outcome, Request, Rescorer},
        vector::cosine,
    },
    text::{fold, links::without_addresses, sentences, skip_utf16, terms},
};
use async_trait::async_trait;
use rustc_hash::FxHashSet;
use serde_json::json;

/// About two sentences, or a third of a chunk.
const EXCERPT_BYTES: usize = 350;
const LONGEST_SENTENCE: usize = 600;
/// In first-stage scores, which run from 0 to 1. docs/retrieval.md says how they were set.
const COSINE: f32 = 0.5;
const HEADING: f32 = 0.3;
/// A document states its main facts early.
const EARLINESS: f32 = 0.15;
const FIGURES: f32 = 0.15;

/// Looks closer at the shortlist. A chunk's vector is of all that it says, so one sentence that
/// answers is easily drowned. Here the sentences that match best get a vector of their own.
pub struct Excerpts;

#[async_trait(?Send)]
impl Rescorer for Excerpts {
    fn name(&self) -> &'static str {
        "excerpts"
    }

    async fn rescore(
        &self,
        request: &Request,
        ranking: &[Scored],
    ) -> Result<Outcome<Option<Reranked>>> {
        let Request { scope, options, .. } = request;
        let (shortlist, rest) = ranking.split_at(ranking.len().min(options.rerank_depth));
        if !options.rerank || options.rerank_weight == 0.0 || shortlist.len() < 2 {
            return Outcome::skipped("Nothing is reranked.");
        }
        let query = request.subject.completed(&request.text);
        let hits = scope.hits(shortlist).await?;
        let cosines = cosines(request, &query, shortlist, &hits).await;
        let wants_figure = expected(&query) == Expected::Figure;
        // Between documents, this would favour the short ones.
        let is_one_document = hits.iter().all(|hit| hit.source == hits[0].source);
        let gain = |(rank, hit): (usize, &Hit)| {
            let asked = terms(&query, scope.language_of(shortlist[rank].at));
            let heading = hit.headings.last().filter(|heading| **heading != hit.title);
            let heading = heading.map_or(Vec::new(), |heading| {
                terms(heading, scope.language_of(shortlist[rank].at))
            });
            let shared = heading.iter().filter(|term| asked.contains(term)).count();
            COSINE * cosines.as_ref().map_or(0.0, |all| all[rank])
                + HEADING * shared as f32 / heading.len().max(2) as f32
                + if wants_figure && has_figures(hit) { FIGURES } else { 0.0 }
                + if is_one_document { EARLINESS / (1.0 + hit.position as f32) } else { 0.0 }
        };
        let gains: Vec<f32> = hits.iter().enumerate().map(gain).collect();
        // Scores stay between 0 and 1, and what was not looked at stays behind.
        let most = gains.iter().copied().fold(f32::MIN, f32::max);
        let least = gains.iter().copied().fold(f32::MAX, f32::min);
        let moved =
            |scored: &Scored, gain: f32| Scored { score: scored.score + gain - most, ..*scored };
        let head = scope.best(
            shortlist.iter().zip(&gains).map(|(scored, &gain)| moved(scored, gain)),
            shortlist.len(),
        );
        let ranking =
            head.into_iter().chain(rest.iter().map(|scored| moved(scored, least))).collect();
        Ok(Outcome::Ran { ranking, detail: json!({ "cosines": cosines }), state: None })
    }
}

/// `None` where the vectors had no say in the search, or the model fails.
async fn cosines(
    request: &Request<'_>,
    query: &str,
    shortlist: &[Scored],
    hits: &[Hit],
) -> Option<Vec<f32>> {
    let Request { scope, options, models, language, .. } = request;
    let model = scope
        .locate(shortlist[0].at)
        .0
        .model
        .as_ref()
        .filter(|_| options.mode != Some(Mode::Keyword))?;
    let first = models.libraries.first().map_or("", |library| library.0);
    if !model.may_read(shortlist.iter().all(|one| scope.locate(one.at).0.library == first)) {
        return None;
    }
    if model.english_only && !crate::retrieval::evidence::is_english(scope, shortlist, *language) {
        return None;
    }
    let excerpts = shortlist
        .iter()
        .zip(hits)
        .map(|(scored, hit)| without_addresses(excerpt(request, scored.at, hit)).into_owned());
    let texts: Vec<String> = [query.to_owned()].into_iter().chain(excerpts).collect();
    // As queries, which neither wait for a download nor queue behind indexing.
    let vectors = models.embedder?.embed(model, Purpose::Query, &texts).await.ok()?;
    let (query, excerpts) = vectors.split_first().filter(|_| vectors.len() == texts.len())?;
    excerpts
        .iter()
        .map(|excerpt| Some(cosine(query, excerpt)).filter(|it| it.is_finite()))
        .collect()
}

/// The run of sentences that has most of the query's words.
fn excerpt<'a>(request: &Request, at: u32, hit: &'a Hit) -> &'a str {
    let body = skip_utf16(&hit.text, hit.lead);
    let spans = sentences(body);
    let words_of = |text: &str| -> Vec<String> {
        let word = |(start, end): (u32, u32)| {
            skip_utf16(text, start).chars().take((end - start).min(5) as usize).collect::<String>()
        };
        request
            .matches
            .highlights(request.scope, at, text)
            .into_iter()
            .map(|range| fold(&word(range)))
            .collect()
    };
    let words: Vec<Vec<String>> = spans.iter().map(|span| words_of(&body[span.clone()])).collect();
    let run_from = |first: usize| {
        let fits = spans[first + 1..]
            .iter()
            .take_while(|next| next.end - spans[first].start <= EXCERPT_BYTES);
        first..first + 1 + fits.count()
    };
    let matched = |run: &std::ops::Range<usize>| {
        let all = words[run.clone()].iter().flatten();
        (all.clone().collect::<FxHashSet<_>>().len(), all.count())
    };
    let best = (0..spans.len()).rev().map(run_from).max_by_key(matched);
    let text = best.map_or(body, |run| &body[spans[run.start].start..spans[run.end - 1].end]);
    &text[..text.floor_char_boundary(LONGEST_SENTENCE)]
}

/// The models read rows of numbers poorly, and rank them too low.
fn has_figures(hit: &Hit) -> bool {
    let has_numbers =
        |row: &&str| row.contains(" | ") && row.contains(|c: char| c.is_ascii_digit());
    hit.text.lines().filter(has_numbers).count() >= 2
}
