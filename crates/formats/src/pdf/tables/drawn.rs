//! Tables that show by the order in which their cells are drawn: row by row, or column by column.

use super::columns::Columns;
use crate::{
    pdf::{
        page::{PROSE_WORDS, Slot, Span, bounds},
        prose,
        region::{Draft, Region, Stack},
    },
    table::{could_be_header, is_numeric},
};
use citelet_document::BlockKind;

/// Fewer numbers above each other do not show a column.
const COLUMN_CELLS: usize = 3;
/// The rows above and below that are searched for a header, or for a table's width.
const NEARBY_ROWS: usize = 3;
/// A column may reach so many lines beyond its neighbour's numbers, with its header and its total.
const OUTER_LINES: usize = 4;
/// A stray cell is drawn on its row's very baseline.
const BASELINE_TOLERANCE: f32 = 0.2;

fn is_most(part: usize, whole: usize) -> bool {
    part * 3 >= whole * 2
}

/// Redraws row by row the tables that were drawn column by column. A stack of numbers gives them away.
pub fn rows_of_columns(mut stacks: Vec<Stack>) -> Vec<Span> {
    for seed in 0..stacks.len() {
        let column = &stacks[seed];
        let numbers = column.iter().filter(|line| is_numeric(&line.text)).count();
        if column.len() < COLUMN_CELLS || !is_most(numbers, column.len()) {
            continue;
        }
        let members: Vec<usize> =
            (0..stacks.len()).filter(|&at| is_beside(&stacks[at], column)).collect();
        let others = || members.iter().filter(|&&at| at != seed).flat_map(|&at| &stacks[at]);
        let in_rows =
            column.iter().filter(|cell| others().any(|line| line.is_level_with(cell))).count();
        if !members.contains(&seed) || !is_most(in_rows, column.len()) {
            continue;
        }
        let mut spans: Vec<Span> =
            members.iter().flat_map(|&at| std::mem::take(&mut stacks[at])).collect();
        spans.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        for row in spans.chunk_by_mut(Span::is_level_with) {
            row.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
        }
        stacks[members[0]] = spans;
    }
    stacks.into_iter().flatten().collect()
}

/// Whether the stack's lines lie level with the column's, and are cells rather than prose.
fn is_beside(stack: &[Span], column: &[Span]) -> bool {
    let (top, bottom) = (column[0].rect.top, column[column.len() - 1].rect.bottom);
    let within = || stack.iter().filter(|own| own.rect.bottom > top && own.rect.top < bottom);
    let level = within().filter(|line| column.iter().any(|cell| cell.is_level_with(line))).count();
    let running = stack.windows(2).filter(|pair| {
        pair[0].words() > PROSE_WORDS && prose::runs_on(&pair[0].text, &pair[1].text)
    });
    level > 0
        && is_most(level, within().count())
        && stack.len() <= within().count() + OUTER_LINES
        && running.count() * 3 < stack.len()
}

/// Spreadsheets draw cells with mixed formatting after all the others. Each goes back to its row.
pub fn gather_stray_cells(regions: &mut Vec<Region>) {
    let mut rows: Vec<usize> =
        (0..regions.len()).filter(|&at| regions[at].cells.len() > 2).collect();
    for stray in 0..regions.len() {
        let row_of = |line: &Span| {
            let has_room = |&row: &usize| {
                let cells = &regions[row].cells;
                (cells[0][0].baseline - line.baseline).abs() < BASELINE_TOLERANCE * line.size
                    && cells.iter().flatten().all(|cell| cell.rect.shared_width(line.rect) < 0.0)
            };
            let found = rows.iter().position(has_room)?;
            // Beside the table, it would be the text of another column.
            let near = rows[found.saturating_sub(NEARBY_ROWS)..].iter().take(2 * NEARBY_ROWS + 1);
            let near = near.flat_map(|&row| regions[row].cells.iter().flatten());
            (bounds(near).shared_width(line.rect) > 0.5 * line.rect.width()).then_some(rows[found])
        };
        let lines = regions[stray].cells.iter().flatten();
        // Several cells with words may be a row of another table beside this one.
        if regions[stray].cells.len() > 1 && !lines.clone().all(|line| is_numeric(&line.text)) {
            continue;
        }
        let Some(targets) = lines.map(row_of).collect::<Option<Vec<_>>>() else { continue };
        rows.retain(|&row| row != stray);
        for (line, row) in
            std::mem::take(&mut regions[stray].cells).into_iter().flatten().zip(targets)
        {
            let cells = &mut regions[row].cells;
            let column = cells.partition_point(|cell| cell[0].rect.left < line.rect.left);
            cells.insert(column, vec![line]);
        }
    }
    regions.retain(|region| !region.cells.is_empty());
}

/// Makes one draft of each run of rows.
pub fn arrange(drafts: Vec<Draft>) -> Vec<Draft> {
    let is_row = |draft: &Draft| draft.kind == BlockKind::TableRow;
    let mut arranged = Vec::new();
    let mut drafts = drafts.into_iter().peekable();
    while let Some(first) = drafts.next() {
        if !is_row(&first) {
            arranged.push(first);
            continue;
        }
        let mut rows = vec![first];
        rows.extend(std::iter::from_fn(|| drafts.next_if(is_row)));
        let header = (1..rows.len())
            .take(NEARBY_ROWS)
            .position(|next| is_header(&rows[next - 1], &rows[next]));
        let below = rows.split_off(header.unwrap_or(0));
        arranged.extend((!rows.is_empty()).then(|| table(rows, false)));
        arranged.push(table(below, header.is_some()));
    }
    arranged
}

/// Gives each cell its column, so that empty cells keep their place.
fn table(rows: Vec<Draft>, has_header: bool) -> Draft {
    let rects: Vec<Vec<_>> =
        rows.iter().map(|row| row.cells.iter().map(bounds).collect()).collect();
    let columns = Columns::of(&rects, rows[0].first().size);
    let widest = rects.iter().map(Vec::len).max().unwrap_or(0);
    // Rows that share no columns, such as a chart's labels, would come out as mostly empty cells.
    let is_clear = columns.0.len() <= widest + widest / 4;
    let mut cells = Vec::new();
    for ((number, row), rects) in (0..).zip(rows).zip(rects) {
        let mut places: Vec<usize> = rects.iter().map(|&rect| columns.first(rect)).collect();
        if !is_clear || !places.is_sorted_by(|a, b| a < b) {
            places = (0..places.len()).collect();
        }
        let slot = |column: usize| Slot {
            rows: (number, number),
            columns: (column as u32, column as u32),
            is_header: has_header && number == 0,
            table: 0,
        };
        cells.extend(places.into_iter().map(slot).zip(row.cells));
    }
    Draft::table(cells)
}

fn is_header(row: &Draft, next: &Draft) -> bool {
    let is_worded = |draft: &Draft| could_be_header(draft.spans().map(|line| &*line.text));
    let is_bold = |draft: &Draft| draft.spans().all(|line| line.bold);
    let stands_out = !is_worded(next) || (is_bold(row) && !is_bold(next));
    is_worded(row) && stands_out && row.cells.len() + 1 >= next.cells.len()
}
