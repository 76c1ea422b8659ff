//! Applies to upright runs what is drawn through them, laid over them or ruled between them.

use super::{
    input::{Overlay, OverlayKind, Run},
    letters::{Letter, Letters},
    page::Rect,
    rules::{Rule, Rules},
};
use crate::runs::links::address_after;
use std::collections::HashMap;

/// How far above the baseline a line strikes text. An underline is lower, and an overline higher.
const STRIKE: [f32; 2] = [0.15, 0.5];
/// A strike lies on text for most of its length. The line of a chart or a table only crosses some.
const STRUCK_SHARE: f32 = 0.7;
/// How far it may reach beyond its text, over a space.
const OVERHANG: f32 = 1.0;
/// A line between cells is longer than a bar in a formula.
const BORDER_LENGTH: f32 = 1.9;
/// Wider than the space that groups a number's digits, in any font but a typewriter's.
const NUMBER_GAP: f32 = 0.42;
/// Bounds the comparison of each run with each overlay or line.
const MOST_MARKS: usize = 2000;

fn core(run: &Run) -> Rect {
    let y = run.y - 0.3 * run.size;
    Rect { left: run.x, top: y, right: run.x + run.length, bottom: y }
}

fn lines_through<'a>(run: &Run, rules: &'a Rules) -> impl Iterator<Item = &'a Rule> + use<'a> {
    let (left, right) = (run.x, run.x + run.length);
    let level = rules.level.between(run.y - STRIKE[1] * run.size, run.y - STRIKE[0] * run.size);
    level.iter().take(MOST_MARKS).filter(move |rule| rule.start < right && rule.end > left)
}

pub fn strike(runs: Vec<Run>, rules: &Rules, overlays: &[Overlay], letters: Letters) -> Vec<Run> {
    let key = |rule: &Rule| [rule.at, rule.start].map(f32::to_bits);
    // For each line: how much of it lies on text, and from where to where that text reaches.
    let mut crossed = HashMap::<_, (f32, f32, f32)>::new();
    for run in runs.iter().filter(|run| !run.is_unpainted) {
        for rule in lines_through(run, rules) {
            let (length, left, right) =
                crossed.entry(key(rule)).or_insert((0.0, f32::MAX, f32::MIN));
            *length += rule.end.min(run.x + run.length) - rule.start.max(run.x);
            *left = left.min(run.x - OVERHANG * run.size);
            *right = right.max(run.x + run.length + OVERHANG * run.size);
        }
    }
    let strikes = |rule: &&Rule| {
        crossed.get(&key(rule)).is_some_and(|&(length, left, right)| {
            length > STRUCK_SHARE * (rule.end - rule.start) && left < rule.start && right > rule.end
        })
    };
    let noted = overlays.iter().filter(|overlay| overlay.kind == OverlayKind::Strike);
    let noted: Vec<_> = noted.take(MOST_MARKS).map(|overlay| overlay.rect).collect();
    let mut marked = Vec::with_capacity(runs.len());
    for run in runs {
        let ruled = lines_through(&run, rules).filter(strikes).map(|rule| rule.start..rule.end);
        let over = noted.iter().filter(|rect| !rect.lies_outside(core(&run)));
        let stretches: Vec<_> = ruled.chain(over.map(|rect| rect.left..rect.right)).collect();
        if stretches.is_empty() || !run.text.contains(char::is_alphanumeric) {
            marked.push(run);
            continue;
        }
        let x = run.x;
        let judge =
            |letter: Letter| stretches.iter().any(|own| own.contains(&(x + letter.middle())));
        for (mut piece, is_struck) in letters.split(run, judge) {
            piece.findings.is_struck = is_struck;
            marked.push(piece);
        }
    }
    marked
}

pub fn link(runs: Vec<Run>, overlays: &[Overlay], letters: Letters) -> Vec<Run> {
    let links = overlays.iter().filter(|overlay| overlay.kind == OverlayKind::Link);
    let links: Vec<_> = links.take(MOST_MARKS).collect();
    if links.is_empty() {
        return runs;
    }
    let mut pieces: Vec<(Run, Option<&str>)> = Vec::with_capacity(runs.len());
    for run in runs {
        let over: Vec<_> =
            links.iter().filter(|link| !link.rect.lies_outside(core(&run))).collect();
        if over.is_empty() {
            pieces.push((run, None));
            continue;
        }
        let x = run.x;
        pieces.extend(letters.split(run, |letter| {
            let is_over = |link: &&&&Overlay| {
                (link.rect.left..link.rect.right).contains(&(x + letter.middle()))
            };
            over.iter().find(is_over).map(|link| link.text.as_str())
        }));
    }
    // A label may run over several lines, and break anywhere if it is the address itself.
    let mut labels = HashMap::<&str, String>::new();
    for (run, address) in &pieces {
        if let Some(address) = address {
            labels.entry(address).or_default().extend(run.text.split(' '));
        }
    }
    let written: HashMap<_, _> =
        labels.iter().map(|(own, label)| (*own, address_after(label, own))).collect();
    for label in pieces.chunk_by_mut(|a, b| a.1 == b.1) {
        if let Some((last, Some(address))) = label.last_mut() {
            last.findings.address.clone_from(&written[address]);
        }
    }
    pieces.into_iter().map(|(run, _)| run).collect()
}

/// Finds the cells that stand so close that they would read as one.
pub fn part_cells(runs: Vec<Run>, rules: &Rules, letters: Letters) -> Vec<Run> {
    let mut parted: Vec<Run> = Vec::with_capacity(runs.len());
    for run in runs {
        let (x, size) = (run.x, run.size);
        let upright = rules.upright.between(x - size, x + run.length).iter().take(MOST_MARKS);
        let is_border = |rule: &&Rule| {
            rule.end - rule.start > BORDER_LENGTH * size && rule.covers(core(&run).top)
        };
        let borders: Vec<f32> = upright.filter(is_border).map(|rule| rule.at - x).collect();
        let has_numbers = !run.monospace && !run.text.contains(char::is_alphabetic);
        let parts = |before: Letter, after: Letter| {
            let gap = after.start - before.end;
            (gap > 0.1 * size
                && borders.iter().any(|at| (before.middle()..after.middle()).contains(at)))
                || (has_numbers
                    && gap > NUMBER_GAP * size
                    && (before.character.is_ascii_digit() || ")%—".contains(before.character))
                    && (after.character.is_ascii_digit() || "(—".contains(after.character)))
        };
        let is_level = |last: &&Run| (last.y - run.y).abs() < 0.1 * size && last.x < x;
        let mut before = parted.last().filter(is_level).and_then(|last| {
            let end = last.x + last.length - x;
            Some(Letter { character: last.text.chars().next_back()?, start: end - 0.4 * size, end })
        });
        if borders.is_empty() && !has_numbers {
            parted.push(run);
            continue;
        }
        let mut cell = 0;
        let judge = |letter: Letter| {
            cell += usize::from(before.replace(letter).is_some_and(|before| parts(before, letter)));
            cell
        };
        for (mut piece, cell) in letters.split(run, judge) {
            piece.findings.starts_cell = cell > 0;
            parted.push(piece);
        }
    }
    parted
}
