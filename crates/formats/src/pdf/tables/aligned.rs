//! Tables that show by their amounts standing above each other, as financial statements do.

use super::{
    amounts::{is_amount, is_period},
    columns::Columns,
    header, rows,
    shape::{self, Seed, around, level_with},
};
use crate::pdf::{
    page::{PROSE_WORDS, Rect, Slot, Span},
    prose,
    rules::Rules,
};
use std::ops::Range;

/// The widest step from line to line within a table, which may have an empty row.
const WIDEST_STEP: f32 = 3.6;
/// The most lines between two rows of amounts: labels of sections, and the lines of a wrapped cell.
const MOST_BETWEEN: usize = 8;
/// Bounds the comparison of each table with each span of its page.
const MOST_TABLES: usize = 200;

/// The runs of rows whose amounts line up. `lengths` cuts the spans into lines.
pub fn candidates(spans: &[&mut Span], lengths: &[usize]) -> Vec<Vec<Seed>> {
    let mut tables: Vec<Vec<Seed>> = Vec::new();
    let mut start = 0;
    // The lines since the last row, and where the amounts of the open table are.
    let (mut between, mut area) = (Vec::new(), Rect::default());
    for &length in lengths {
        let line = start..start + length;
        start += length;
        let mut seed: Seed = line
            .clone()
            .filter(|&at| spans[at].slot.is_none() && is_amount(&spans[at].text))
            .collect();
        // A number that opens a line of words is its label, unless it is where amounts are.
        let is_label =
            |at: usize| at == line.start && length > 1 && !is_amount(&spans[at + 1].text);
        seed.retain(|&at| !is_label(at));
        let names_columns =
            seed.iter().filter(|&&at| is_period(&spans[at].text)).count() * 2 > seed.len();
        if seed.is_empty() || names_columns {
            between.push(line);
            continue;
        }
        let own = around(spans, seed.iter().copied());
        let goes_on = tables.last().and_then(|table| table.last()).is_some_and(|last| {
            let last = &spans[last[last.len() - 1]];
            let (top, bottom) = (last.baseline, spans[seed[0]].baseline);
            let is_between = |at: &usize| {
                (top + 0.7 * last.size..bottom - 0.7 * last.size).contains(&spans[*at].baseline)
            };
            let lines = between.iter().filter(|line: &&Range<usize>| is_between(&line.start));
            let lines: Vec<_> = lines.take(MOST_BETWEEN + 1).cloned().collect();
            bottom > top
                && own.shared_width(area) > 0.0
                && lines.len() <= MOST_BETWEEN
                && has_no_wide_step(
                    top,
                    lines.iter().map(|line| spans[line.start].baseline),
                    bottom,
                    last.size,
                )
                && !lines.iter().any(|line| interrupts(&spans[line.clone()], last.rect, area))
        });
        // The first amounts of a row may be its label, such as a year or a range.
        let own = if seed[0] == line.start && seed.len() > 1 {
            around(spans, seed[1..].iter().copied())
        } else {
            own
        };
        match tables.last_mut().filter(|_| goes_on) {
            Some(table) => {
                area = Rect::around([area, own]);
                table.push(seed);
            }
            None => {
                area = own;
                tables.push(vec![seed]);
            }
        }
        between.clear();
    }
    tables.retain(|table| table.iter().map(Vec::len).sum::<usize>() > 1);
    tables.truncate(MOST_TABLES);
    tables
}

fn has_no_wide_step(top: f32, lines: impl Iterator<Item = f32>, bottom: f32, size: f32) -> bool {
    let mut baselines: Vec<_> = lines.chain([top, bottom]).collect();
    baselines.sort_by(f32::total_cmp);
    baselines.windows(2).all(|pair| pair[1] - pair[0] < WIDEST_STEP * size)
}

/// Whether a line without amounts is prose or a new header, and so no row of the table above it.
fn interrupts(line: &[&mut Span], last_amount: Rect, area: Rect) -> bool {
    let first = &line[0];
    let is_prose = first.rect.left < area.left
        && first.rect.right > area.left.max(last_amount.left.min(area.centre()))
        && first.words() > 2 * PROSE_WORDS;
    let over_amounts = || {
        line.iter().filter(|span| {
            span.rect.shared_width(last_amount) > 0.0
                || span.rect.left >= area.left && span.rect.left < area.right
        })
    };
    let names_columns = over_amounts()
        .any(|span| is_period(&span.text) || (span.bold && span.rect.left > first.rect.right))
        || (first.rect.left > area.left - 2.0 * first.size
            && over_amounts().next().is_some()
            && (first.bold || line.len() > 1));
    is_prose || names_columns || prose::is_caption(&first.text)
}

/// The slots of the table that has these rows of amounts, if it is one.
pub fn cells(spans: &[&mut Span], seeds: &[Seed], rules: &Rules) -> Option<Vec<(usize, Slot)>> {
    if seeds.iter().flatten().any(|&at| spans[at].slot.is_some()) {
        return None;
    }
    let size = spans[seeds[0][0]].size;
    let mut free: Vec<usize> = (0..spans.len()).filter(|&at| spans[at].slot.is_none()).collect();
    free.sort_by(|&a, &b| spans[a].baseline.total_cmp(&spans[b].baseline));
    let area = shape::area(spans, &free, seeds);
    let mut rows: Vec<Vec<usize>> = Vec::new();
    for seed in seeds {
        let level = level_with(spans, &free, spans[seed[0]]);
        let mut row: Vec<_> = level.filter(|&at| spans[at].rect.shared_width(area) > 0.0).collect();
        row.sort_by(|&a, &b| spans[a].rect.left.total_cmp(&spans[b].rect.left));
        rows.push(row);
    }
    let rects = |row: &Vec<usize>| row.iter().map(|&at| spans[at].rect).collect();
    let columns = Columns::of(&rows.iter().map(rects).collect::<Vec<_>>(), size);
    if !shape::is_tabular(spans, seeds, &rows, &columns) {
        return None;
    }
    let near = |at: &usize| spans[*at].rect.shared_width(area) > 0.0;
    let free: Vec<usize> = free.into_iter().filter(near).collect();
    let first = seeds
        .iter()
        .flatten()
        .map(|&at| columns.nearest(spans[at].rect))
        .filter(|&at| at > 0)
        .min()?;
    let table = rows::Table { spans, columns: &columns, rules, first_amounts: first, size };
    let mut head = header::above(&table, &free, &rows[0]);
    // Numbers name the columns if they alone have no label.
    let has_label = |row: &Vec<usize>| table.column_of(row[0]) == 0;
    let are_amounts = seeds[0].len() > 1 && is_amount(&spans[rows[0][0]].text);
    if head.cells.is_empty()
        && are_amounts
        && rows.len() > 2
        && !has_label(&rows[0])
        && rows[1..].iter().all(has_label)
    {
        head = header::of_line(&table, rows.remove(0));
    }
    if head.cells.is_empty() && (seeds.len() < 2 || seeds.iter().map(Vec::len).sum::<usize>() < 3) {
        return None;
    }
    let mut cells = head.cells;
    let first_row = cells.iter().map(|(_, slot)| slot.rows.1 + 1).max().unwrap_or(0);
    let mut body = table.body(&free, rows, head.labels, first_row);
    table.spread_labels(&mut body);
    cells.extend(body);
    Some(cells)
}
