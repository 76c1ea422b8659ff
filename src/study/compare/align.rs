//! Pairs the sentences of two versions. Equal ones go first. Between those, words tell which
//! sentences belong together, even where one version splits what the other joins.

use super::wording::Wording;
use crate::sort::Order;
use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Two sentences in different places are one that was moved if they share this much.
const MOVED_LIKENESS: f32 = 0.7;
/// In the same place, this is enough.
const CHANGED_LIKENESS: f32 = 0.3;
/// A shorter sentence recurs by chance. Alone in a place, it is a value that was replaced.
const LEAST_WORDS: usize = 5;
/// A word that more of the added sentences have points to none of them.
const MOST_USES: usize = 32;

/// Of the earlier version and of the later.
pub type Both<T> = [T; 2];

/// Sentences that differ. An empty range says where the other side's would stand.
pub struct Pair {
    pub sentences: Both<Range<usize>>,
    pub is_moved: bool,
    /// Where its stretch of unlinked sentences starts.
    gap: Both<usize>,
}

/// The stretches in which two sequences differ.
pub fn hunks([before, after]: Both<Vec<&[u32]>>) -> Vec<Both<Range<usize>>> {
    let mut input = InternedInput::default();
    input.update_before(before.into_iter());
    input.update_after(after.into_iter());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let wide = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [hunk.before, hunk.after].map(wide)).collect()
}

/// The same for the words of some sentences, by their numbers in each version.
pub fn word_hunks(both: &Both<Wording>, sentences: &Both<Range<usize>>) -> Vec<Both<Range<usize>>> {
    let spans = [0, 1].map(|side| both[side].span(&sentences[side]));
    let words = [0, 1].map(|side| both[side].words[spans[side].clone()].chunks(1).collect());
    let shift = |hunk: Both<Range<usize>>| {
        [0, 1].map(|side| spans[side].start + hunk[side].start..spans[side].start + hunk[side].end)
    };
    hunks(words).into_iter().map(shift).collect()
}

/// In the order of the later version.
pub fn align(both: &Both<Wording>) -> Vec<Pair> {
    let sentences =
        both.each_ref().map(|own| (0..own.sentences.len()).map(|at| own.words_of(at)).collect());
    let mut pairs = Vec::new();
    for hunk in hunks(sentences) {
        let mut next = [hunk[0].start, hunk[1].start];
        for linked in linked(both, &hunk) {
            add_gap(both, [0, 1].map(|side| next[side]..linked[side].start), &mut pairs);
            next = [linked[0].end, linked[1].end];
            pairs.push(Pair { sentences: linked, is_moved: false, gap: next });
        }
        add_gap(both, [0, 1].map(|side| next[side]..hunk[side].end), &mut pairs);
    }
    find_moves(both, &mut pairs);
    pairs.order_by_key(|pair| (pair.sentences[1].start, !pair.sentences[1].is_empty()));
    pairs
}

/// The runs of sentences that have most of the shorter one's words in common.
fn linked(both: &Both<Wording>, hunk: &Both<Range<usize>>) -> Vec<Both<Range<usize>>> {
    let spans = [0, 1].map(|side| both[side].span(&hunk[side]));
    let (mut next, mut shared) =
        ([spans[0].start, spans[1].start], Vec::<(Both<usize>, usize)>::new());
    let end = spans.map(|span| span.end..span.end);
    for [before, after] in word_hunks(both, hunk).into_iter().chain([end]) {
        for (one, other) in (next[0]..before.start).zip(next[1]..after.start) {
            let sentences = [both[0].sentence_of(one), both[1].sentence_of(other)];
            match shared.last_mut() {
                Some((last, count)) if *last == sentences => *count += 1,
                _ => shared.push((sentences, 1)),
            }
        }
        next = [before.end, after.end];
    }
    let mut runs = Vec::<(Both<Range<usize>>, usize)>::new();
    for ([one, other], count) in shared {
        if count * 2 <= both[0].words_of(one).len().min(both[1].words_of(other).len()) {
            continue;
        }
        match runs.last_mut() {
            Some(([before, after], sum)) if before.end > one || after.end > other => {
                (before.end, after.end, *sum) = (one + 1, other + 1, *sum + count);
            }
            _ => runs.push(([one..one + 1, other..other + 1], count)),
        }
    }
    // A heading's one word may well occur in a new sentence.
    runs.retain(|(run, sum)| {
        [0, 1].iter().all(|&side| sum * 6 >= both[side].span(&run[side]).len())
    });
    runs.into_iter().map(|(run, _)| run).collect()
}

/// Sentences that no words link. As many on both sides may still stand for each other.
fn add_gap(both: &Both<Wording>, [before, after]: Both<Range<usize>>, pairs: &mut Vec<Pair>) {
    let is_replaced = |(one, other): (usize, usize)| {
        let words = [both[0].words_of(one), both[1].words_of(other)];
        words.iter().all(|own| own.len() < LEAST_WORDS) || likeness(words) >= CHANGED_LIKENESS
    };
    let gap = [before.start, after.start];
    let mut add = |sentences| pairs.push(Pair { sentences, is_moved: false, gap });
    let in_step = before.clone().zip(after.clone());
    if before.len() == after.len() && in_step.clone().all(is_replaced) {
        in_step.for_each(|(one, other)| add([one..one + 1, other..other + 1]));
    } else {
        before.clone().for_each(|one| add([one..one + 1, after.start..after.start]));
        after.for_each(|other| add([before.end..before.end, other..other + 1]));
    }
}

/// Dice's coefficient of the distinct words.
fn likeness(words: Both<&[u32]>) -> f32 {
    let [one, other] = words.map(|own| FxHashSet::from_iter(own.iter().copied()));
    2.0 * one.intersection(&other).count() as f32 / (one.len() + other.len()) as f32
}

/// Joins each removed sentence with the added one that is most like it, if one is.
fn find_moves(both: &Both<Wording>, pairs: &mut Vec<Pair>) {
    let only_in = |side: usize, pair: &Pair| {
        let words = pair.sentences[1 - side]
            .is_empty()
            .then(|| both[side].words_of(pair.sentences[side].start));
        words.filter(|words| words.len() >= LEAST_WORDS)
    };
    let mut users = FxHashMap::<u32, Vec<usize>>::default();
    for (at, pair) in pairs.iter().enumerate() {
        for &word in only_in(1, pair).unwrap_or_default() {
            let own = users.entry(word).or_default();
            own.extend((own.last() != Some(&at)).then_some(at));
        }
    }
    for at in 0..pairs.len() {
        let Some(removed) = only_in(0, &pairs[at]) else { continue };
        let mut votes = FxHashMap::<usize, usize>::default();
        let telling = removed.iter().filter_map(|word| users.get(word));
        for &added in telling.filter(|own| own.len() <= MOST_USES).flatten() {
            *votes.entry(added).or_default() += 1;
        }
        let free = votes.into_iter().filter(|&(added, _)| pairs[added].sentences[0].is_empty());
        let Some((added, _)) = free.max_by_key(|&(added, count)| (count, added)) else { continue };
        let words = both[1].words_of(pairs[added].sentences[1].start);
        if likeness([removed, words]) >= MOVED_LIKENESS {
            pairs[added].sentences[0] = std::mem::take(&mut pairs[at].sentences[0]);
            pairs[added].is_moved = pairs[added].gap != pairs[at].gap;
        }
    }
    pairs.retain(|pair| pair.sentences.iter().any(|own| !own.is_empty()));
}
