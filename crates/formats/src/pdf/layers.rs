//! Sorts a page's text by its direction, and turns each direction's upright.

use super::{
    bidi, forms, glyphs,
    input::{Overlay, Page, Run, Shape},
    letters::Letters,
    line::span_of,
    margins, marks,
    page::{Layer, Rect},
    rules::Rules,
    spans, strays, tables, visibility,
};
use std::{cmp::Reverse, collections::BTreeMap};

/// In points. Only a damaged file draws so far off the page.
const FARTHEST: f32 = 1e6;
/// In degrees. Scans lie a little askew; watermarks slant far more.
const SKEW: f32 = 10.0;

/// Takes out what a damaged file puts nowhere.
pub fn drop_unplaced(page: &mut Page) {
    let are_near = |numbers: &[f32]| numbers.iter().all(|number| number.abs() < FARTHEST);
    let is_sound = |Rect { left, top, right, bottom }| {
        are_near(&[left, top, right, bottom]) && left <= right && top <= bottom
    };
    (page.width, page.height) = (page.width.max(1.0), page.height.max(1.0));
    page.runs
        .retain(|run| are_near(&[run.x, run.y, run.angle, run.length, run.size]) && run.size > 0.0);
    page.overlays.retain(|overlay| is_sound(overlay.rect));
    // Runs count the shapes below them, so each must keep its place.
    for shape in page.shapes.iter_mut().filter(|shape| !is_sound(shape.rect)) {
        shape.rect = Rect::default();
    }
}

/// The page's text by direction: the most used first, and what is hidden last.
pub fn layers(page: &mut Page) -> Vec<Layer> {
    let runs = std::mem::take(&mut page.runs);
    let [seen, hidden] = visibility::part(runs, &page.shapes, Letters(&page.edges), page.height);
    let bare = Page { width: page.width, height: page.height, ..Page::default() };
    let mut layers = Vec::new();
    for (runs, is_hidden) in [(seen, false), (hidden, true)] {
        let mut by_angle = BTreeMap::<i32, Vec<Run>>::new();
        for run in runs {
            let square = (run.angle / 90.0).round() * 90.0;
            let angle = if (run.angle - square).abs() < SKEW { square } else { run.angle.round() };
            by_angle.entry((angle as i32).rem_euclid(360)).or_default().push(run);
        }
        let main = by_angle
            .iter()
            .max_by_key(|(_, runs)| runs.iter().map(|run| run.text.len()).sum::<usize>());
        let main = main.map(|(&angle, _)| angle);
        for (angle, runs) in by_angle {
            let is_main = Some(angle) == main;
            let around = if is_hidden || !(is_main || angle % 90 == 0) { &bare } else { &*page };
            layers.push(Layer { is_hidden, ..layer(angle, runs, around, is_main) });
        }
    }
    layers.retain(|layer| !layer.spans.is_empty());
    layers.sort_by_cached_key(|layer| {
        let length: usize = layer.spans.iter().map(|span| span.text.len()).sum();
        (layer.is_hidden, layer.is_slanted, Reverse(length))
    });
    layers
}

/// The runs turned upright and mended, with all that the page says of them.
fn upright(angle: f32, mut runs: Vec<Run>, page: &Page, has_fields: bool) -> (Vec<Run>, Rules) {
    let (sin, cos) = angle.to_radians().sin_cos();
    for run in &mut runs {
        (run.x, run.y, run.angle) = (run.x * cos + run.y * sin, run.y * cos - run.x * sin, 0.0);
    }
    let shapes: Vec<_> =
        page.shapes.iter().map(|own| Shape { rect: own.rect.turned(-angle), ..*own }).collect();
    let overlay = |own: &Overlay| Overlay { rect: own.rect.turned(-angle), ..own.clone() };
    let overlays: Vec<_> = page.overlays.iter().map(overlay).collect();
    let (rules, letters) = (Rules::of(&shapes), Letters(&page.edges));

    let runs = strays::gather_scripts(glyphs::without_overprints(runs, letters), letters);
    let runs = marks::part_cells(runs, &rules, letters);
    let runs = marks::strike(runs, &rules, &overlays, letters);
    let mut runs = glyphs::repair(marks::link(runs, &overlays, letters));
    if has_fields {
        forms::fill_in(&mut runs, &overlays, &shapes, &rules);
    }
    (runs, rules)
}

fn layer(angle: i32, runs: Vec<Run>, page: &Page, has_fields: bool) -> Layer {
    let letters = || runs.iter().flat_map(|run| run.text.chars()).filter(|c| c.is_alphabetic());
    let right_to_left = runs.iter().any(|run| !run.text.is_ascii())
        && 2 * letters().filter(|&c| bidi::is_right_to_left(c)).count() > letters().count();
    let mirrored = |rect: Rect| match right_to_left {
        true => Rect { left: -rect.right, right: -rect.left, ..rect },
        false => rect,
    };
    let (runs, mut rules) = upright(angle as f32, runs, page, has_fields);
    if right_to_left {
        rules.mirror();
    }
    let finish = |runs: Vec<Run>| {
        let mut span = span_of(&runs, right_to_left);
        span.shown = span.rect.turned(angle as f32).in_shares(page.width, page.height);
        span.rect = mirrored(span.rect);
        span
    };
    let mut lines = spans::lines(spans::pieces(runs).into_iter().map(finish));
    let whole = Rect { left: 0.0, top: 0.0, right: page.width, bottom: page.height };
    let whole = mirrored(whole.turned(-angle as f32));
    margins::drop_line_numbers(&mut lines, whole);
    tables::find(&mut lines, &rules);
    let spans = spans::with_spaces_closed(lines);
    Layer { spans, page: whole, is_slanted: angle % 90 != 0, is_hidden: false }
}
