use crate::{
    clean::{is_one_of, plain_timestamp},
    errors::check_size,
    limits,
    table::{Grid, Header},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;
use std::collections::HashMap;

/// What a table needs of the reader of the text in it and around it.
pub trait CellReader<'a> {
    fn line_of(&mut self, element: Element<'a>, out: &mut Writer) -> Result<String>;
    fn turn_page(&mut self);
}

/// Writes a table of a text or a slide.
pub fn write<'a>(
    reader: &mut impl CellReader<'a>,
    table: Element<'a>,
    out: &mut Writer,
) -> Result<()> {
    let is_marked = table.child("table-header-rows").is_some();
    grid(reader, table, out)?
        .write(if is_marked { Header::Marked(2) } else { Header::Guessed }, out)
}

pub fn grid<'a>(
    reader: &mut impl CellReader<'a>,
    table: Element<'a>,
    out: &mut Writer,
) -> Result<Grid> {
    let is_group =
        |node: Element| is_one_of(node.name(), "table-header-rows table-rows table-row-group");
    let count = |element: Element, name| element.number(name).unwrap_or(1u32).max(1);
    let mut grid = Grid::default();
    // By column: the last row that a cell reaches down to, and its text, which each row repeats.
    let mut spanning = HashMap::<u32, (u32, String)>::new();
    let mut number = 1u32;
    // Counted ahead, so that a cell repeated without end is refused at once.
    let mut repeated = 0u64;
    for row in table.walk(is_group) {
        if row.name() == "soft-page-break" {
            reader.turn_page();
        }
        if row.name() != "table-row" {
            continue;
        }
        let mut cells = Vec::new();
        let mut column = 0u32;
        for cell in row.children().filter(|cell| cell.name().ends_with("table-cell")) {
            let text = match spanning.get(&column).filter(|(last, _)| *last >= number) {
                Some((_, text)) => text.clone(),
                None => text_of(reader, cell, out)?,
            };
            let below = count(cell, "number-rows-spanned") - 1;
            if below > 0 {
                spanning.insert(column, (number.saturating_add(below), text.clone()));
            }
            let end = column.saturating_add(count(cell, "number-columns-repeated"));
            if !text.is_empty() {
                cells.push((column..end, text));
            }
            column = end;
        }
        // Sheets end in a million repeats of an empty row.
        let end = number.saturating_add(count(row, "number-rows-repeated"));
        let sizes = cells.iter().map(|(span, text)| span.len() as u64 * (text.len() as u64 + 3));
        repeated =
            repeated.saturating_add(sizes.sum::<u64>().saturating_mul(u64::from(end - number)));
        check_size("The text of a table", repeated, limits::TABLE_BYTES)?;
        for repeat in (number..end).take_while(|_| !cells.is_empty()) {
            for (columns, text) in &cells {
                columns.clone().try_for_each(|column| grid.set(repeat, column, text))?;
            }
        }
        number = end;
    }
    Ok(grid)
}

fn text_of<'a>(
    reader: &mut impl CellReader<'a>,
    cell: Element<'a>,
    out: &mut Writer,
) -> Result<String> {
    let shown = reader.line_of(cell, out)?;
    Ok(match cell.attribute("date-value") {
        Some(date) => plain_timestamp(date),
        // A column that is too narrow shows ### for its number.
        None if shown.chars().all(|c| c == '#') => {
            cell.attribute("value").map_or(shown, String::from)
        }
        None => shown,
    })
}
