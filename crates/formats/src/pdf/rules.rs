//! The straight lines of a page, which programs draw in pieces, as strokes or as thin boxes.

use super::input::{Shape, ShapeKind};

/// In points: the thickest line, and how far apart its pieces may lie, across it and along it.
const THICKEST: f32 = 3.0;
const DRIFT: f32 = 0.8;
const BREAK: f32 = 1.6;
/// In points. Shorter marks are dots and corners.
const SHORTEST: f32 = 3.0;

/// A line at `at`, which runs from `start` to `end` in the other direction.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub at: f32,
    pub start: f32,
    pub end: f32,
}

impl Rule {
    pub fn covers(self, position: f32) -> bool {
        (self.start..=self.end).contains(&position)
    }
}

/// Lines of one direction, in the order of their `at`.
#[derive(Default)]
pub struct Parallels(pub Vec<Rule>);

impl Parallels {
    fn joined(mut pieces: Vec<Rule>) -> Self {
        pieces.sort_by(|a, b| a.at.total_cmp(&b.at));
        let (mut rules, mut rest) = (Vec::<Rule>::new(), &mut pieces[..]);
        while let Some(&Rule { at, .. }) = rest.first() {
            let count = rest.partition_point(|piece| piece.at <= at + DRIFT).max(1);
            let (line, later) = rest.split_at_mut(count);
            line.sort_by(|a, b| a.start.total_cmp(&b.start));
            let first = rules.len();
            for piece in line {
                match rules[first..].last_mut().filter(|last| piece.start <= last.end + BREAK) {
                    Some(last) => last.end = last.end.max(piece.end),
                    None => rules.push(Rule { at, ..*piece }),
                }
            }
            rest = later;
        }
        rules.retain(|rule| rule.end - rule.start >= SHORTEST);
        Self(rules)
    }

    pub fn between(&self, from: f32, to: f32) -> &[Rule] {
        let rest = &self.0[self.0.partition_point(|rule| rule.at < from)..];
        &rest[..rest.partition_point(|rule| rule.at <= to)]
    }

    /// Whether one lies between `from` and `to` where the other direction is at `position`.
    pub fn part(&self, from: f32, to: f32, position: f32) -> bool {
        self.between(from, to).iter().any(|rule| rule.covers(position))
    }
}

#[derive(Default)]
pub struct Rules {
    pub level: Parallels,
    pub upright: Parallels,
}

impl Rules {
    pub fn of(shapes: &[Shape]) -> Self {
        let (mut level, mut upright) = (Vec::new(), Vec::new());
        for &Shape { kind, rect } in shapes {
            let is_line = match kind {
                ShapeKind::Line => true,
                // White strips only pad cells.
                ShapeKind::Fill(colour) | ShapeKind::Drawing(Some(colour))
                    if colour == 0xff_ffff =>
                {
                    false
                }
                ShapeKind::Fill(_) | ShapeKind::Drawing(_) => {
                    rect.width().min(rect.height()) <= THICKEST
                }
                _ => false,
            };
            if is_line && rect.width() >= rect.height() {
                level.push(Rule { at: rect.middle(), start: rect.left, end: rect.right });
            } else if is_line {
                upright.push(Rule { at: rect.centre(), start: rect.top, end: rect.bottom });
            }
        }
        Self { level: Parallels::joined(level), upright: Parallels::joined(upright) }
    }

    /// For right-to-left text.
    pub fn mirror(&mut self) {
        self.level.0.iter_mut().for_each(|rule| (rule.start, rule.end) = (-rule.end, -rule.start));
        self.upright.0.iter_mut().for_each(|rule| rule.at = -rule.at);
        self.upright.0.reverse();
    }
}
