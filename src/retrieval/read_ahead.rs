//! Over a network, a query's time is its number of round trips. This reads side by side what its
//! stages would ask for one after the other.

use super::{Mode, Part, Scope, SearchOptions, keyword::Query, stage::Models};
use crate::{Result, index::name_term, join, storage::Piece, text::name_keys};

/// The trace names a hundred chunks or so, which lie on most pages of names unless there are more
/// chunks than this.
const MOST_CHUNKS_NAMED: u32 = 200_000;

pub async fn for_query(
    question: &str,
    scope: &Scope,
    options: &SearchOptions,
    models: &Models<'_>,
) -> Result<()> {
    if !scope.parts.iter().any(Part::is_remote) {
        return Ok(());
    }
    let query = Query::parse(question, options.prefix);
    let names = Vec::from_iter(name_keys(question).iter().map(|key| name_term(&key.text)));
    let pieces = |part: &Part| -> Vec<Piece> {
        if !part.is_remote() {
            return Vec::new();
        }
        let mut pieces = query.likely_shards(scope, &part.segment);
        pieces.extend(names.iter().flat_map(|term| part.segment.shards_of(term)));
        pieces.extend(
            part.segment.pages_of_names().iter().filter(|_| scope.chunks <= MOST_CHUNKS_NAMED),
        );
        pieces
    };
    let uses_vectors = models.embedder.is_some() && options.mode != Some(Mode::Keyword);
    let searched = scope
        .parts
        .iter()
        .filter(|part| uses_vectors && part.is_remote() && part.admitted_chunks() > 0);
    let batches = searched
        .flat_map(|part| part.model.iter().flat_map(|model| part.segment.batches(&model.id)));
    let load = batches.map(async |batch| futures::try_join!(batch.chunks(), batch.dimensions()));
    let words = async {
        scope.prefetch(&pieces).await?;
        query.look_up_words(scope, options.typos).await
    };
    futures::try_join!(words, join::all(load)).map(drop)
}
