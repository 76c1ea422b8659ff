//! Judges whether boxes of text are a table, and finds its header and the rows that have no line.

use super::amounts::{is_amount, is_period};
use crate::pdf::page::{Slot, Span};

const MOST_HEADER_ROWS: usize = 4;
/// A box with more lines holds a column of the page, unless its table has several rows.
const MOST_LINES: usize = 30;
/// A box of a form holds a label and its value. With more lines, it is a part of the form.
const FIELD_LINES: usize = 4;
/// Less of a frame is covered by text if it is the grid of a chart.
const LEAST_INK: f32 = 0.025;

pub struct Cell<'a> {
    pub slot: Slot,
    /// The edge of its box.
    pub right: f32,
    /// Each with its index, in the order drawn.
    pub lines: Vec<(usize, &'a Span)>,
}

impl Cell<'_> {
    fn spans(&self) -> impl Iterator<Item = &Span> {
        self.lines.iter().map(|&(_, span)| span)
    }

    /// Whether it holds the cells of several columns.
    fn is_unparted(&self) -> bool {
        let is_beside = |pair: &[(usize, &Span)]| {
            let (left, right) = (pair[0].1, pair[1].1);
            left.is_level_with(right)
                && right.rect.left - left.rect.right > right.size
                && is_amount(&right.text)
        };
        self.lines.windows(2).any(is_beside)
            || self.spans().any(|line| line.rect.right > self.right + 2.0 * line.size)
    }

    /// Whether it has amounts above each other, other than one that wraps or has its margin of error.
    fn is_stack(&self) -> bool {
        const WRAPPING_BYTES: usize = 10;
        let is_own = |pair: &[(usize, &Span)]| {
            let (above, below) = (pair[0].1, pair[1].1);
            !above.is_level_with(below)
                && (above.text.len() < WRAPPING_BYTES || below.text.len() * 2 > above.text.len())
        };
        self.lines.len() > 1
            && self.spans().all(|line| is_amount(&line.text))
            && self.lines.windows(2).all(is_own)
            && (self.lines.len() > 2 || !self.lines[1].1.text.starts_with(['(', '[', '±']))
    }
}

/// `cells` come row by row, and `area` is that of their frame.
pub fn slots(cells: Vec<Cell>, area: f32) -> Option<Vec<(usize, Slot)>> {
    let rows: Vec<&[Cell]> = cells.chunk_by(|a, b| a.slot.rows.0 == b.slot.rows.0).collect();
    let inked: f32 =
        cells.iter().flat_map(Cell::spans).map(|line| line.rect.width() * line.rect.height()).sum();
    let full = rows.iter().filter(|row| row.len() > 1).count();
    let tallest = cells.iter().map(|cell| cell.lines.len()).max()?;
    // With a line only under the header, the whole body is one row of tall boxes.
    let is_unruled = rows.len() == 2
        && rows[1].iter().all(|cell| cell.lines.len() > 2)
        && rows[1][0].spans().all(|line| line.words() < 3);
    if full < 2
        || full * 3 < rows.len()
        || inked < LEAST_INK * area
        || cells.iter().filter(|cell| cell.is_unparted()).count() * 8 > cells.len()
        || (tallest > MOST_LINES && rows.len() <= 3)
        || is_unruled
    {
        return None;
    }
    let header = header_rows(&rows);
    let body = || rows[header..].iter().copied().flatten();
    let wide =
        body().filter(|cell| cell.slot.columns.0 > 0 && cell.slot.columns.0 < cell.slot.columns.1);
    // The boxes of a form share no columns.
    if wide.count() * 3 > body().count() {
        return (tallest <= FIELD_LINES).then(|| in_order(&rows));
    }
    let baselines: Vec<Vec<&Span>> = rows
        .iter()
        .enumerate()
        .map(|(at, row)| if at < header { Some(Vec::new()) } else { inner_rows(row) })
        .collect::<Option<_>>()?;
    // By ruled row: how many rows without a line are in it and above it.
    let mut added = vec![0; cells.iter().map(|cell| cell.slot.rows.1 as usize + 1).max()?];
    for (row, inner) in rows.iter().zip(&baselines) {
        added[row[0].slot.rows.0 as usize] = inner.len().saturating_sub(1) as u32;
    }
    (1..added.len()).for_each(|at| added[at] += added[at - 1]);
    let mut slots = Vec::new();
    for (at, (row, inner)) in rows.iter().zip(&baselines).enumerate() {
        for cell in *row {
            let (first, last) = cell.slot.rows;
            let whole = (
                first + first.checked_sub(1).map_or(0, |above| added[above as usize]),
                last + added[last as usize],
            );
            let is_parted =
                cell.lines.len() > 1 || is_amount(&cell.lines[0].1.text) && cell.slot.columns.0 > 0;
            slots.extend(cell.lines.iter().map(|&(index, line)| {
                let level =
                    inner.iter().position(|other| other.is_level_with(line)).filter(|_| is_parted);
                let rows = level.map_or(whole, |own| (whole.0 + own as u32, whole.0 + own as u32));
                (index, Slot { rows, is_header: at < header, ..cell.slot })
            }));
        }
    }
    Some(slots)
}

