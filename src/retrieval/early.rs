//! While a library is still being embedded, a question has its best keyword hits embedded at once.
//! Most of what vectors gain lies in the order of those.

use super::{Scope, Scored, keyword::Matches};
use crate::{
    Result,
    host::{Clock, Embedder, Model, within},
    index::vectors::quantized,
};
use futures::{StreamExt, stream};
use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    mem,
};

/// docs/retrieval.md has what so many gain.
const HITS: usize = 32;
/// The better hits come first, and those of a batch that ends in time are used.
const BATCH: usize = 8;
const BATCHES_IN_FLIGHT: usize = 2;
/// The vectors of some thirty questions.
const MOST_HELD: usize = 1024;

struct Held {
    model: String,
    text_key: u64,
    vector: Vec<u8>,
    is_taken: bool,
}

/// A library's vectors that questions have made. A question cannot wait for the writer's lock, so
/// the library's own embedding saves them.
#[derive(Default)]
pub struct EarlyVectors(RefCell<VecDeque<Held>>);

impl EarlyVectors {
    fn get(&self, model: &Model, text_key: u64) -> Option<Vec<u8>> {
        let held = self.0.borrow();
        let found = held.iter().find(|one| one.text_key == text_key && one.model == model.id);
        found.map(|one| one.vector.clone())
    }

    fn put(&self, model: &Model, text_key: u64, vector: Vec<u8>) {
        let mut held = self.0.borrow_mut();
        if held.len() == MOST_HELD {
            held.pop_front();
        }
        held.push_back(Held { model: model.id.clone(), text_key, vector, is_taken: false });
    }

    /// Each once, by its text's key. They go on serving questions until they are saved.
    pub fn take(&self, model: &Model) -> Vec<(u64, Vec<u8>)> {
        let mut held = self.0.borrow_mut();
        let own = held.iter_mut().filter(|one| one.model == model.id);
        let take = |one: &mut Held| {
            (!mem::replace(&mut one.is_taken, true)).then(|| (one.text_key, one.vector.clone()))
        };
        own.filter_map(take).collect()
    }
}

/// What all passes of one search share.
pub struct Early<'a> {
    /// By the library's name.
    pub libraries: Vec<(&'a str, &'a EarlyVectors)>,
    pub clock: &'a dyn Clock,
    pub milliseconds_left: Cell<f64>,
}

/// A chunk that has no vector in its library.
struct Wanted<'a> {
    at: u32,
    model: &'a Model,
    held: &'a EarlyVectors,
    text_key: u64,
}

impl Early<'_> {
    /// `None` if the search's time for embedding runs out first.
    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (clock, left) = (self.clock, self.milliseconds_left.get());
        (left > 0.0).then_some(())?;
        let start = clock.now();
        let outcome = within(clock, left, work).await;
        self.milliseconds_left.set(left - (clock.now() - start));
        outcome
    }

    /// The vectors of the best keyword hits that lack one, as far as they can be had in time. If the
    /// model fails, the library's own embedding will say so.
    pub async fn embed_hits(
        &self,
        scope: &Scope,
        matches: &Matches,
        models: &[&Model],
        embedder: &dyn Embedder,
    ) -> Result<Vec<(u32, Vec<u8>)>> {
        if models.is_empty() {
            return Ok(Vec::new());
        }
        let mut wanted = self.wanted(scope, matches).await?;
        wanted.retain(|one| models.contains(&one.model));
        let mut missing = Vec::<&Wanted>::new();
        for one in wanted.iter().filter(|one| one.held.get(one.model, one.text_key).is_none()) {
            let is_same =
                |it: &&Wanted| it.text_key == one.text_key && std::ptr::eq(it.held, one.held);
            if !missing.iter().any(is_same) {
                missing.push(one);
            }
        }
        if self.milliseconds_left.get() <= 0.0 {
            missing.clear();
        }
        let mut texts = Vec::new();
        let chunks = Vec::from_iter(missing.iter().map(|one| Scored { at: one.at, score: 0.0 }));
        for (Scored { at, .. }, (_, page)) in chunks.iter().zip(scope.pages(&chunks).await?) {
            let (part, chunk) = scope.locate(*at);
            texts.push(part.segment.chunk_in(&page, chunk)?.text_to_embed());
        }
        let missing = Vec::from_iter(missing.into_iter().zip(texts));
        let batches = missing.chunks(BATCH).map(|batch| embed(embedder, batch));
        let mut batches = stream::iter(batches).buffered(BATCHES_IN_FLIGHT);
        while let Some(Some(Ok(()))) = self.in_time(batches.next()).await {}
        let vector = |one: &Wanted| Some((one.at, one.held.get(one.model, one.text_key)?));
        Ok(wanted.iter().filter_map(vector).collect())
    }

    async fn wanted<'a>(&'a self, scope: &'a Scope, matches: &Matches) -> Result<Vec<Wanted<'a>>> {
        let mut wanted = Vec::new();
        for Scored { at, .. } in matches.ranking(scope, HITS) {
            let (part, chunk) = scope.locate(at);
            let library = self.libraries.iter().find(|(name, _)| *name == part.library);
            if let (Some(model), Some((_, held))) = (&part.model, library)
                && part.segment.pending(&model.id).await?.contains(chunk)
            {
                let text_key = part.segment.text_keys().await?.keys[chunk as usize];
                wanted.push(Wanted { at, model, held, text_key });
            }
        }
        Ok(wanted)
    }
}

async fn embed(embedder: &dyn Embedder, batch: &[(&Wanted<'_>, String)]) -> Result<()> {
    for run in batch.chunk_by(|a, b| a.0.model == b.0.model) {
        let texts = Vec::from_iter(run.iter().map(|(_, text)| text.clone()));
        let values = embedder.embed_urgently(run[0].0.model, &texts).await?;
        for ((one, _), vector) in run.iter().zip(quantized(&values, texts.len())?) {
            one.held.put(one.model, one.text_key, vector);
        }
    }
    Ok(())
}
