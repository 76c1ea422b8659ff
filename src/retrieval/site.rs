//! A site's search with all that only some sites have: word vectors, synonyms, pinned results and
//! sorting. The larger build of the search module links this, so it must stay small.

use super::{
    Scope, Scored,
    keyword::{self, KeywordResult, Matches, Query, Request},
    meaning::Meaning,
    pins,
};
use crate::{Result, index::Snapshot, storage::Manifest, text::Stemmers};

#[derive(Default)]
pub struct Extras<'a> {
    /// Lets the library's word vectors have a say, if it has any.
    pub by_meaning: bool,
    /// If given, each document's place from 1, or 0 to leave it out. Results then follow that.
    pub places: &'a [u32],
}

/// Sorting has no head and tail, so only passages with nearly all of the query count as matches.
const LEAST_COVERAGE: f32 = 0.8;

fn in_order(scope: &Scope, matches: &Matches, places: &[u32], limit: usize) -> Vec<Scored> {
    // Each document's best passage, with a score that falls with its place.
    let (mut is_seen, mut firsts) = (vec![false; places.len()], Vec::new());
    for Scored { at, .. } in matches.ranking(scope, scope.chunks as usize) {
        let document = scope.document_of(at) as usize;
        if places.get(document).is_some_and(|&place| place > 0)
            && !is_seen[document]
            && matches.coverage(scope, at) >= LEAST_COVERAGE
        {
            is_seen[document] = true;
            firsts.push(Scored { at, score: 1.0 / places[document] as f32 });
        }
    }
    scope.best(firsts, limit)
}

/// As [`keyword::search_with`].
pub async fn search(
    stemmers: Stemmers,
    snapshot: &Snapshot,
    request: &Request<'_>,
    extras: &Extras<'_>,
) -> Result<KeywordResult> {
    let curation = snapshot.stored.as_deref().and_then(Manifest::curation_in).unwrap_or_default();
    let widen = |scope: &Scope, text: &str, query: &mut Query| {
        query.add_synonyms(scope, text, &curation.synonyms);
    };
    let rank = async |scope: &Scope, matches: &mut Matches, depth| {
        if !extras.places.is_empty() {
            return Ok(in_order(scope, matches, extras.places, request.limit));
        }
        let meaning = match extras.by_meaning {
            true => Meaning::of(snapshot, scope, matches).await?,
            false => None,
        };
        let mut ranking = keyword::ranking(scope, matches, depth);
        if let Some(meaning) = meaning {
            ranking = meaning.blend(scope, matches, &ranking, depth).await?;
        }
        pins::put_first(scope, "", &curation.pins, request.query, &mut ranking);
        Ok(ranking)
    };
    keyword::search_ranked(stemmers, snapshot, request, widen, rank).await
}
