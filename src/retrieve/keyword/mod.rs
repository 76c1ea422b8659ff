//! Keyword search. This is all that the read-only search module links, so it must stay free of
//! large tables and dependencies.

mod bm25;
mod highlight;
mod matching;
pub mod phrases;
mod query;
mod spelling;

pub use matching::Matches;
pub use query::Query;

use super::{Correction, Hit, Scope, Scored, fusion, request};
use crate::{Result, index::Snapshot};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct KeywordResult {
    pub hits: Vec<Hit>,
    pub corrections: Vec<Correction>,
}

/// The query path's keyword mode with its default settings, and no trace.
pub async fn search(
    snapshot: &Snapshot,
    text: &str,
    limit: usize,
    as_you_type: bool,
) -> Result<KeywordResult> {
    let mut scope = Scope::default();
    scope.add("", snapshot);
    let query = Query::parse(text, as_you_type);
    phrases::require(&mut scope, &query.phrases).await?;
    let matches = Matches::find(&scope, &query, true).await?;
    let ranking = fusion::relative_to_best(&matches.ranking(&scope, limit.max(request::DEPTH)));
    let mut ranking = fusion::with_documents(&scope, &ranking, &matches, request::DOCUMENT_WEIGHT);
    ranking.truncate(limit);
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
        hit.highlights = matches.highlights(&hit.text, scope.language_of(scored.at));
    }
    Ok(hits)
}
