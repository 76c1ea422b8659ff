//! Finds the header above a table of amounts, and the columns that each of its cells names.

use super::rows::Table;
use crate::pdf::{
    page::{PROSE_WORDS, Rect, Slot, Span},
    prose,
};

const MOST_LINES: usize = 12;
/// Labels of sections, and the first lines of the first row's label, come between header and amounts.
const MOST_LABELS: usize = 4;
/// The widest step up to the header, and within it.
const BODY_STEP: f32 = 3.6;
const HEADER_STEP: f32 = 2.5;
/// How far below its baseline the line lies that shows a cell's width.
const RULE_REACH: f32 = 1.0;
/// Amounts keep to the right of their columns, so a centred name seems off by so much.
const CENTRING: f32 = 2.5;

#[derive(Default)]
pub struct Head {
    pub cells: Vec<(usize, Slot)>,
    /// The lines between it and the first amounts.
    pub labels: Vec<usize>,
}

/// `free` has all that may belong to the table, from the top.
pub fn above(table: &Table, free: &[usize], first_row: &[usize]) -> Head {
    let spans = table.spans;
    let first = &*spans[first_row[first_row.len() - 1]];
    let end = free.partition_point(|&at| spans[at].baseline < first.baseline);
    let higher: Vec<usize> =
        free[..end].iter().copied().filter(|at| !first_row.contains(at)).collect();
    let (mut lines, mut labels, mut stubs) = (Vec::<Vec<usize>>::new(), Vec::new(), Vec::new());
    let (mut below, mut has_ended) = (first.baseline, false);
    for line in higher.chunk_by(|&a, &b| spans[a].is_level_with(spans[b])).rev().take(MOST_LINES) {
        let mut line = line.to_vec();
        line.sort_by(|&a, &b| spans[a].rect.left.total_cmp(&spans[b].rect.left));
        let own = &*spans[line[0]];
        let step = (below - own.baseline) / table.size;
        let is_label = line.len() == 1 && is_stub(table, own);
        let is_first_row = lines.is_empty()
            && line.iter().all(|&at| (first_row[0]..first_row[first_row.len() - 1]).contains(&at));
        has_ended |= step > if lines.is_empty() { BODY_STEP } else { HEADER_STEP }
            || prose::is_caption(&own.text)
            || (!is_label && !is_first_row && !names_columns(table, &line, lines.is_empty()));
        if has_ended || labels.len() > MOST_LABELS || stubs.len() > 2 {
            break;
        }
        below = own.baseline;
        match (is_label || is_first_row, lines.is_empty()) {
            (true, true) => labels.extend(line),
            // It is part of the header only if that goes on above it.
            (true, false) => stubs.push(line),
            (false, _) => {
                lines.append(&mut stubs);
                lines.push(line);
            }
        }
    }
    if lines.is_empty() {
        // With no header to show where the table starts, only a label's own lines are taken.
        let mut next = first_row[0];
        labels.retain(|&at| {
            let is_own = table.is_tight(spans[at], spans[next])
                && prose::runs_on(&spans[at].text, &spans[next].text);
            next = if is_own { at } else { next };
            is_own
        });
    }
    lines.reverse();
    Head { cells: tiers(table, &lines), labels }
}

/// Whether it stands over the labels, and no further.
fn is_stub(table: &Table, span: &Span) -> bool {
    let columns = &table.columns.0;
    span.rect.left < columns[0].right.min(columns[0].left + 6.0 * table.size)
        && span.rect.right < columns[1].left + table.size
}

fn names_columns(table: &Table, line: &[usize], is_lowest: bool) -> bool {
    let columns = &table.columns.0;
    let whole = table.columns.around(0, columns.len() - 1);
    let first = &*table.spans[line[0]];
    let is_prose = |span: &Span| {
        span.words() > 3 * PROSE_WORDS
            || (span.rect.left < columns[0].centre()
                && span.rect.right > columns[table.first_amounts].centre())
    };
    let [_] = line else {
        let is_item =
            line.len() == 2 && (prose::is_bullet(&first.text) || prose::is_numbering(&first.text));
        return !is_item
            && !line
                .iter()
                .skip(usize::from(is_stub(table, first)))
                .any(|&at| is_prose(table.spans[at]));
    };
    let is_title = (first.rect.centre() - whole.centre()).abs() < table.size
        || first.rect.left < columns[0].right - table.size;
    let is_own = ruled_columns(table, line, 0).is_some();
    let is_units = prose::states_units(&first.text);
    !is_prose(first)
        && !first.text.ends_with('.')
        && (is_own
            || (!is_title && (is_lowest || !is_units))
            || (is_lowest && is_units && !is_title))
}

