//! Groups a page's spans into columns and table rows.
//!
//! Most programs draw text in the order in which it is read, and that order knows things that
//! geometry cannot, such as which lines share a cell. So it is kept unless the page contradicts it.

use super::{
    order,
    page::{PROSE_WORDS, Rect, SLACK, Span, bounds},
    prose,
    region::{Region, Stack},
    tables,
};
use crate::clean::is_unspaced;

/// Lines that are set tight touch, so only those that overlap by more share a row.
const ROW_OVERLAP: f32 = 0.2;
/// Two stacks so wide, so alike in width and so long are columns of text, not cells.
const COLUMN_WIDTH: f32 = 12.0;
const COLUMN_LIKENESS: f32 = 0.7;
const COLUMN_LINES: usize = 6;
/// A centred cell starts at most a few lines below its neighbour.
const CELL_DROP: f32 = 6.0;
/// Steps within a cell: between wrapped lines, between a bold header's, and how much they vary.
const WRAP_STEP: f32 = 1.8;
const HEADER_STEP: f32 = 1.25;
const STEP_TOLERANCE: f32 = 0.1;

/// The regions in reading order.
pub fn regions(spans: Vec<Span>) -> Vec<Region> {
    let drawn = group(tables::rows_of_columns(stacks(order::untangle_columns(spans))));
    // Pieces that were drawn apart may belong together once they are in order.
    let spans = order::reading_order(drawn).into_iter().flat_map(|region| region.cells).flatten();
    let mut regions = group(tables::rows_of_columns(stacks(spans.collect())));
    tables::gather_stray_cells(&mut regions);
    regions
}

fn stacks(spans: Vec<Span>) -> Vec<Stack> {
    let mut stacks: Vec<Stack> = Vec::new();
    let (mut previous, mut current) = (Rect::default(), Rect::default());
    for span in spans {
        let has_neighbour = previous.right <= current.left && previous.shared_height(current) > 0.0;
        let starts_next_row = has_neighbour && span.rect.left < previous.right - span.size;
        match stacks.last_mut() {
            Some(stack)
                if stack[stack.len() - 1].is_line_above(&span)
                    && current.shared_width(span.rect) > 0.0
                    && !starts_next_row =>
            {
                current = Rect::around([current, span.rect]);
                stack.push(span);
            }
            last => {
                // Of the stack before, only the last lines can be a cell of this row.
                let lines = last.iter().flat_map(|stack| stack.iter());
                previous = bounds(lines.filter(|line| line.rect.bottom > span.rect.top));
                current = span.rect;
                stacks.push(vec![span]);
            }
        }
    }
    stacks
}

fn group(spans: Vec<Span>) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for stack in stacks(spans) {
        let rect = bounds(&stack);
        let Some(last) = regions
            .last_mut()
            .filter(|last| last.rect.shared_height(rect) > ROW_OVERLAP * stack[0].size)
        else {
            regions.push(Region::new(vec![stack]));
            continue;
        };
        let before = &last.cells[last.cells.len() - 1];
        if last.cells.len() > 1 && bounds(before).right <= rect.left + stack[0].size {
            last.rect = Rect::around([last.rect, rect]);
            last.cells.push(stack);
        } else if let Some(start) = first_cell(before, &stack).filter(|_| last.cells.len() == 1) {
            let cell = last.cells[0].split_off(start);
            last.rect = bounds(&last.cells[0]);
            regions.pop_if(|_| start == 0);
            regions.push(Region::new(vec![cell, stack]));
        } else {
            regions.push(Region::new(vec![stack]));
        }
    }
    regions
}

/// Where in `left` the cell starts that shares a row with `right`, if they are cells at all. The
/// lines above it are the text before the table.
fn first_cell(left: &[Span], right: &[Span]) -> Option<usize> {
    let (rect, size) = (bounds(right), right[0].size);
    let is_clear = |line: &Span| line.rect.right <= rect.left + SLACK * size;
    let mut start =
        left.iter().position(|line| line.rect.bottom > rect.top + ROW_OVERLAP * size)?;
    let cell = bounds(&left[start..]);
    let (narrow, wide) = (cell.width().min(rect.width()), cell.width().max(rect.width()));
    let are_columns = narrow > COLUMN_WIDTH * size
        && narrow > COLUMN_LIKENESS * wide
        && (left.len() - start).max(right.len()) >= COLUMN_LINES;
    if are_columns || !left[start..].iter().all(is_clear) || cell.top - rect.top > CELL_DROP * size
    {
        return None;
    }
    // A cell that is centred has as many lines above its neighbour as below.
    let mut below = left.iter().filter(|line| line.rect.top > rect.bottom - SLACK * size).count();
    while start > 0 && is_clear(&left[start - 1]) {
        let (above, line) = (&left[start - 1], &left[start]);
        let step = line.baseline - above.baseline;
        let next_step = left.get(start + 1).map(|next| next.baseline - line.baseline);
        let is_even = next_step.is_some_and(|next| (next - step).abs() < STEP_TOLERANCE * size);
        let wraps = prose::runs_on(&above.text, &line.text)
            || (above.text.ends_with(is_unspaced)
                && above.rect.width() > line.rect.width()
                && above.words() > PROSE_WORDS);
        if !((below > 0 && is_even)
            || (wraps && step < WRAP_STEP * size)
            || (step < HEADER_STEP * size && above.bold && line.bold))
        {
            break;
        }
        below = below.saturating_sub(1);
        start -= 1;
    }
    Some(start)
}