/// A line of each row that lies within this ruled one, or none if it is one row. `None` if unclear.
fn inner_rows<'a>(row: &'a [Cell]) -> Option<Vec<&'a Span>> {
    let stacks = || row.iter().filter(|cell| cell.is_stack());
    let Some(tallest) = stacks().max_by_key(|cell| cell.lines.len()) else {
        return Some(Vec::new());
    };
    let has_labels = row[0].lines.len() >= tallest.lines.len() && !row[0].is_stack();
    if stacks().count() < 2 && !has_labels {
        return Some(Vec::new());
    }
    let mut lines: Vec<_> = tallest.spans().collect();
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let is_level = |own: &Span| lines.iter().any(|line| line.is_level_with(own));
    row.iter().all(|cell| cell.lines.len() == 1 || cell.spans().all(is_level)).then_some(lines)
}

fn in_order(rows: &[&[Cell]]) -> Vec<(usize, Slot)> {
    let mut slots = Vec::new();
    for (number, row) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(*row) {
            let slot =
                Slot { rows: (number, number), columns: (column, column), ..Slot::default() };
            slots.extend(cell.lines.iter().map(|&(index, _)| (index, slot)));
        }
    }
    slots
}

/// How many of the rows are the header, with the title above it.
fn header_rows(rows: &[&[Cell]]) -> usize {
    const NAME_LINES: usize = 6;
    const NAME_BYTES: usize = 120;
    let lines = |at: usize| rows[at].iter().flat_map(Cell::spans);
    let has_amounts = |at: usize| {
        let is_number = |line: &Span| is_amount(&line.text) && !is_period(&line.text);
        rows.get(at).is_some_and(|row| row.iter().any(|cell| cell.spans().all(is_number)))
    };
    let is_name = |cell: &Cell| {
        cell.lines.len() <= NAME_LINES
            && cell.spans().map(|line| line.text.len()).sum::<usize>() < NAME_BYTES
    };
    let could_name =
        |at: usize| at + 1 < rows.len() && !has_amounts(at) && rows[at].iter().all(is_name);
    let is_bold = |at: usize| lines(at).all(|line| line.bold);
    let start = rows.iter().take(3).position(|row| row.len() > 1).unwrap_or(0);
    let is_plain =
        rows[start].len() > 2 && !lines(start).any(|line| line.text.ends_with([':', '.']));
    let stands_out = is_bold(start) && !is_bold(rows.len() - 1);
    // Of two columns, the first row is as often a field like the others.
    let heads_amounts = (start + 1..start + 3).filter(|&at| has_amounts(at)).count()
        > usize::from(rows[start].len() == 2 && rows.len() > start + 2);
    if !(could_name(start) && (stands_out || is_plain || heads_amounts)) {
        return 0;
    }
    let is_grouped = |at: usize| {
        let below = |Slot { columns, .. }: Slot| {
            rows[at]
                .iter()
                .filter(|own| (columns.0..=columns.1).contains(&own.slot.columns.0))
                .count()
        };
        rows[at - 1].iter().any(|cell| below(cell.slot) > 1)
    };
    (start + 1..MOST_HEADER_ROWS)
        .find(|&at| !(could_name(at) && is_grouped(at)))
        .unwrap_or(MOST_HEADER_ROWS)
}