/// The columns above the line that is drawn under this cell alone.
fn ruled_columns(table: &Table, line: &[usize], position: usize) -> Option<(usize, usize)> {
    let own = &*table.spans[line[position]];
    let mut under =
        table.rules.level.between(own.baseline, own.baseline + RULE_REACH * own.size).iter();
    let rule = under.rfind(|rule| rule.covers(own.rect.centre()))?;
    if line.iter().filter(|&&at| rule.covers(table.spans[at].rect.centre())).count() > 1 {
        return None;
    }
    let columns = &table.columns.0;
    let first = columns.iter().position(|column| rule.covers(column.centre()))?;
    let last = columns.iter().rposition(|column| rule.covers(column.centre()))?;
    // An underline is as long as its text, and says nothing of columns.
    (first > 0 && rule.end - rule.start > own.rect.width() + own.size / 2.0)
        .then_some((first, last))
}

/// Whether the span is a line of a cell that goes on below it or beside others of its kind.
fn is_wrapped(table: &Table, at: usize, lower: &[usize]) -> bool {
    let own = &*table.spans[at];
    let goes_on = lower.contains(&(at + 1)) && {
        let next = &*table.spans[at + 1];
        table.is_tight(own, next) && own.rect.shared_width(next.rect) > 0.0
    };
    table.columns.touched(own.rect).len() <= 1
        && (goes_on
            || lower
                .iter()
                .any(|&other| table.spans[other].baseline - own.baseline < 0.9 * own.size))
}

/// The first and last column of each span of the line. `lower` are the header's spans below it.
fn reaches(table: &Table, line: &[usize], lower: &[usize]) -> Vec<(usize, usize)> {
    let (spans, columns) = (table.spans, table.columns);
    let count = columns.0.len();
    let own = |&at: &usize| {
        let (touched, nearest) = (columns.touched(spans[at].rect), columns.nearest(spans[at].rect));
        let covers = |column: &usize| {
            columns.0[*column].shared_width(spans[at].rect) > 0.3 * columns.0[*column].width()
        };
        match touched.filter(|&column| column > 0).filter(covers).collect::<Vec<_>>()[..] {
            _ if is_stub(table, spans[at]) => (0, 0),
            [first, .., last] => (first, last),
            // The space left of the first amounts is theirs.
            _ if nearest == 0 && spans[at].rect.left > columns.0[0].right => (1, 1),
            _ => (nearest, nearest),
        }
    };
    let mut reaches: Vec<_> = line.iter().map(own).collect();
    let is_group = |position: &usize| {
        let at = line[*position];
        reaches[*position].0 > 0
            && (!lower.is_empty() || line.len() + 1 < count)
            && !is_wrapped(table, at, lower)
    };
    let groups: Vec<usize> = (0..line.len()).filter(is_group).collect();
    // From the right, where amounts end, each takes the widest stretch that it is centred over.
    for &position in groups.iter().rev() {
        let (rect, (first, last)) = (spans[line[position]].rect, reaches[position]);
        if let Some(ruled) = ruled_columns(table, line, position) {
            reaches[position] = ruled;
            continue;
        }
        let from = position
            .checked_sub(1)
            .map_or(0, |before| reaches[before].1 + 1)
            .max(table.first_amounts.min(first));
        let to = reaches.get(position + 1).map_or(count, |next| next.0);
        let is_centred = |&(first, last): &(usize, usize)| {
            let stretch: Rect = columns.around(first, last);
            (stretch.centre() - rect.centre()).abs()
                < (CENTRING * table.size)
                    .min(0.35 * stretch.width() / (last - first + 1) as f32 + 0.5 * table.size)
        };
        // One that stands alone over a single column names only that, unless it leaves none out.
        let is_likely = |&(start, end): &(usize, usize)| {
            first < last
                || columns.touched(rect).len() != 1
                || (end + 1 == to && (position > 0 || start == from))
        };
        let stretches = (from..=first).flat_map(|start| (last..to).map(move |end| (start, end)));
        let is_units = line.len() <= 2 && prose::states_units(&spans[line[position]].text);
        let widest =
            stretches.filter(is_centred).filter(is_likely).max_by_key(|(start, end)| end - start);
        if !lower.is_empty() || is_units || columns.touched(rect).len() != 1 {
            reaches[position] = widest.unwrap_or((first, last));
        }
    }
    reaches
}

/// Lines over the same columns are one cell. A cell lies one row below those that stand above it.
fn tiers(table: &Table, lines: &[Vec<usize>]) -> Vec<(usize, Slot)> {
    /// As many rows as `Grid` joins.
    const LAST_ROW: u32 = 4;
    let mut lowest: Vec<Option<Slot>> = vec![None; table.columns.0.len()];
    let mut cells = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let lower = lines[index + 1..].concat();
        for (&at, (first, last)) in line.iter().zip(reaches(table, line, &lower)) {
            let columns = (first as u32, last as u32);
            let over = &mut lowest[first..=last];
            let same = over[0].filter(|slot| {
                slot.columns == columns && over.iter().all(|other| *other == over[0])
            });
            let row =
                over.iter().flatten().map(|slot| slot.rows.0 + 1).max().unwrap_or(0).min(LAST_ROW);
            let slot =
                same.unwrap_or(Slot { rows: (row, row), columns, is_header: true, table: 0 });
            over.fill(Some(slot));
            cells.push((at, slot));
        }
    }
    cells
}
