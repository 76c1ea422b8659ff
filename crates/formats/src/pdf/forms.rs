//! Sets what was typed and ticked in a form among the upright runs, each beside its label.

use super::{
    input::{Overlay, OverlayKind, Run, Shape, ShapeKind},
    page::Rect,
    rules::{Rule, Rules},
};
use crate::{clean, runs::tick_box};
use std::ops::Range;

/// In points, for a value that has no label to take its size from.
const PLAIN_SIZE: f32 = 9.0;
const LETTER_WIDTH: f32 = 0.5;
/// A box's own label is no further from it than this, and nor is a label in the corner of a field.
const LABEL_REACH: f32 = 2.0;
/// Bounds the comparison of each field with each run.
const MOST_FIELDS: usize = 2000;
/// In points: the side of a box to tick.
const BOX_SIDE: Range<f32> = 5.0..17.0;
const TICKS: &str = "✓✔✕✖✗✘×xX";
const BOXES: &str = "☐□❏❑❒◻○◯";

fn rect_of(run: &Run) -> Rect {
    Rect { left: run.x, top: run.y - 0.7 * run.size, right: run.x + run.length, bottom: run.y }
}

fn is_sign_in(run: &Run, signs: &str, area: Rect) -> bool {
    let rect = rect_of(run);
    run.text.chars().count() == 1
        && signs.contains(&run.text)
        && !area.lies_outside(Rect::at(rect.centre(), rect.middle()))
}

/// The run for which `distance` is least, and that distance in its ems.
fn nearest(runs: &[Run], distance: impl Fn(&Run) -> Option<f32>) -> Option<(usize, f32)> {
    let measured = runs.iter().enumerate().filter_map(|(at, run)| Some((at, distance(run)?)));
    measured.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, gap)| (at, gap / runs[at].size))
}

fn is_level(run: &Run, field: Rect) -> bool {
    rect_of(run).shared_height(field) > 0.3 * run.size
}

/// A blank to write on may be part of its label's run, and reach under the field.
fn on_left(runs: &[Run], field: Rect) -> Option<(usize, f32)> {
    nearest(runs, |run| {
        let gap = field.left - run.x - run.length;
        let is_left = run.x < field.left && (gap > -run.size || run.text.contains("__"));
        // Beside a field of several lines, the label stands at the top.
        (is_left && is_level(run, field)).then(|| gap.max(0.0) + 0.1 * (run.y - field.top).abs())
    })
}

pub fn fill_in(runs: &mut Vec<Run>, overlays: &[Overlay], shapes: &[Shape], rules: &Rules) {
    let is_field = |own: &&Overlay| {
        matches!(own.kind, OverlayKind::Value | OverlayKind::Ticked | OverlayKind::Unticked)
    };
    let mut fields: Vec<_> = overlays.iter().filter(is_field).cloned().collect();
    if fields.iter().all(|field| field.kind == OverlayKind::Value) {
        fields.extend(drawn_boxes(runs, shapes, rules));
    }
    // From the left, so that each finds the one before it in its row.
    fields.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
    for (count, Overlay { kind, text, rect }) in fields.iter().enumerate() {
        let (at, run) = match kind {
            _ if count >= MOST_FIELDS && *kind != OverlayKind::Value => continue,
            _ if count >= MOST_FIELDS => (runs.len(), value(text, *rect, PLAIN_SIZE)),
            OverlayKind::Value => place_value(runs, text, *rect),
            _ => {
                runs.retain(|run| !is_sign_in(run, BOXES, *rect) && !is_sign_in(run, TICKS, *rect));
                place_box(runs, *kind == OverlayKind::Ticked, *rect)
            }
        };
        runs.insert(at, run);
    }
}

fn value(text: &str, field: Rect, size: f32) -> Run {
    let text = clean::on_one_line(text.split(['\r', '\n']).map(|line| (clean::line(line), false)));
    let length = field.width().min(text.chars().count() as f32 * LETTER_WIDTH * size);
    let y = field.top + (field.height() / 2.0).min(1.2 * size) + 0.3 * size;
    Run { text, x: field.left, y, length, size, spaced: true, ..Run::default() }
}

