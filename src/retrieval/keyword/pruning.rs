//! Finds the best chunks by BM25 without scoring every posting: block-max MaxScore, in windows.
//!
//! In each window, the words whose best scores there cannot together reach the top are optional.
//! Only the chunks that have another word are candidates, and an optional word's block is decoded
//! only for a candidate that it could still lift to the top.

use super::{bm25::Statistics, matching::Matches};
use crate::{
    index::{Cursor, postings::Posting},
    retrieval::{
        Scope, Scored,
        scope::{Best, Part},
    },
    site_module::IS_SITE_MODULE,
};
use std::{mem, ops::Range};

const WINDOW: usize = 2048;
/// Covers the rounding in a bound, and lets a chunk that ties with the last of the best compete.
const SLACK: f64 = 1.0001;

struct Clause<'a> {
    weight: f32,
    cursor: Cursor<'a>,
    /// If its blocks are optional in this window, the most that they can add.
    optional: Option<f64>,
}

/// Sums are in double precision, so that the order of the words does not show in a score.
struct Window {
    chunks: Range<u32>,
    scores: Vec<f64>,
    candidates: [u64; WINDOW / 64],
}

impl Window {
    #[inline]
    fn add(&mut self, at: u32, score: f32) {
        let index = (at - self.chunks.start) as usize;
        self.scores[index] += f64::from(score);
        self.candidates[index / 64] |= 1 << (index % 64);
    }
}

struct Ranker<'a> {
    statistics: Statistics,
    /// Commonest first.
    clauses: Vec<Clause<'a>>,
    best: Best<'a>,
}

impl Matches {
    pub fn ranking(&self, scope: &Scope, depth: usize) -> Vec<Scored> {
        if IS_SITE_MODULE {
            return self.exhaustive_ranking(scope, depth);
        }
        let mut clauses: Vec<Clause> = Vec::new();
        for group in self.groups() {
            let (weight, postings) = (group.weighted_idf(scope), &group.postings);
            let clause = Clause { weight, cursor: Cursor::new(postings), optional: None };
            clauses.insert(clauses.partition_point(|other| other.weight < weight), clause);
        }
        let statistics = Statistics::of_chunks(scope);
        let mut ranker = Ranker { statistics, clauses, best: Best::new(scope, depth) };
        let mut window = Window { chunks: 0..0, scores: vec![0.0; WINDOW], candidates: [0; _] };
        for part in &scope.parts {
            for start in part.chunks().step_by(WINDOW) {
                window.chunks = start..part.chunks().end.min(start + WINDOW as u32);
                if part.admits_any(window.chunks.clone()) {
                    self.add_boosts(&mut window);
                    let optional = ranker.add_essential(part, &mut window);
                    ranker.finish_candidates(part, &mut window, optional);
                }
            }
        }
        ranker.best.into_ranking()
    }

    fn add_boosts(&self, window: &mut Window) {
        let Range { start, end } = window.chunks;
        for (ranges, boost) in &self.boosts {
            let later = &ranges[ranges.partition_point(|range| range.end <= start)..];
            for range in later.iter().take_while(|range| range.start < end) {
                (range.start.max(start)..range.end.min(end)).for_each(|at| window.add(at, *boost));
            }
        }
    }
}

#[inline]
fn score(statistics: &Statistics, part: &Part, weight: f32, posting: Posting) -> f32 {
    let length = part.segment.lengths()[(posting.chunk - part.first_chunk) as usize];
    weight * statistics.saturated_tf(posting.count, length.into())
}

impl Ranker<'_> {
    /// Adds all postings but those of optional blocks, and returns the most that those can add.
    fn add_essential(&mut self, part: &Part, window: &mut Window) -> f64 {
        let (chunks, mut all_optional) = (window.chunks.clone(), 0.0);
        for Clause { weight, cursor, optional } in &mut self.clauses {
            let (blocks, loose) = cursor.enter(&chunks);
            let most =
                blocks.iter().map(|block| self.statistics.most_tf(block)).fold(0.0, f32::max);
            let bound = f64::from(*weight * most);
            let is_optional = (all_optional + bound) * SLACK < self.best.threshold().into();
            *optional = (is_optional && !blocks.is_empty()).then_some(bound);
            all_optional += optional.unwrap_or(0.0);
            let mut add =
                |one: Posting| window.add(one.chunk, score(&self.statistics, part, *weight, one));
            loose.iter().copied().for_each(&mut add);
            while !is_optional && let Some(posting) = cursor.next_in_blocks(&chunks) {
                add(posting);
            }
        }
        all_optional
    }

    /// Leaves the window empty.
    fn finish_candidates(&mut self, part: &Part, window: &mut Window, optional: f64) {
        for (first, word) in (0..).step_by(64).zip(&mut window.candidates) {
            while *word != 0 {
                let index = first + word.trailing_zeros();
                *word &= *word - 1;
                let (at, sum) =
                    (window.chunks.start + index, mem::take(&mut window.scores[index as usize]));
                if self.may_be_best(sum + optional) && part.admits(at - part.first_chunk) {
                    self.finish(part, at, sum, optional);
                }
            }
        }
    }

    #[inline]
    fn may_be_best(&self, bound: f64) -> bool {
        bound * SLACK >= self.best.threshold().into()
    }

    fn finish(&mut self, part: &Part, at: u32, mut sum: f64, mut optional: f64) {
        for index in (0..self.clauses.len()).rev() {
            let Some(bound) = self.clauses[index].optional else { continue };
            if !self.may_be_best(sum + optional) {
                return;
            }
            let Clause { weight, cursor, .. } = &mut self.clauses[index];
            if let Some(posting) = cursor.next_in_blocks(&(at..at + 1)) {
                sum += f64::from(score(&self.statistics, part, *weight, posting));
            }
            optional -= bound;
        }
        if sum as f32 > 0.0 {
            self.best.offer(Scored { at, score: sum as f32 });
        }
    }
}
