//! Finds the runs that form a span.

use super::{
    input::Run,
    line::end,
    page::{PROSE_WORDS, SLACK, Span},
    prose,
};
use crate::clean;
use std::ops::Range;

/// A wider gap may part two cells or columns.
const CELL_GAP: f32 = 0.7;
/// No justified line has a wider gap.
const WIDEST_SPACE: f32 = 3.0;
/// A superscript's size against its line's, its length, and how much further it may lie off the line.
const SCRIPT_SIZE: Range<f32> = 0.45..0.85;
const SCRIPT_BYTES: usize = 12;
const SCRIPT_REACH: f32 = 1.4;
/// Between a word that is drawn later and its neighbour: from an italic's overhang to a space.
const STRAY_GAP: Range<f32> = -0.2..0.4;
/// The lines above and below are within this, even when double-spaced.
const NEIGHBOUR_STEP: f32 = 2.2;
/// Cells of a column start at the same place, or leave a gap so wide in each row.
const ALIGNMENT_POINTS: f32 = 0.5;
const SHARED_GAP: f32 = 1.5;
/// Bounds the quadratic search along a line. One with more spans is no prose.
const MOST_SPANS: usize = 40;

/// Groups the spans that are drawn one after another on a line, each line from the left.
pub fn lines(spans: impl Iterator<Item = Span>) -> Vec<Vec<Span>> {
    let mut lines: Vec<Vec<Span>> = Vec::new();
    for span in spans.filter(|span| !span.text.is_empty()) {
        match lines.last_mut() {
            Some(line) if line[0].is_level_with(&span) => line.push(span),
            _ => lines.push(vec![span]),
        }
    }
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left)));
    lines
}

/// Groups the runs that follow each other on a line, and parts them at wide gaps.
pub fn pieces(runs: Vec<Run>) -> Vec<Vec<Run>> {
    let mut lines: Vec<Vec<Run>> = Vec::new();
    let (mut baseline, mut size) = (f32::MIN, 0f32);
    for run in runs {
        // A drop cap or a large bracket must not draw in the lines beside it.
        let reach = SLACK * size.max(run.size).min(1.5 * size.min(run.size));
        // A superscript may stand higher than that, if it touches the line.
        let touches = lines.last().and_then(|line| line.last()).is_some_and(|last| {
            (last.x - size..last.x + last.length + CELL_GAP * size).contains(&run.x)
        });
        let is_script = touches
            && run.size.min(size) < SCRIPT_SIZE.end * run.size.max(size)
            && run.size.min(size) > SCRIPT_SIZE.start * run.size.max(size)
            && run.text.len() < SCRIPT_BYTES;
        if (run.y - baseline).abs() > if is_script { SCRIPT_REACH * reach } else { reach } {
            lines.push(Vec::new());
            size = 0.0;
        }
        if run.size >= size {
            (baseline, size) = (run.y, run.size);
        }
        lines.last_mut().expect("the first run starts a line").push(run);
    }
    let mut pieces: Vec<Vec<Run>> = Vec::new();
    for mut line in lines {
        line.sort_by(|a, b| a.x.total_cmp(&b.x));
        let mut edge = f32::MIN;
        for run in line {
            if run.x - edge > CELL_GAP * run.size || run.findings.starts_cell {
                pieces.push(Vec::new());
            }
            edge = edge.max(run.x + run.length);
            pieces.last_mut().expect("the first run starts a piece").push(run);
        }
    }
    with_strays_joined(pieces)
}

/// Some programs draw a line's italic or linked words later, or all words in no order.
fn with_strays_joined(mut pieces: Vec<Vec<Run>>) -> Vec<Vec<Run>> {
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    let row = |piece: &[Run]| (piece[0].y * 2.0).round() as i32;
    order.sort_by(|&a, &b| {
        row(&pieces[a]).cmp(&row(&pieces[b])).then(pieces[a][0].x.total_cmp(&pieces[b][0].x))
    });
    let Some(mut open) = order.first().copied() else { return pieces };
    for next in order.into_iter().skip(1) {
        let (before, after) = (&pieces[open], &pieces[next]);
        let gap = (after[0].x - end(before)) / after[0].size;
        let widest = if after[0].monospace { CELL_GAP } else { STRAY_GAP.end };
        if row(before) != row(after)
            || !(STRAY_GAP.start..widest).contains(&gap)
            || after[0].findings.starts_cell
            || after[0].text.starts_with(clean::is_unspaced)
        {
            open = next;
            continue;
        }
        let mut joined = std::mem::take(&mut pieces[open]);
        joined.append(&mut pieces[next]);
        open = open.min(next);
        pieces[open] = joined;
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// Closes the gaps that are only wide spaces: those after a list's marker, and those of a
/// justified line, which the lines above and below do not share.
pub fn with_spaces_closed(lines: Vec<Vec<Span>>) -> Vec<Span> {
    let is_space = |index: usize, gap: usize| {
        let line = &lines[index];
        let (before, after) = (&line[gap - 1], &line[gap]);
        let width = (after.rect.left - before.rect.right) / after.size;
        if before.slot.or(after.slot).is_some() {
            return false;
        }
        if prose::is_bullet(&before.text) && (gap == 1 || before.text == "•") {
            return width < 2.0 * WIDEST_SPACE;
        }
        if gap == 1
            && line.len() == 2
            && prose::is_numbering(&before.text)
            && after.text.contains(char::is_alphabetic)
        {
            return width < WIDEST_SPACE;
        }
        let neighbours =
            [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| lines.get(at));
        let reach = NEIGHBOUR_STEP * after.size;
        let near: Vec<_> =
            neighbours.filter(|other| (other[0].baseline - after.baseline).abs() < reach).collect();
        let covers =
            |span: &Span| span.rect.left < before.rect.right && span.rect.right > after.rect.left;
        let lines_up = |pair: &[Span]| {
            (pair[1].rect.left - after.rect.left).abs() < ALIGNMENT_POINTS
                || (pair[0].rect.right < after.rect.left
                    && pair[1].rect.left > before.rect.right
                    && width > SHARED_GAP)
        };
        width < WIDEST_SPACE
            && !(after.starts_cell && before.words() < PROSE_WORDS)
            && near.iter().any(|other| other.iter().any(covers))
            && !near.iter().any(|other| other.windows(2).any(lines_up))
    };
    let mut closed = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_closed = |gap| gap > 0 && line.len() < MOST_SPANS && is_space(index, gap);
        closed.extend((0..line.len()).map(is_closed));
    }
    let mut spans: Vec<Span> = Vec::new();
    for (span, is_closed) in lines.into_iter().flatten().zip(closed) {
        match spans.last_mut() {
            Some(last) if is_closed => last.absorb(span),
            _ => spans.push(span),
        }
    }
    spans
}
