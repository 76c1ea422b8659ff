//! A table on a slide is only a group of rectangles and lines.

use crate::{
    reading_order::Bounds,
    table::{Grid, Header},
    writer::Writer,
};
use citelet_document::Result;

/// In eighths of a point. Edges that lie closer are meant to be the same.
const SLACK: f32 = 4.0;

fn distinct(edges: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable_by(f32::total_cmp);
    edges.dedup_by(|later, kept| *later - *kept <= SLACK);
    edges
}

/// The first and last of the rows or columns with these `starts` that a cell covers.
fn covered(starts: &[f32], start: f32, length: f32) -> (u32, u32) {
    let index = |at: f32| starts.partition_point(|&own| own <= at).saturating_sub(1) as u32;
    (index(start), index(start + length - SLACK - 1.0).max(index(start)))
}

pub fn write(mut cells: Vec<(Bounds, String)>, out: &mut Writer) -> Result<()> {
    cells.retain(|(own, text)| own.width.min(own.height) > SLACK || !text.is_empty());
    let tops = distinct(cells.iter().map(|(own, _)| own.top));
    let lefts = distinct(cells.iter().map(|(own, _)| own.left));
    let place =
        |own: &Bounds| (covered(&tops, own.top, own.height), covered(&lefts, own.left, own.width));
    let mut cells: Vec<_> = cells.iter().map(|(own, text)| (place(own), text.clone())).collect();
    cells.sort_by_key(|((rows, columns), _)| (rows.0, columns.0));
    let mut grid = Grid::default();
    for same in cells.chunk_by(|a, b| (a.0.0.0, a.0.1.0) == (b.0.0.0, b.0.1.0)) {
        let (rows, columns) = same[0].0;
        grid.merge(rows.0..=rows.1, columns.0..=columns.1);
        grid.set(rows.0, columns.0, &Vec::from_iter(same.iter().map(|own| &*own.1)).join("\n"))?;
    }
    grid.write(Header::Guessed, out)
}
