//! Tells the text that a person sees from the text that a page only holds.

use super::{
    input::{Run, Shape, ShapeKind},
    letters::{Letter, Letters},
    page::Rect,
};
use std::collections::HashSet;

const PAPER: u32 = 0xff_ffff;
/// Of 255, in each of red, green and blue. The palest grey that is meant to be read differs by more.
const LEAST_CONTRAST: u8 = 10;
/// In points. Nobody reads smaller text.
const LEAST_SIZE: f32 = 1.0;
/// How far above the baseline the middle of a small letter is.
const MIDDLE: f32 = 0.3;
/// What hides a letter is at least so high. A thinner bar strikes it out.
const COVER_HEIGHT: f32 = 0.6;
/// Shapes are looked up by the strips of the page that they touch.
const STRIPS: usize = 64;
/// Bounds the work for each run. Among more shapes, as on a map, text is taken to be seen.
const MOST_IN_STRIP: usize = 2000;

fn looks_same(a: u32, b: u32) -> bool {
    a.to_be_bytes().into_iter().zip(b.to_be_bytes()).all(|(a, b)| a.abs_diff(b) < LEAST_CONTRAST)
}

fn point(run: &Run, along: f32) -> Rect {
    let (sin, cos) = run.angle.to_radians().sin_cos();
    let rise = MIDDLE * run.size;
    Rect::at(run.x + along * cos + rise * sin, run.y + along * sin - rise * cos)
}

/// The runs that are seen, and those that are not.
pub fn part(runs: Vec<Run>, shapes: &[Shape], letters: Letters, height: f32) -> [Vec<Run>; 2] {
    let strip = |y: f32| ((y / height * STRIPS as f32) as usize).min(STRIPS - 1);
    let mut strips = vec![Vec::new(); STRIPS];
    for (index, Shape { kind, rect }) in shapes.iter().enumerate() {
        if !matches!(kind, ShapeKind::Line | ShapeKind::Stroke) {
            (strip(rect.top)..=strip(rect.bottom)).for_each(|at| strips[at].push(index));
        }
    }
    let (mut seen, mut hidden) = (Vec::with_capacity(runs.len()), Vec::new());
    let mut near: Vec<usize> = Vec::new();
    for run in runs {
        let area = Rect::around([point(&run, 0.0), point(&run, run.length)]);
        let touched = &strips[strip(area.top)..=strip(area.bottom)];
        if run.is_masked || (run.size < LEAST_SIZE && run.colour.is_some()) {
            hidden.push(run);
            continue;
        }
        if touched.iter().map(Vec::len).sum::<usize>() > MOST_IN_STRIP {
            seen.push(run);
            continue;
        }
        near.clear();
        near.extend(touched.iter().flatten().filter(|&&at| !shapes[at].rect.lies_outside(area)));
        let is_like_ink = |colour| run.colour.is_some_and(|ink| looks_same(ink, colour));
        let could_hide = |&at: &usize| matches!(shapes[at].kind, ShapeKind::Fill(fill) if at >= run.shapes_below || is_like_ink(fill));
        if !(run.is_unpainted || is_like_ink(PAPER) || near.iter().any(could_hide)) {
            seen.push(run);
            continue;
        }
        near.sort_unstable();
        let look = Run { text: String::new(), glyphs: None, ..run.clone() };
        let judge = |letter: Letter| {
            let spot = point(&look, letter.middle());
            let here = near.iter().map(|&at| (at, &shapes[at]));
            is_seen(&look, here.filter(|(_, shape)| !shape.rect.lies_outside(spot)))
        };
        for (piece, is_seen) in letters.split(run, judge) {
            if is_seen { &mut seen } else { &mut hidden }.push(piece);
        }
    }
    drop_copies(&mut hidden, &seen);
    [seen, hidden]
}

/// `shapes` are those at one letter of the run, from the bottom up.
fn is_seen<'a>(run: &Run, shapes: impl DoubleEndedIterator<Item = (usize, &'a Shape)>) -> bool {
    let stands_out =
        |ground| !run.is_unpainted && run.colour.is_none_or(|ink| !looks_same(ink, ground));
    for (index, Shape { kind, rect }) in shapes.rev() {
        match *kind {
            ShapeKind::Fill(_) if rect.height().min(rect.width()) < COVER_HEIGHT * run.size => {}
            ShapeKind::Fill(ground) => return index < run.shapes_below && stands_out(ground),
            ShapeKind::Drawing(Some(ground)) if !run.is_unpainted && !stands_out(ground) => {
                // Its box may be all that lies here, so only what is white on white counts.
                if !looks_same(ground, PAPER) {
                    return true;
                }
            }
            // A scan shows the words of its OCR layer, and outlines those of the text that they stand for.
            _ => return true,
        }
    }
    stands_out(PAPER)
}

/// A halo or a covered first draft of the very same words says nothing more.
fn drop_copies(hidden: &mut Vec<Run>, seen: &[Run]) {
    if hidden.is_empty() {
        return;
    }
    let place = |run: &Run| [run.x, run.y].map(|at| (at / run.size.max(LEAST_SIZE)) as i32);
    let seen: HashSet<_> = seen.iter().map(|run| (&run.text, place(run))).collect();
    hidden.retain(|run| {
        let [x, y] = place(run).map(|at| at.saturating_sub(1)..=at.saturating_add(1));
        !x.flat_map(|x| y.clone().map(move |y| [x, y])).any(|at| seen.contains(&(&run.text, at)))
    });
}
