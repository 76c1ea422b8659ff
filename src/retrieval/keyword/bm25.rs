//! BM25, with statistics over the live chunks of all segments.

use super::{group::Group, matching::Matches};
use crate::{
    index::{PostingList, postings::Block},
    retrieval::{
        Scope, Scored,
        scope::{Best, Part},
    },
};

/// Robertson's usual k1 and b, as in Lucene.
const K1: f32 = 1.2;
const B: f32 = 0.75;

pub(super) struct Statistics {
    count: f32,
    mean_length: f32,
}

impl Statistics {
    fn of(scope: &Scope, count: impl Fn(&Part) -> u32) -> Self {
        let count = scope.parts.iter().map(count).sum::<u32>() as f32;
        let tokens = scope.parts.iter().map(|part| part.segment.live.tokens).sum::<u64>() as f32;
        Self { count, mean_length: (tokens / count.max(1.0)).max(1.0) }
    }

    pub fn of_chunks(scope: &Scope) -> Self {
        Self::of(scope, |part| part.segment.live.chunks)
    }

    pub fn idf(&self, frequency: usize) -> f32 {
        let frequency = (frequency as f32).min(self.count);
        (1.0 + (self.count - frequency + 0.5) / (frequency + 0.5)).ln()
    }

    #[inline]
    pub fn saturated_tf(&self, count: u32, length: u32) -> f32 {
        let count = count as f32;
        count * (K1 + 1.0) / (count + K1 * (1.0 - B) + length as f32 * (K1 * B / self.mean_length))
    }

    /// But for rounding, no posting of the block has a higher `saturated_tf`.
    pub fn most_tf(&self, block: &Block) -> f32 {
        let per_count = block.least_length_per_count as f32 * (K1 * B / self.mean_length);
        (K1 + 1.0) / (1.0 + K1 * (1.0 - B) / block.most_count as f32 + per_count)
    }
}

/// In how many documents the postings lie.
fn documents_in(scope: &Scope, postings: &PostingList) -> usize {
    let mut count = 0;
    for part in &scope.parts {
        let (blocks, loose) = postings.touching(&part.chunks());
        let (mut loose, mut previous) = (loose.iter().peekable(), None);
        let mut add = |first: u32, last: u32, documents: u32| {
            let [first, last] =
                [first, last].map(|at| part.segment.document_of(at - part.first_chunk));
            count += documents as usize - usize::from(previous.replace(last) == Some(first));
        };
        for block in blocks.iter().map(Some).chain([None]) {
            while let Some(one) = loose.next_if(|one| block.is_none_or(|it| one.chunk < it.first)) {
                add(one.chunk, one.chunk, 1);
            }
            block.inspect(|block| add(block.first, block.last, block.documents));
        }
    }
    count
}

impl Group {
    pub fn weighted_idf(&self, scope: &Scope) -> f32 {
        self.weight * Statistics::of_chunks(scope).idf(self.document_frequency)
    }
}

impl Matches {
    /// What [`Self::ranking`] gives, by scoring every posting.
    pub fn exhaustive_ranking(&self, scope: &Scope, depth: usize) -> Vec<Scored> {
        let statistics = Statistics::of_chunks(scope);
        let mut scores = vec![0.0; scope.chunks as usize];
        for group in self.groups() {
            let weight = group.weighted_idf(scope);
            for posting in group.postings.to_vec() {
                let (part, chunk) = scope.locate(posting.chunk);
                let length = part.segment.lengths()[chunk as usize].into();
                scores[posting.chunk as usize] +=
                    f64::from(weight * statistics.saturated_tf(posting.count, length));
            }
        }
        for (ranges, boost) in &self.boosts {
            for range in ranges {
                range.clone().for_each(|at| scores[at as usize] += f64::from(*boost));
            }
        }
        let mut best = Best::new(scope, depth);
        for (at, score) in (0..).zip(scores) {
            if score as f32 > 0.0 && scope.admits(at) {
                best.offer(Scored { at, score: score as f32 });
            }
        }
        best.into_ranking()
    }

    /// Weighs each word by its IDF among the chunks that may be results. A company's name is rare
    /// in a library, but within the company's own report it tells no passage from another.
    pub fn weigh_within(&mut self, scope: &Scope) {
        let whole = Statistics::of_chunks(scope);
        let within = Statistics { count: scope.admitted_chunks() as f32, ..whole };
        if within.count == whole.count {
            return;
        }
        for word in &mut self.words {
            let mut frequency = 0;
            for group in [&mut word.exact, &mut word.equal, &mut word.expansions, &mut word.linked]
            {
                frequency += scope.admitted_among(&group.postings, usize::MAX);
                group.weight *= within.idf(frequency) / whole.idf(group.document_frequency);
            }
        }
    }

    /// For the documents of the ranking, their scores as if they had not been cut into chunks.
    fn document_scores(&self, scope: &Scope, ranking: &[Scored]) -> Vec<f32> {
        let statistics = Statistics::of(scope, |part| part.segment.live.documents);
        let mut weighted = Vec::new();
        for word in &self.words {
            // Summed over the groups, so that the later ones are never rarer than the word.
            let mut frequency = 0;
            for group in word.groups().into_iter().filter(|group| !group.postings.is_empty()) {
                frequency += documents_in(scope, &group.postings);
                weighted.push((&group.postings, group.weight * statistics.idf(frequency)));
            }
        }
        let mut scores = vec![0.0; scope.documents as usize];
        for &Scored { at, .. } in ranking {
            let (Part { segment, .. }, chunk) = scope.locate(at);
            let length = segment.document_length(segment.document_of(chunk));
            let score = &mut scores[scope.document_of(at) as usize];
            if *score == 0.0 {
                for (postings, weight) in &weighted {
                    let count = postings.count_within(scope.chunks_of_document(at));
                    *score += weight * statistics.saturated_tf(count, length);
                }
            }
        }
        scores
    }

    /// Mixes in the BM25 score of each chunk's whole document, which sees words that chunking parted.
    pub fn mix_in_documents(&self, scope: &Scope, ranking: &[Scored], weight: f32) -> Vec<Scored> {
        let scores = self.document_scores(scope, ranking);
        let of = |scored: &Scored| scores[scope.document_of(scored.at) as usize];
        let best = ranking.iter().map(of).fold(f32::MIN_POSITIVE, f32::max);
        let mixed = |scored: &Scored| Scored {
            score: (1.0 - weight) * scored.score + weight * of(scored) / best,
            ..*scored
        };
        scope.best(ranking.iter().map(mixed), ranking.len())
    }

    /// The share of the query that a chunk has, by the words' IDF. Words that came from the
    /// conversation and not from the query are left out.
    pub fn coverage(&self, scope: &Scope, at: u32) -> f32 {
        let statistics = Statistics::of_chunks(scope);
        let (mut found, mut all) = (0.0, 0.0);
        for word in self.words.iter().filter(|word| word.word.weight >= 1.0) {
            let idf = statistics.idf(word.expansions.document_frequency.max(1));
            all += idf;
            found += if word.groups().iter().any(|group| group.contains(at)) { idf } else { 0.0 };
        }
        if all > 0.0 { found / all } else { 0.0 }
    }
}
