//! Finds the passages that are like one that was found.

use super::{Library, error::DocumentError, likeness::nearest, sample::Member};
use crate::{
    Result,
    index::StoredChunk,
    retrieval::{
        Hit, Scope, SearchOptions,
        by_document::{PASSAGES_A_DOCUMENT, by_document},
        complete,
        keyword::{Matches, Query},
    },
};

impl Library {
    /// The passage of each of up to `options.limit` other documents that is most like the one with
    /// this id: by its vector, or until it has one, by its words. Only the filter counts besides.
    pub async fn similar_passages(
        &self,
        source: &str,
        id: &str,
        options: &SearchOptions,
    ) -> Result<Vec<Hit>> {
        options.validate()?;
        self.read(async |snapshot| {
            let Member { segment, number } = Member::at(snapshot, source)?;
            let (own, mut found) = (segment.chunks_of(number), None);
            for chunk in own.clone() {
                if StoredChunk::id_text(segment.name_of(chunk).await?.0) == id {
                    found = Some(chunk);
                    break;
                }
            }
            let chunk = found.ok_or(DocumentError::PassageGone { source })?;
            let mut scope = Scope::default();
            scope.add(&self.name, snapshot);
            scope.apply(&options.filter).await?;
            Member { segment, number }.leave_out_of(&mut scope);
            let depth = options.limit * PASSAGES_A_DOCUMENT;
            let model = snapshot.manifest.model.as_ref().map_or("", |model| &model.id);
            let ranking = match segment.vectors_of(model, &[chunk]).await?.pop() {
                Some((_, vector)) => nearest(snapshot, &scope, &vector, depth).await?,
                None => {
                    let mut query = Query::default();
                    query.add_context(&segment.chunk(chunk).await?.text, 1.0);
                    Matches::find(&scope, &query, false).await?.ranking(&scope, depth)
                }
            };
            let best = by_document(&scope, &ranking, options.limit, 1);
            let mut hits = scope.hits(&best).await?;
            complete(&mut hits, &scope, &best).await?;
            Ok(hits)
        })
        .await
    }
}
