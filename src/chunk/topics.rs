//! Cuts text that has no headings where its topic changes: where the words before a gap and those
//! after it have least in common, as in TextTiling (Hearst, 1997). It needs no model, so a
//! document is searchable as soon as it is read.

use super::{LIMIT, TARGET, split};
use crate::text::{Language, terms};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many word pieces on each side of a gap are compared.
const CONTEXT: usize = TARGET * 3 / 5;
/// The costs of a cut are in deviations of the text's cohesion. This one makes a cut pay only where
/// the cohesion is below its mean.
const EACH_CUT: f32 = 0.5;
const WITHIN_PARAGRAPH: f32 = 0.5;
/// A long topic has to be cut somewhere, and that must not cost so much that topics are mixed instead.
const ABOVE_MEAN: f32 = 0.25;
/// A chunk under half the usual size costs up to so much.
const SHORT_CHUNK: f32 = 4.0;

/// A sentence, or a part of a long one.
pub struct Unit {
    pub paragraph: usize,
    /// In bytes of its paragraph.
    pub range: Range<usize>,
    size: usize,
}

/// The units of each chunk.
pub fn chunks(paragraphs: &[&str], language: Language) -> Vec<Vec<Unit>> {
    let mut units = Vec::new();
    for (paragraph, text) in paragraphs.iter().enumerate() {
        let own = split::units(text, TARGET).into_iter();
        units.extend(own.map(|(range, size)| Unit { paragraph, range, size: size.max(1) }));
    }
    let words =
        units.iter().map(|one| terms(&paragraphs[one.paragraph][one.range.clone()], language));
    let cohesion = standardised(cohesion(&units, &weighted(words.collect())));
    let mut chunks = Vec::from_iter(starts(&units, &cohesion).map(|start| units.split_off(start)));
    chunks.reverse();
    chunks
}

/// Each unit's terms as numbers, with their IDF. A speaker's name is in every turn, and says nothing.
fn weighted(words: Vec<Vec<String>>) -> Vec<Vec<(usize, f32)>> {
    let mut known = FxHashMap::<&str, (usize, f32)>::default();
    for word in words.iter().flatten() {
        let next = known.len();
        known.entry(word).or_insert((next, 0.0)).1 += 1.0;
    }
    let weigh = |word: &String| (known[&**word].0, (words.len() as f32 / known[&**word].1).ln_1p());
    words.iter().map(|own| own.iter().map(weigh).collect()).collect()
}

/// For the gap before each unit but the first, the cosine of the text on either side.
fn cohesion(units: &[Unit], terms: &[Vec<(usize, f32)>]) -> Vec<f32> {
    let side = |outward: &mut dyn Iterator<Item = usize>| {
        let (mut bag, mut size) = (FxHashMap::<usize, f32>::default(), 0);
        while let Some(at) = outward.next().filter(|_| size < CONTEXT) {
            terms[at].iter().for_each(|&(term, weight)| *bag.entry(term).or_default() += weight);
            size += units[at].size;
        }
        bag
    };
    let dot = |a: &FxHashMap<usize, f32>, b: &FxHashMap<usize, f32>| {
        a.iter().filter_map(|(term, weight)| Some(weight * b.get(term)?)).sum::<f32>()
    };
    let at_gap = |gap: usize| {
        let (a, b) = (side(&mut (0..gap).rev()), side(&mut (gap..units.len())));
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(f32::MIN_POSITIVE)
    };
    (1..units.len()).map(at_gap).collect()
}

fn standardised(values: Vec<f32>) -> Vec<f32> {
    let count = values.len().max(1) as f32;
    let mean = values.iter().sum::<f32>() / count;
    let deviation = (values.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / count).sqrt();
    values.iter().map(|x| (x - mean) / deviation.max(1e-6)).collect()
}

/// The first unit of each chunk, from the last chunk, for the cuts that cost least together.
fn starts(units: &[Unit], cohesion: &[f32]) -> impl Iterator<Item = usize> + use<> {
    // For the first so many units: the least cost, and where their last chunk then starts.
    let mut best = vec![(0.0_f32, 0)];
    for end in 1..=units.len() {
        let (mut size, mut cheapest) = (0, (f32::INFINITY, end - 1));
        for start in (0..end).rev() {
            size += units[start].size;
            if size > LIMIT && start + 1 < end {
                break;
            }
            let cut = start.checked_sub(1).map_or(0.0, |before| {
                let is_within = units[before].paragraph == units[start].paragraph;
                cohesion[before].min(ABOVE_MEAN * cohesion[before])
                    + EACH_CUT
                    + if is_within { WITHIN_PARAGRAPH } else { 0.0 }
            });
            let shortness = (1.0 - 2.0 * size as f32 / TARGET as f32).max(0.0);
            let cost = best[start].0 + cut + SHORT_CHUNK * shortness;
            if cost < cheapest.0 {
                cheapest = (cost, start);
            }
        }
        best.push(cheapest);
    }
    let before = move |&end: &usize| (end > 0).then(|| best[end].1);
    std::iter::successors(Some(units.len()), before).skip(1)
}
