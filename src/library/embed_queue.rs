//! The order in which chunks are embedded: what the user is working with first, and prose before
//! tables of numbers, which are mostly found by their words.

use super::sharing::Sharing;
use crate::{
    Result,
    host::Model,
    index::{Segment, Snapshot},
    sort::Order,
    storage::{BlobId, cached_across},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cell::RefCell, cmp::Reverse, ops::Range};

/// Enough to keep every worker busy, and little to lose when it is cancelled.
const BATCH: usize = 32;
/// A judgement: in a table of figures at least one word in so many is a number.
const WORDS_A_NUMBER: usize = 4;

/// The documents that were lately searched or opened.
#[derive(Default)]
pub struct Favourites {
    /// By the document's key: when it was last wanted.
    turns: FxHashMap<u64, u64>,
    turn: u64,
}

impl Favourites {
    /// Puts them before all that were wanted earlier.
    pub fn prefer(&mut self, documents: impl IntoIterator<Item = u64>) {
        for (count, key) in documents.into_iter().enumerate() {
            self.turn += u64::from(count == 0);
            self.turns.insert(key, self.turn);
        }
    }

    pub fn clear(&mut self) {
        self.turns = FxHashMap::default();
    }
}

/// One pass over a document.
struct Task {
    segment: usize,
    chunks: Range<u32>,
    takes_numbers: bool,
}

#[derive(Default)]
pub struct Queue {
    /// The segments, with their counts of deletions, the favourites' turn, and the share's size.
    made_for: (Vec<(BlobId, usize)>, u64, Option<usize>),
    /// Next at the end.
    waiting: Vec<Task>,
    /// The keys of texts that have been sent off but not saved.
    pub claimed: FxHashSet<u64>,
    /// The keys of those that were read, and put off for being mostly numbers.
    numbers: FxHashSet<u64>,
}

impl Queue {
    pub async fn update(
        &mut self,
        snapshot: &Snapshot,
        model: &Model,
        favourites: &RefCell<Favourites>,
        sharing: &Sharing,
    ) -> Result<()> {
        let layout = snapshot.segments.iter().map(|it| (it.entry.header, it.entry.deleted.len()));
        let state = (Vec::from_iter(layout), favourites.borrow().turn, sharing.share_size());
        if state == self.made_for {
            return Ok(());
        }
        let mut waiting = Vec::new();
        for (number, segment) in snapshot.segments.iter().enumerate() {
            let pending = segment.pending(&model.id).await?;
            for document in 0..if pending.count() > 0 { segment.documents() } else { 0 } {
                let chunks = segment.chunks_of(document);
                let key = segment.document(document).key;
                let turn = favourites.borrow().turns.get(&key).copied();
                if pending.count_in(chunks.clone()) > 0 && sharing.is_in_share(key) {
                    waiting.extend([false, true].map(|takes_numbers| {
                        (turn, Task { segment: number, chunks: chunks.clone(), takes_numbers })
                    }));
                }
            }
        }
        // Small documents first: most of a library is then searchable soonest. Those of like size
        // stay in order, since they share pages.
        waiting
            .order_by_key(|(turn, it)| (Reverse(*turn), it.takes_numbers, it.chunks.len().ilog2()));
        self.waiting = waiting.into_iter().rev().map(|(_, task)| task).collect();
        self.made_for = state;
        Ok(())
    }

    /// After a failure it has lost entries, and must be made again.
    pub fn reset(&mut self) {
        self.made_for = Default::default();
    }

    /// The keys and texts to embed next.
    pub async fn take(
        &mut self,
        snapshot: &Snapshot,
        model: &Model,
    ) -> Result<(Vec<u64>, Vec<String>)> {
        let (mut keys, mut texts) = (Vec::new(), Vec::new());
        while keys.len() < BATCH
            && let Some(&Task { takes_numbers, .. }) = self.waiting.last()
        {
            let chunks = self.next_chunks(snapshot, model, takes_numbers, &keys).await?;
            let mut pieces = Vec::new();
            for (segment, chunk, _) in &chunks {
                pieces.push((&*snapshot.blobs, segment.page_of(*chunk)?.1));
            }
            for ((segment, chunk, key), page) in chunks.iter().zip(cached_across(&pieces).await?) {
                let chunk = segment.chunk_in(&page, *chunk)?;
                if !takes_numbers && is_mostly_numbers(&chunk.text) {
                    self.numbers.insert(*key);
                } else {
                    keys.push(*key);
                    texts.push(chunk.text_to_embed());
                }
            }
        }
        self.claimed.extend(&keys);
        Ok((keys, texts))
    }

    /// With their keys: those that would fill the batch, from the next tasks of one kind.
    async fn next_chunks<'a>(
        &mut self,
        snapshot: &'a Snapshot,
        model: &Model,
        takes_numbers: bool,
        batch: &[u64],
    ) -> Result<Vec<(&'a Segment, u32, u64)>> {
        let mut found = Vec::<(&Segment, u32, u64)>::new();
        while batch.len() + found.len() < BATCH
            && let Some(task) =
                self.waiting.last_mut().filter(|it| it.takes_numbers == takes_numbers)
        {
            let segment = &*snapshot.segments[task.segment];
            let (pending, own) = (segment.pending(&model.id).await?, segment.text_keys().await?);
            while batch.len() + found.len() < BATCH
                && let Some(chunk) = task.chunks.next()
            {
                let key = own.keys[chunk as usize];
                let is_free = pending.contains(chunk)
                    && !self.claimed.contains(&key)
                    && (takes_numbers || !self.numbers.contains(&key));
                if is_free && !batch.contains(&key) && found.iter().all(|other| other.2 != key) {
                    found.push((segment, chunk, key));
                }
            }
            self.waiting.pop_if(|task| task.chunks.is_empty());
        }
        Ok(found)
    }
}

fn is_mostly_numbers(text: &str) -> bool {
    let words = || text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    let numbers = words().filter(|word| !word.contains(char::is_alphabetic)).count();
    numbers * WORDS_A_NUMBER >= words().count()
}
