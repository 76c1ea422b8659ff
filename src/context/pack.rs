use super::Source;
use crate::{
    retrieval::{
        Hit,
        repeats::{NEAR_REPEAT, Wording},
    },
    sort::Order,
    text::sentences,
    trace::{Dropped, Ranked, Stage},
};

/// Short of a near repeat, full repetition would cost a passage this many places in the ranking.
const PLACES_LOST_BY_REPETITION: f32 = 6.0;

/// What reaches the prompt.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    /// Best first, numbered in that order.
    pub sources: Vec<Source>,
    /// What the sources cost, tags included.
    pub tokens: usize,
    /// The `context` stage: the hits kept, and why each other one was dropped.
    pub stage: Stage,
}

/// How many hits to ask a search for, so that short ones and repeats still leave the budget full.
pub fn hits_wanted(budget: usize) -> usize {
    (budget / 100).clamp(10, 100)
}

/// Takes `hits`, best first, by maximal marginal relevance until `budget` tokens are spent.
pub fn pack(hits: &[Hit], budget: usize) -> Packed {
    let mut packed = Packed { stage: Stage::named("context"), ..Packed::default() };
    let mut waiting: Vec<Candidate> = hits.iter().enumerate().map(Candidate::new).collect();
    while let Some(next) = take_best(&mut waiting) {
        let Hit { id, source, score, .. } = next.hit.clone();
        let outcome = match next.repeats {
            Some((share, kept)) if share >= NEAR_REPEAT => {
                Err(format!("It repeats a better passage in {}.", kept.source))
            }
            _ => packed.admit(next.hit, budget),
        };
        match outcome {
            Ok(()) => {
                packed.stage.ranking.push(Ranked { id, source, score });
                waiting.iter_mut().for_each(|other| other.compare_with(&next));
            }
            Err(reason) => packed.stage.dropped.push(Dropped { id, source, reason }),
        }
    }
    for (source, id) in packed.sources.iter_mut().zip(1..) {
        source.id = id;
    }
    packed
}

/// Models attend least to the middle of a prompt, so the weakest go there: 1, 3, 5, 4, 2.
pub fn strongest_at_both_ends<T>(best_first: &[T]) -> impl Iterator<Item = &T> {
    best_first.iter().step_by(2).chain(best_first.iter().skip(1).step_by(2).rev())
}

struct Candidate<'a> {
    hit: &'a Hit,
    rank: usize,
    wording: Wording,
    /// The kept hit that this repeats most, and how far.
    repeats: Option<(f32, &'a Hit)>,
}

impl<'a> Candidate<'a> {
    fn new((rank, hit): (usize, &'a Hit)) -> Self {
        Self { hit, rank, wording: Wording::of(hit), repeats: None }
    }

    fn repetition(&self) -> f32 {
        self.repeats.map_or(0.0, |(share, _)| share)
    }

    /// Relevance goes by rank, since scores have no common scale across modes.
    fn marginal_rank(&self) -> f32 {
        self.rank as f32 + PLACES_LOST_BY_REPETITION * self.repetition()
    }

    fn compare_with(&mut self, kept: &Self) {
        let share = self.wording.repetition(&kept.wording);
        if share > self.repetition() {
            self.repeats = Some((share, kept.hit));
        }
    }
}

fn take_best<'a>(waiting: &mut Vec<Candidate<'a>>) -> Option<Candidate<'a>> {
    let by_rank =
        |&a: &usize, &b: &usize| waiting[a].marginal_rank().total_cmp(&waiting[b].marginal_rank());
    let best = (0..waiting.len()).min_by(by_rank)?;
    Some(waiting.remove(best))
}

impl Packed {
    /// Adds the hit, joined to the neighbours that are there already, or says why not.
    fn admit(&mut self, hit: &Hit, budget: usize) -> Result<(), String> {
        // Until the end, every source is costed with the longest id that it could get.
        let mut source = Source::new(hits_wanted(budget) as u32, hit);
        let before = self.sources.iter().position(|kept| kept.runs_into(&source));
        let after = self.sources.iter().position(|kept| source.runs_into(kept));
        if let Some(before) = before {
            source = self.sources[before].clone().join(&source);
        }
        if let Some(after) = after {
            source = source.join(&self.sources[after]);
        }
        let mut joined: Vec<usize> = before.into_iter().chain(after).collect();
        joined.order();
        let others =
            self.tokens - joined.iter().map(|&at| self.sources[at].tokens()).sum::<usize>();

        if others + source.tokens() > budget {
            let (needed, left) = (others + source.tokens() - self.tokens, budget - self.tokens);
            let excerpt = self.sources.is_empty().then(|| best_excerpt(&source, hit, budget));
            source = excerpt.flatten().ok_or_else(|| {
                format!("It is over the budget: it needs {needed} tokens, and {left} were left.")
            })?;
            let reason = format!("Only some of its sentences fit: it needs {needed} tokens.");
            self.stage.dropped.push(Dropped {
                id: hit.id.clone(),
                source: hit.source.clone(),
                reason,
            });
        }
        self.tokens = others + source.tokens();
        let rank = joined.first().copied().unwrap_or(self.sources.len());
        for &at in joined.iter().rev() {
            self.sources.remove(at);
        }
        self.sources.insert(rank, source);
        Ok(())
    }
}

/// For a window too small for even the best hit: its run of sentences with the most matches.
fn best_excerpt(source: &Source, hit: &Hit, budget: usize) -> Option<Source> {
    let spans = sentences(source.body());
    let longest_from = |first: usize| {
        let runs = spans[first..].iter().map(|last| source.excerpt(spans[first].start..last.end));
        runs.take_while(|run| run.tokens() <= budget).last()
    };
    let matches = |run: &Source| {
        let within = run.start - hit.start + hit.lead..run.end - hit.start + hit.lead;
        hit.highlights.iter().filter(|(start, _)| within.contains(start)).count()
    };
    (0..spans.len()).rev().filter_map(longest_from).max_by_key(matches)
}
