//! Browsers draw a page's superscripts after all of its lines. Each goes back to its word.

use super::{
    input::Run,
    letters::{Letter, Letters},
};
use std::{collections::BTreeMap, ops::Range};

/// A script's size against its line's, and how far above that line's baseline it stands.
const SIZE: Range<f32> = 0.45..0.88;
const RISES: [Range<f32>; 2] = [0.15..0.65, -0.35..-0.07];
const LONGEST_BYTES: usize = 16;
/// How near it is to the word before it, or to the note that it opens.
const GAP: f32 = 0.35;
const NOTE_GAP: f32 = 2.5;
/// Bounds the search along a line.
const MOST_NEAR: usize = 200;

fn follows(script: &Run, before: &Run) -> bool {
    let gap = script.x - before.x - before.length;
    (script.y - before.y).abs() < before.size && (-0.5..GAP).contains(&(gap / before.size))
}

pub fn gather_scripts(runs: Vec<Run>, letters: Letters) -> Vec<Run> {
    let mut by_height: Vec<usize> = (0..runs.len()).collect();
    by_height.sort_by(|&a, &b| runs[a].y.total_cmp(&runs[b].y));
    let base_of = |index: usize| {
        let script = &runs[index];
        let start = by_height.partition_point(|&at| runs[at].y < script.y - script.size);
        let near = by_height[start..]
            .iter()
            .copied()
            .take_while(|&at| runs[at].y < script.y + 1.5 * script.size);
        let lines = near.take(MOST_NEAR).filter(|&at| {
            let rise = (runs[at].y - script.y) / runs[at].size;
            SIZE.contains(&(script.size / runs[at].size))
                && RISES.iter().any(|own| own.contains(&rise))
        });
        // It stands in room that was left for it, and not over letters.
        let is_within = |&at: &usize| {
            let (base, start) = (&runs[at], script.x - runs[at].x);
            let is_under = |letter: &Letter| {
                letter.character != ' ' && (start..start + script.length).contains(&letter.middle())
            };
            (0.0..base.length + GAP * base.size).contains(&start)
                && !letters.of(base).iter().any(is_under)
        };
        let opens = |&at: &usize| {
            runs[at].y > script.y
                && (-0.1..NOTE_GAP)
                    .contains(&((runs[at].x - script.x - script.length) / runs[at].size))
        };
        lines
            .clone()
            .find(is_within)
            .or_else(|| lines.clone().find(opens))
            .filter(|at| at.abs_diff(index) > 1)
    };
    let mut bases: Vec<Option<usize>> = Vec::with_capacity(runs.len());
    for (index, run) in runs.iter().enumerate() {
        bases.push(match index.checked_sub(1).filter(|&before| follows(run, &runs[before])) {
            _ if run.text.len() > LONGEST_BYTES || run.is_unpainted => None,
            Some(before) => bases[before].filter(|_| run.y == runs[before].y),
            None => base_of(index),
        });
    }
    // A script's own scripts stay where they are drawn.
    let is_moved = |index: usize| bases[index].filter(|&base| bases[base].is_none());
    let (mut scripts, mut rest) =
        (BTreeMap::<usize, Vec<Run>>::new(), Vec::with_capacity(runs.len()));
    for (index, run) in runs.into_iter().enumerate() {
        match is_moved(index) {
            Some(base) => scripts.entry(base).or_default().push(Run { spaced: false, ..run }),
            None => rest.push((index, run)),
        }
    }
    let mut gathered = Vec::with_capacity(rest.len());
    for (index, run) in rest {
        let Some(own) = scripts.remove(&index) else {
            gathered.push(run);
            continue;
        };
        // pdf.js takes the room that was left for a script for a space.
        let x = run.x;
        let pieces = letters.split(run, |letter| {
            own.iter().filter(|script| script.x < x + letter.middle()).count()
        });
        let start = gathered.len();
        gathered.extend(pieces.into_iter().map(|(piece, _)| piece).chain(own));
        gathered[start..].sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    gathered
}
