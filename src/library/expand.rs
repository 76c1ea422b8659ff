//! Has the library's sparse model read the chunks that it has not. A document is indexed again with
//! their impacts, as it is with notes.

use super::{Library, sharing::Sharing};
use crate::{
    Result,
    host::{Embedder, Purpose},
    index::{Snapshot, StoredChunk, impacts},
    storage::{QuerySide, SparseModel, encode_deflated},
};
use rustc_hash::FxHashMap;

/// Between two commits. Each rewrites whole documents, so a long one takes a share of its chunks.
const CHUNKS_A_STEP: usize = 64;
const STEPS_A_DOCUMENT: usize = 16;

citelet_document::errors! {
    enum ExpandError {
        Count => "invalid-embedding": "The sparse model did not return one list of terms for each text.",
        Stuck => "invalid-embedding":
            "Some passages cannot be given the sparse model's terms. Add their documents again.",
    }
}

/// How many chunks wait for the sparse model.
pub(super) async fn unexpanded(snapshot: &Snapshot, sharing: &Sharing) -> Result<u32> {
    let Some(model) = &snapshot.manifest.sparse_model else { return Ok(0) };
    let mut count = 0;
    for segment in &snapshot.segments {
        count += sharing.count_in_share(segment, &*segment.unexpanded(&model.id).await?);
    }
    Ok(count)
}

async fn next_chunks(
    snapshot: &Snapshot,
    model: &str,
    sharing: &Sharing,
) -> Result<Vec<StoredChunk>> {
    let mut chunks = Vec::new();
    for segment in &snapshot.segments {
        let waiting = segment.unexpanded(model).await?;
        let in_share = |&number: &u32| sharing.is_in_share(segment.document(number).key);
        for own in segment.live_documents().filter(in_share).map(|number| segment.chunks_of(number))
        {
            let most = CHUNKS_A_STEP.max(own.len() / STEPS_A_DOCUMENT);
            if chunks.len() >= CHUNKS_A_STEP {
                return Ok(chunks);
            } else if waiting.count_in(own.clone()) > 0 {
                for chunk in own.filter(|&chunk| waiting.contains(chunk)).take(most) {
                    chunks.push(segment.chunk(chunk).await?);
                }
            }
        }
    }
    Ok(chunks)
}

impl Library {
    /// Sets the learned sparse model that is searched beside keywords and vectors, by its id.
    /// [`Upkeep`](super::Upkeep) then has it read every chunk, through [`Embedder::expand`].
    pub async fn use_sparse_model(&self, id: Option<&str>) -> Result<()> {
        if self.sparse_model().as_deref() == id {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        let new = |id: &str| SparseModel { id: id.to_owned(), query_side: QuerySide::Unknown };
        transaction.manifest.sparse_model = id.map(new);
        transaction.commit().await
    }

    pub fn sparse_model(&self) -> Option<String> {
        self.snapshot().manifest.sparse_model.as_ref().map(|model| model.id.clone())
    }

    /// Returns when nothing waits, or soon after `should_stop` turns true.
    pub(super) async fn expand_pending(
        &self,
        embedder: &dyn Embedder,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut last_step = None;
        while let Some(model) = self.snapshot().manifest.sparse_model.clone()
            && !should_stop()
            && self.snapshot().chunks() > 0
        {
            if model.query_side == QuerySide::Unknown {
                self.learn_query_side(embedder, &model.id).await?;
                continue;
            }
            let chunks = self
                .read(async |snapshot| next_chunks(snapshot, &model.id, &self.sharing).await)
                .await?;
            if chunks.is_empty() {
                break;
            }
            let texts = Vec::from_iter(chunks.iter().map(StoredChunk::text_to_embed));
            let step = Vec::from_iter(chunks.iter().map(|chunk| (chunk.id, chunk.text_key())));

            // In a library from elsewhere, a chunk may name a document that it is not in.
            if last_step.replace((model.id.clone(), step)) == last_step {
                return Err(ExpandError::Stuck.into());
            }
            let all = embedder.expand(&model.id, Purpose::Passage, &texts).await?;
            if all.len() != chunks.len() {
                return Err(ExpandError::Count.into());
            }
            let stored = all.iter().map(|own| impacts::to_stored(&model.id, own));
            let by_text =
                FxHashMap::from_iter(chunks.iter().map(StoredChunk::text_key).zip(stored));
            let mut sources = Vec::from_iter(chunks.iter().map(|chunk| &*chunk.source));
            sources.dedup();
            // By their text, since the documents may have changed meanwhile.
            let change = |chunk: &mut StoredChunk| {
                by_text.get(&chunk.text_key()).inspect(|own| chunk.impacts.clone_from(own));
            };
            let mut transaction = self.begin().await?;
            transaction.change_chunks(&sources, &change).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    async fn learn_query_side(&self, embedder: &dyn Embedder, id: &str) -> Result<()> {
        let vocabulary = embedder.query_vocabulary(id).await?;
        let mut transaction = self.begin().await?;
        let stored = vocabulary.map(|all| transaction.blobs.add(encode_deflated(&all)));
        if let Some(model) = transaction.manifest.sparse_model.as_mut().filter(|own| own.id == id) {
            model.query_side = stored.map_or(QuerySide::Model, QuerySide::Vocabulary);
            transaction.commit().await?;
        }
        Ok(())
    }
}
