//! Finds the header above a table of amounts, and the columns that each of its cells names.

use super::{
    groups::{self, is_stub, ruled_columns},
    rows::Table,
};
use crate::pdf::{
    page::{PROSE_WORDS, Slot, Span},
    prose,
};

const MOST_LINES: usize = 12;
/// Labels of sections, and the first lines of the first row's label, come between header and amounts.
const MOST_LABELS: usize = 4;
/// The widest step up to the header, and within it.
const BODY_STEP: f32 = 3.6;
const HEADER_STEP: f32 = 2.5;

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
    let mut below = first.baseline;
    for line in higher.chunk_by(|&a, &b| spans[a].is_level_with(spans[b])).rev().take(MOST_LINES) {
        let mut line = line.to_vec();
        line.sort_by(|&a, &b| spans[a].rect.left.total_cmp(&spans[b].rect.left));
        let own = &*spans[line[0]];
        let step = (below - own.baseline) / table.size;
        let is_centred_label = lines.is_empty()
            && table.first_amounts == 1
            && own.rect.right < table.columns.0[1].left - table.size;
        let is_label = line.len() == 1 && (is_stub(table, own) || is_centred_label);
        let is_first_row = lines.is_empty()
            && line.iter().all(|&at| (first_row[0]..first_row[first_row.len() - 1]).contains(&at));
        let has_ended = step > if lines.is_empty() { BODY_STEP } else { HEADER_STEP }
            || prose::is_caption(&own.text)
            || (!is_label && !is_first_row && !names_columns(table, &line, lines.is_empty()));
        // So many lines at the left are text or a form's labels.
        let stub_lines = lines
            .iter()
            .chain(&stubs)
            .chain([&line])
            .filter(|own| is_stub(table, spans[own[0]]))
            .count();
        if has_ended || labels.len() > MOST_LABELS || stub_lines > MOST_LABELS {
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

pub fn of_line(table: &Table, line: Vec<usize>) -> Head {
    Head { cells: tiers(table, &[line]), labels: Vec::new() }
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
        let is_running =
            line.iter().all(|&at| table.spans[at].text.starts_with(char::is_lowercase))
                && is_stub(table, first)
                && first.words() > 1;
        return !is_item
            && !is_running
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
        && (is_own || (!is_title && (is_lowest || !is_units)))
}

/// Lines over the same columns are one cell. A cell lies one row below those that stand above it.
fn tiers(table: &Table, lines: &[Vec<usize>]) -> Vec<(usize, Slot)> {
    /// As many rows as `Grid` joins.
    const LAST_ROW: u32 = 4;
    let mut lowest: Vec<Option<Slot>> = vec![None; table.columns.0.len()];
    let mut cells = Vec::new();
    for (line, reaches) in lines.iter().zip(groups::reaches(table, lines)) {
        for (&at, (first, last)) in line.iter().zip(reaches) {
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
