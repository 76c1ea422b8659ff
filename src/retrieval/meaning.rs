//! Search by meaning with no model. The query's vector is the sum of its words' [stored
//! ones](crate::index::word_vectors). A site's search module links this, so it must stay small.

use super::{
    Fusion, Scope, Scored,
    fusion::{Input, fuse},
    keyword::Matches,
};
use crate::{
    Result,
    index::{
        Snapshot,
        word_vectors::{Codes, DIMENSIONS, Point, WordVectors, add_to, dot, to_unit_length},
    },
};

/// These three were chosen on the data sets in docs/site-search.md.
const KEYWORD_WEIGHT: f32 = 0.5;
const FEEDBACK_PASSAGES: usize = 3;
const RESCORED: usize = 20;
/// Each costs a download.
const MAX_WORDS: usize = 16;
/// Whoever types so few words wants the pages that have them.
const LOOKUP_WORDS: usize = 2;

/// A query that is about something in the library.
pub struct Meaning<'a> {
    vectors: WordVectors<'a>,
    codes: Codes,
    query: Point,
    /// The query's product with each chunk.
    scores: Vec<f32>,
    floor: f32,
    /// Those that have a vector.
    pub words: Vec<String>,
}

impl<'a> Meaning<'a> {
    /// `scope` is of this snapshot alone. `None` if the query comes no nearer to any chunk than
    /// words do by chance. Otherwise, `matches` lose their corrections of words that do exist.
    pub async fn of(
        snapshot: &'a Snapshot,
        scope: &Scope,
        matches: &mut Matches,
    ) -> Result<Option<Self>> {
        let Some(vectors) = WordVectors::of(snapshot).await? else { return Ok(None) };
        let mut asked = matches.whole_words(scope);
        asked.truncate(MAX_WORDS);
        let spellings = asked.iter().flat_map(|word| [word.typed, word.searched]);
        let points = vectors.words(&Vec::from_iter(spellings)).await?;
        let (mut query, mut words, mut real) = ([0.0; DIMENSIONS], Vec::new(), Vec::new());
        let mut squares = 0.0;
        for (word, pair) in asked.iter().zip(points.chunks(2)) {
            let (text, point) = match pair {
                [Some((point, true)), _] => {
                    real.push(word.index);
                    (word.typed, point)
                }
                [_, Some((point, _))] => (word.searched, point),
                _ => continue,
            };
            add_to(&mut query, point, word.weight);
            squares += word.weight * word.weight;
            words.push(text.to_owned());
        }
        if words.is_empty() {
            return Ok(None);
        }
        // Words have unit length, and different ones are nearly at right angles.
        let share = (dot(&query, &query) / squares).sqrt();
        to_unit_length(&mut query);
        let floor = vectors.floor(&query, share);
        let codes = vectors.codes(scope.chunks).await?;
        let meaning = Self { scores: codes.scan(&query), vectors, codes, query, floor, words };
        if !(0..scope.chunks).any(|at| meaning.is_near(at) && scope.admits(at)) {
            return Ok(None);
        }
        real.into_iter().for_each(|index| matches.undo_correction(index));
        Ok(Some(meaning))
    }

    fn is_near(&self, at: u32) -> bool {
        self.scores[at as usize] > self.floor && self.codes.has(at)
    }

    /// Blends with the keywords' ranking, learns from the best, and gives the best their true scores.
    pub async fn blend(
        &self,
        scope: &Scope,
        matches: &Matches,
        by_keyword: &[Scored],
        depth: usize,
    ) -> Result<Vec<Scored>> {
        let shares = |ranking: &[Scored]| Fusion::Blend.shares(ranking, depth, 0.0);
        let fused = |scores: &[f32]| {
            let all = (0..).zip(scores).map(|(at, &score)| Scored { at, score });
            let nearest = scope.best(all.filter(|it| scope.admits(it.at)), depth);
            let lacking = by_keyword.iter().map(|it| it.at).filter(|&at| !self.codes.has(at));
            let inputs = [
                Input {
                    weight: KEYWORD_WEIGHT,
                    shares: shares(by_keyword),
                    unindexed: <_>::default(),
                },
                Input {
                    weight: 1.0 - KEYWORD_WEIGHT,
                    shares: shares(&nearest),
                    unindexed: lacking.collect(),
                },
            ];
            let mut ranking = fuse(scope, &inputs);
            ranking.retain(|one| self.is_near(one.at) || matches.coverage(scope, one.at) > 0.0);
            ranking
        };
        let first = |ranking: Vec<Scored>, count| {
            Vec::from_iter(ranking.iter().take(count).map(|scored| scored.at))
        };
        let pulled = |points: &[Point]| {
            let mut query = self.query;
            points.iter().for_each(|own| add_to(&mut query, own, 1.0 / FEEDBACK_PASSAGES as f32));
            query
        };
        let mut wanted = first(fused(&self.scores), FEEDBACK_PASSAGES);
        let (taught, rough) = (wanted.len(), wanted.iter().map(|&at| self.codes.point(at)));
        wanted.extend(first(fused(&self.codes.scan(&pulled(&Vec::from_iter(rough)))), RESCORED));
        let points = self.vectors.chunks(&wanted).await?;
        let query = pulled(&points[..taught]);
        let mut scores = self.codes.scan(&query);
        wanted.iter().zip(&points).for_each(|(&at, own)| scores[at as usize] = dot(&query, own));
        let mut ranking = fused(&scores);
        if matches.typed_words() <= LOOKUP_WORDS {
            ranking = exact_first(scope, matches, by_keyword, ranking);
        }
        Ok(ranking)
    }
}

/// The chunks that have every word keep the keywords' order, ahead of all others.
fn exact_first(
    scope: &Scope,
    matches: &Matches,
    by_keyword: &[Scored],
    blended: Vec<Scored>,
) -> Vec<Scored> {
    let is_exact = |one: &Scored| matches.coverage(scope, one.at) >= 1.0;
    let mut ranking = Vec::from_iter(by_keyword.iter().copied().filter(is_exact));
    let lowest = ranking.last().map_or(1.0, |last| last.score);
    let others = blended.into_iter().filter(|one| !is_exact(one));
    ranking.extend(others.map(|one| Scored { score: one.score * lowest, ..one }));
    ranking
}
