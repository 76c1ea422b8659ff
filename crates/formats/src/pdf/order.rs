//! Corrects the order in which a page is drawn, where its geometry contradicts it.

use super::{
    page::{PROSE_WORDS, SLACK, Span},
    region::Region,
};

/// Ordering compares each region with every other. A page with more is a map or a huge table.
const MOST_REGIONS: usize = 1500;
/// The gutter is sought over so many spans, since a column's first lines may be indented.
const GUTTER_SPANS: usize = 12;
/// Fewer lines side by side are a table's row or a label, not columns.
const COLUMN_LINES: usize = 3;
/// So many long lines side by side are columns even if few go on in lower case.
const SURE_COLUMN_LINES: usize = 20;
/// A paragraph goes on within one and a half lines, and within an indent.
const CONTINUING_STEP: f32 = 1.7;
const INDENT: f32 = 2.0;

/// Some programs draw columns line by line, straight across the gutter.
pub fn untangle_columns(mut spans: Vec<Span>) -> Vec<Span> {
    let mut next = 1;
    let mut floor = 0;
    while next < spans.len() {
        let (left, right) = (&spans[next - 1], &spans[next]);
        let is_seed = left.rect.right < right.rect.left
            && (left.baseline - right.baseline).abs() < left.size
            && left.words().min(right.words()) >= PROSE_WORDS;
        if !is_seed {
            next += 1;
            continue;
        }
        // A hair left of the right column, so that its own lines do not cross.
        let gutter = right.rect.left - 0.1 * right.size;
        let edges = spans[next..].iter().take(GUTTER_SPANS).map(|span| span.rect.left - 0.1);
        let gutter = edges.filter(|&edge| edge > left.rect.right).fold(gutter, f32::min);
        let crosses = |span: &Span| span.rect.left < gutter && span.rect.right > gutter;
        let start = spans[floor..next].iter().rposition(crosses).map_or(floor, |at| floor + at + 1);
        let end = spans[next..].iter().position(crosses).map_or(spans.len(), |at| next + at);
        if are_tangled_columns(&spans[start..end], gutter) {
            let (left, right): (Vec<_>, Vec<_>) =
                spans[start..end].iter().cloned().partition(|span| span.rect.left < gutter);
            spans.splice(start..end, left.into_iter().chain(untangle_columns(right)));
        }
        (floor, next) = (end, end + 1);
    }
    spans
}

/// Columns differ from a table in that sentences run down both sides.
fn are_tangled_columns(spans: &[Span], gutter: f32) -> bool {
    let is_left = |span: &Span| span.rect.left < gutter;
    let crossings = spans.windows(2).filter(|pair| is_left(&pair[0]) && !is_left(&pair[1])).count();
    let is_prose = |side: bool| {
        let lines: Vec<_> = spans.iter().filter(|span| is_left(span) == side).collect();
        let long = lines.iter().filter(|line| line.words() >= PROSE_WORDS).count();
        let is_small = |c: char| c.is_alphabetic() && !c.is_uppercase();
        let running = lines.iter().filter(|line| line.text.starts_with(is_small)).count();
        long * 10 >= lines.len() * 7
            && (running * 5 >= lines.len() * 2 || crossings >= SURE_COLUMN_LINES)
    };
    let left_lines = spans.iter().filter(|span| is_left(span)).count();
    crossings >= COLUMN_LINES
        && crossings * 2 > left_lines.min(spans.len() - left_lines)
        && is_prose(true)
        && is_prose(false)
}

/// Whether any reader would take `a` before `b`: it lies above it, or is a column to its left.
fn precedes(a: &Region, b: &Region) -> bool {
    let size = a.cells[0][0].size.min(b.cells[0][0].size);
    if a.rect.shared_width(b.rect) > 0.0 {
        return a.rect.bottom < b.rect.top + SLACK * size && a.rect.top < b.rect.top;
    }
    let is_column =
        |region: &Region| region.cells.len() == 1 && region.cells[0].len() >= COLUMN_LINES;
    let is_line = |region: &Region| region.cells.iter().all(|cell| cell.len() == 1);
    a.rect.left < b.rect.left
        && a.rect.shared_height(b.rect) > SLACK * size
        && ((is_column(a) && is_column(b)) || (is_line(a) && is_line(b)))
}

fn continues(above: &Region, below: &Region) -> bool {
    let ([upper], [lower]) = (&above.cells[..], &below.cells[..]) else { return false };
    let (last, first) = (&upper[upper.len() - 1], &lower[0]);
    last.is_line_above(first)
        && first.baseline - last.baseline < CONTINUING_STEP * last.size
        && (last.rect.left - first.rect.left).abs() < INDENT * last.size
        && last.words() >= PROSE_WORDS
}

/// Takes the first region drawn that no other must precede, again and again.
pub fn reading_order(regions: Vec<Region>) -> Vec<Region> {
    if regions.len() > MOST_REGIONS {
        return regions;
    }
    let blockers: Vec<_> =
        regions.iter().map(|b| regions.iter().filter(|a| precedes(a, b)).count()).collect();
    let mut waiting: Vec<(usize, Region)> = blockers.into_iter().zip(regions).collect();
    let mut ordered: Vec<Region> = Vec::new();
    while !waiting.is_empty() {
        let follows = |(blockers, region): &(usize, Region)| {
            *blockers == 0 && ordered.last().is_some_and(|last| continues(last, region))
        };
        let first_free = || waiting.iter().position(|(blockers, _)| *blockers == 0);
        let next = waiting.iter().position(follows).or_else(first_free);
        let (_, region) = waiting.remove(next.unwrap_or(0));
        for (blockers, other) in &mut waiting {
            *blockers = blockers.saturating_sub(usize::from(precedes(&region, other)));
        }
        ordered.push(region);
    }
    ordered
}
