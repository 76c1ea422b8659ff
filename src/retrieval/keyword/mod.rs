//! Keyword search. This is all that the read-only search module links, so it must stay free of
//! large tables and dependencies.

mod bm25;
pub(super) mod conditions;
mod equals;
mod group;
mod highlight;
mod matching;
pub mod phrases;
mod pruning;
mod query;
mod read_ahead;
mod spelling;
mod stop_words;
pub(super) mod synonyms;
pub(super) mod syntax;
mod titles;
mod whole_words;

pub use matching::Matches;
pub(super) use matching::WordMatch;
pub use query::Query;
pub(super) use titles::in_titles;

use super::{
    Correction, Hit, Scope, Scored,
    by_document::{PASSAGES_A_DOCUMENT, by_document},
    filter, request,
    scope::relative_to_best,
};
use crate::{Result, index::Snapshot, text::Stemmers};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct KeywordResult {
    pub hits: Vec<Hit>,
    pub corrections: Vec<Correction>,
}

/// Those of `SearchOptions` that a site's search has.
pub struct Request<'a> {
    pub query: &'a str,
    pub limit: usize,
    pub per_document: usize,
    pub title_weight: f32,
    pub prefix: bool,
    pub languages: Option<&'a [String]>,
    pub tag_groups: &'a [Vec<String>],
}

/// The query path's keyword mode with its default settings, and no trace.
pub async fn search(snapshot: &Snapshot, request: &Request<'_>) -> Result<KeywordResult> {
    search_with(Stemmers::default(), snapshot, request).await
}

pub async fn search_with(
    stemmers: Stemmers,
    snapshot: &Snapshot,
    request: &Request<'_>,
) -> Result<KeywordResult> {
    let rank =
        async |scope: &Scope, matches: &mut Matches, depth| Ok(ranking(scope, matches, depth));
    search_ranked(stemmers, snapshot, request, |_, _, _| (), rank).await
}

/// By the chunks' words and by their documents'.
pub(super) fn ranking(scope: &Scope, matches: &Matches, depth: usize) -> Vec<Scored> {
    let ranking = relative_to_best(&matches.ranking(scope, depth));
    matches.mix_in_documents(scope, &ranking, request::DOCUMENT_WEIGHT)
}

/// `widen` may add to the query that was read from a text, and `rank` ranks to a depth.
pub(super) async fn search_ranked(
    stemmers: Stemmers,
    snapshot: &Snapshot,
    request: &Request<'_>,
    widen: impl FnOnce(&Scope, &str, &mut Query),
    rank: impl AsyncFnOnce(&Scope, &mut Matches, usize) -> Result<Vec<Scored>>,
) -> Result<KeywordResult> {
    let mut scope = Scope { stemmers, ..Scope::default() };
    scope.add("", snapshot);
    scope.keep_languages(request.languages);
    if !request.tag_groups.is_empty() {
        scope.keep_documents(&|info| filter::meets_groups(info, request.tag_groups)).await?;
    }
    let mut syntax = syntax::Syntax::read(request.query);
    conditions::apply(&mut scope, &mut syntax, true, request.prefix).await?;
    let text = syntax.text(false);
    let mut query = Query::parse(&text, request.prefix);
    widen(&scope, &text, &mut query);
    phrases::require(&mut scope, &query.phrases).await?;
    let mut matches = Matches::find(&scope, &query, true).await?;
    matches.boost_titles(&scope, request.title_weight).await?;
    let depth = request::DEPTH.max(request.limit.saturating_mul(PASSAGES_A_DOCUMENT));
    let ranking = if syntax.only_selects() {
        conditions::openings(&scope, depth)
    } else {
        rank(&scope, &mut matches, depth).await?
    };
    let ranking = by_document(&scope, &ranking, request.limit, request.per_document);
    Ok(KeywordResult {
        hits: highlighted_hits(&scope, &ranking, &matches).await?,
        corrections: matches.corrections,
    })
}

pub async fn highlighted_hits(
    scope: &Scope,
    ranking: &[Scored],
    matches: &Matches,
) -> Result<Vec<Hit>> {
    let mut hits = scope.hits(ranking).await?;
    for (hit, scored) in hits.iter_mut().zip(ranking) {
        hit.highlights = matches.highlights(scope, scored.at, &hit.text);
    }
    Ok(hits)
}
