//! Finds tables in three ways, the surest first: by their ruled lines, by their columns of
//! amounts, and by the order in which their cells are drawn.

mod aligned;
mod amounts;
mod boxed;
mod columns;
mod drawn;
mod groups;
mod header;
mod rows;
mod ruled;
mod shape;
mod write;

use super::{
    page::{Slot, Span},
    region::Draft,
    rules::Rules,
};
pub use drawn::{arrange, gather_stray_cells, rows_of_columns};
pub use write::Tables;

/// Gives a slot to each span that is in a ruled table or in one of amounts.
pub fn find(lines: &mut [Vec<Span>], rules: &Rules) {
    lines.iter_mut().for_each(amounts::join_signs);
    let lengths: Vec<_> = lines.iter().map(Vec::len).collect();
    let mut spans: Vec<&mut Span> = lines.iter_mut().flatten().collect();
    let mut count = 0;
    let mut claim = |spans: &mut [&mut Span], cells: Vec<(usize, Slot)>| {
        for (index, slot) in cells {
            spans[index].slot = Some(Slot { table: count, ..slot });
            amounts::tighten(&mut spans[index].text);
        }
        count += 1;
    };
    for frame in ruled::frames(rules) {
        if let Some(cells) = frame.cells(&spans, rules) {
            claim(&mut spans, cells);
        }
    }
    for seeds in aligned::candidates(&spans, &lengths) {
        if let Some(cells) = aligned::cells(&spans, &seeds, rules) {
            claim(&mut spans, cells);
        }
    }
}

/// One draft for each table that `find` found, from the top.
pub fn gather(mut spans: Vec<Span>) -> Vec<Draft> {
    let slot = |span: &Span| span.slot.unwrap_or_default();
    let place = |span: &Span| (slot(span).table, slot(span).rows.0, slot(span).columns.0);
    spans.sort_by(|a, b| place(a).cmp(&place(b)).then(a.baseline.total_cmp(&b.baseline)));
    let table = |spans: &mut [Span]| {
        let cells = spans.chunk_by_mut(|a, b| place(a) == place(b)).map(|cell| {
            for line in cell.chunk_by_mut(Span::is_level_with) {
                line.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
            }
            (slot(&cell[0]), cell.iter_mut().map(std::mem::take).collect())
        });
        Draft::table(cells.collect())
    };
    let mut tables: Vec<_> =
        spans.chunk_by_mut(|a, b| slot(a).table == slot(b).table).map(table).collect();
    tables.sort_by(|a, b| a.column.top.total_cmp(&b.column.top));
    tables
}
