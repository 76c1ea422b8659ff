//! BM25, with statistics over the live chunks of all segments.

use super::{group::Group, matching::Matches};
use crate::{
    index::postings::Posting,
    retrieval::{
        Scope, Scored,
        scope::{Best, Part},
    },
};

/// Robertson's usual k1 and b, as in Lucene.
const K1: f32 = 1.2;
const B: f32 = 0.75;

struct Statistics {
    count: f32,
    mean_length: f32,
}

impl Statistics {
    fn of(scope: &Scope, count: impl Fn(&Part) -> u32) -> Self {
        let count = scope.parts.iter().map(count).sum::<u32>() as f32;
        let tokens = scope.parts.iter().map(|part| part.segment.live.tokens).sum::<u64>() as f32;
        Self { count, mean_length: (tokens / count.max(1.0)).max(1.0) }
    }

    fn of_chunks(scope: &Scope) -> Self {
        Self::of(scope, |part| part.segment.live.chunks)
    }

    fn idf(&self, frequency: usize) -> f32 {
        let frequency = (frequency as f32).min(self.count);
        (1.0 + (self.count - frequency + 0.5) / (frequency + 0.5)).ln()
    }

    #[inline]
    fn saturated_tf(&self, count: u32, length: u32) -> f32 {
        let count = count as f32;
        count * (K1 + 1.0) / (count + K1 * (1.0 - B) + length as f32 * (K1 * B / self.mean_length))
    }
}

/// The group's postings, cut into those of each part.
fn by_part<'a>(
    scope: &'a Scope,
    group: &'a Group,
) -> impl Iterator<Item = (&'a Part, &'a [Posting])> {
    let mut rest = &group.postings[..];
    scope.parts.iter().map(move |part| {
        let end = part.first_chunk + part.segment.chunks();
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|posting| posting.chunk < end));
        (part, own)
    })
}

impl Group {
    pub fn weighted_idf(&self, scope: &Scope) -> f32 {
        self.weight * Statistics::of_chunks(scope).idf(self.document_frequency)
    }
}

impl Matches {
    /// A score for every chunk of the scope.
    pub fn chunk_scores(&self, scope: &Scope) -> Vec<f32> {
        let statistics = Statistics::of_chunks(scope);
        let mut scores = vec![0.0; scope.chunks as usize];
        for group in self.groups() {
            let weight = group.weighted_idf(scope);
            for (part, postings) in by_part(scope, group) {
                for posting in postings {
                    let length = part.segment.length(posting.chunk - part.first_chunk);
                    scores[posting.chunk as usize] +=
                        weight * statistics.saturated_tf(posting.count, length);
                }
            }
        }
        for (chunks, boost) in &self.boosts {
            chunks.clone().for_each(|chunk| scores[chunk as usize] += boost);
        }
        scores
    }

    pub fn ranking(&self, scope: &Scope, depth: usize) -> Vec<Scored> {
        let scores = self.chunk_scores(scope);
        let mut best = Best::new(scope, depth);
        for part in &scope.parts {
            let own = &scores[part.first_chunk as usize..][..part.segment.chunks() as usize];
            for (chunk, &score) in (0..).zip(own) {
                if best.wants(score) && score > 0.0 && part.admits(chunk) {
                    best.offer(Scored { at: part.first_chunk + chunk, score });
                }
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
                frequency +=
                    group.postings.iter().filter(|posting| scope.admits(posting.chunk)).count();
                group.weight *= within.idf(frequency) / whole.idf(group.document_frequency);
            }
        }
    }

    /// A score for every document, as if it had not been cut into chunks.
    fn document_scores(&self, scope: &Scope) -> Vec<f32> {
        let statistics = Statistics::of(scope, |part| part.segment.live.documents);
        let mut scores = vec![0.0; scope.documents as usize];
        let mut found = Vec::new();
        for word in &self.words {
            // Not cleared between the groups, so that the later ones are never rarer than the word.
            found.clear();
            for group in word.groups() {
                let start = found.len();
                for (part, postings) in by_part(scope, group) {
                    let document_of = |posting: &Posting| {
                        part.segment.document_of(posting.chunk - part.first_chunk)
                    };
                    for run in postings.chunk_by(|a, b| document_of(a) == document_of(b)) {
                        let document = document_of(&run[0]);
                        let count = run
                            .iter()
                            .fold(0_u32, |sum, posting| sum.saturating_add(posting.count));
                        let score =
                            statistics.saturated_tf(count, part.segment.document_length(document));
                        found.push((part.first_document + document, score));
                    }
                }
                let weight = group.weight * statistics.idf(found.len());
                found[start..]
                    .iter()
                    .for_each(|&(document, score)| scores[document as usize] += weight * score);
            }
        }
        scores
    }

    /// Mixes in the BM25 score of each chunk's whole document, which sees words that chunking parted.
    pub fn mix_in_documents(&self, scope: &Scope, ranking: &[Scored], weight: f32) -> Vec<Scored> {
        let scores = self.document_scores(scope);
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
