//! The stage `word-vectors`: while the model is on its way, a published library's word vectors
//! stand in for it.

use super::{
    Mode, Scored,
    meaning::Meaning,
    scope::relative_to_best,
    stage::{Outcome, Request},
};
use crate::{Result, index::Snapshot};
use serde_json::json;

/// The library whose word vectors are to be used, if no vectors have been searched.
pub fn library<'a>(request: &Request<'a>) -> Option<&'a Snapshot> {
    let Request { options, models, .. } = request;
    let [(_, snapshot)] = *models.libraries else { return None };
    let is_wanted = options.word_vectors.unwrap_or(models.embedder.is_some());
    let may_blend = matches!(options.mode, None | Some(Mode::Hybrid));
    (is_wanted && may_blend && snapshot.manifest.word_vectors.is_some()).then_some(snapshot)
}

pub async fn run(snapshot: &Snapshot, request: &mut Request<'_>) -> Result<Outcome<()>> {
    let Request { scope, matches, options, depth, .. } = request;
    let blended = async {
        let Some(meaning) = Meaning::of(snapshot, scope, matches).await? else {
            return Outcome::skipped("No passage is near the query's words.");
        };
        let by_keyword: Vec<Scored> = relative_to_best(&matches.ranking(scope, *depth));
        let by_keyword = matches.mix_in_documents(scope, &by_keyword, options.document_weight);
        let ranking = meaning.blend(scope, matches, &by_keyword, *depth).await?;
        Ok(Outcome::Ran { ranking, detail: json!({ "words": meaning.words }), state: () })
    };
    // They are not kept for use offline, and keywords have answered already.
    blended.await.or_else(|error| Outcome::skipped(&error.message))
}