/// The value as a run, and its place in the order of drawing.
fn place_value(runs: &[Run], text: &str, field: Rect) -> (usize, Run) {
    let left = on_left(runs, field);
    let is_flush = |run: &Run| (run.x - field.left).abs() < LABEL_REACH * run.size;
    let above = nearest(runs, |run| {
        let gap = field.top - run.y;
        (is_flush(run) && (-run.size..run.size).contains(&gap)).then_some(gap.abs())
    });
    // In a row of boxes with their labels on top, what is on the left is the box before.
    let is_own = |&(at, gap): &(usize, f32)| {
        above.is_none()
            || runs[at].text.ends_with(':')
            || (gap < LABEL_REACH && runs[at].first_edge.is_some())
    };
    if let Some((at, _)) = left.filter(is_own) {
        let label = &runs[at];
        return (at + 1, Run { y: label.y, ..value(text, field, label.size) });
    }
    if let Some((first, _)) = above {
        let label = &runs[first];
        let is_in_label = |run: &&Run| {
            (run.y - label.y).abs() < label.size / 2.0 && (label.x..field.right).contains(&run.x)
        };
        let mut run = value(text, field, label.size);
        run.y = run.y.max(label.y + label.size);
        return (first + runs[first..].iter().take_while(is_in_label).count(), run);
    }
    let over =
        |run: &Run| (run.y < field.middle()).then_some(field.middle() - run.y - 0.01 * run.x);
    (nearest(runs, over).map_or(0, |(at, _)| at + 1), value(text, field, PLAIN_SIZE))
}

/// The box is stretched to touch its label, so that no gap parts the two.
fn place_box(runs: &[Run], is_ticked: bool, field: Rect) -> (usize, Run) {
    let left = on_left(runs, field);
    let right = nearest(runs, |run| {
        let gap = run.x - field.right;
        (is_level(run, field) && gap > -0.5 * run.size)
            .then_some(gap + 0.1 * (run.y - field.bottom).abs())
    });
    // Labels mostly follow their boxes.
    let is_own = |&(_, gap): &(usize, f32)| {
        gap < LABEL_REACH && left.is_none_or(|(_, other)| gap < 1.5 * other + 0.3)
    };
    let text = tick_box(is_ticked);
    let beside = |label: &Run, from: f32, to: f32| Run {
        x: from,
        y: label.y,
        length: (to - from).max(0.0),
        bold: label.bold,
        ..value(text, field, label.size)
    };
    match (right.filter(is_own), left) {
        (Some((at, _)), _) => {
            (at, beside(&runs[at], field.left, runs[at].x - 0.25 * runs[at].size))
        }
        (None, Some((at, gap))) => {
            let label = &runs[at];
            let start = if gap < LABEL_REACH { label.x + label.length } else { field.left };
            (at + 1, beside(label, start, field.right))
        }
        (None, None) => place_value(runs, text, field),
    }
}

/// The boxes of a form that was printed or flattened. Squares count only if one of them is ticked.
fn drawn_boxes(runs: &[Run], shapes: &[Shape], rules: &Rules) -> Vec<Overlay> {
    let tops = rules.level.0.iter().filter(|rule| BOX_SIDE.contains(&(rule.end - rule.start)));
    let squares = tops.take(MOST_FIELDS).filter_map(|top| {
        let side = top.end - top.start;
        let is_opposite =
            |rule: &&Rule| (rule.start - top.start).abs() + (rule.end - top.end).abs() < 1.5;
        let bottom = rules
            .level
            .between(top.at + 0.75 * side, top.at + 1.2 * side)
            .iter()
            .find(is_opposite)?;
        let rect = Rect { left: top.start, top: top.at, right: top.end, bottom: bottom.at };
        let is_closed = [rect.left, rect.right]
            .iter()
            .all(|x| rules.upright.part(x - 1.5, x + 1.5, rect.middle()));
        is_closed.then_some(rect)
    });
    let is_small = |shape: &&Shape| {
        matches!(shape.kind, ShapeKind::Stroke | ShapeKind::Drawing(Some(0)))
            && [shape.rect.width(), shape.rect.height()]
                .iter()
                .all(|side| (3.0..1.5 * BOX_SIDE.end).contains(side))
    };
    let marks: Vec<_> = shapes.iter().filter(is_small).take(MOST_FIELDS).collect();
    let overlay = |rect: Rect| {
        let is_inside =
            |mark: &&Shape| !rect.lies_outside(Rect::at(mark.rect.centre(), mark.rect.middle()));
        let is_ticked =
            marks.iter().any(is_inside) || runs.iter().any(|run| is_sign_in(run, TICKS, rect));
        let is_written_in = runs.iter().any(|run| {
            !is_sign_in(run, TICKS, rect)
                && rect_of(run).shared_width(rect) > 2.0
                && is_level(run, rect)
        });
        let is_label = |run: &Run| {
            is_level(run, rect)
                && rect_of(run).shared_width(rect) > -LABEL_REACH * run.size
                && run.text.chars().filter(|c| c.is_alphabetic()).count() > 1
        };
        let kind = if is_ticked { OverlayKind::Ticked } else { OverlayKind::Unticked };
        (!is_written_in && runs.iter().any(is_label)).then_some(Overlay {
            kind,
            text: String::new(),
            rect,
        })
    };
    let boxes: Vec<_> = squares.filter_map(overlay).collect();
    if boxes.iter().any(|own| own.kind == OverlayKind::Ticked) { boxes } else { Vec::new() }
}
