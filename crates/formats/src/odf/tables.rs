//! The tables of texts and slides, and the cells of sheets.

use crate::{
    clean::{is_one_of, plain_timestamp},
    errors::check_size,
    limits,
    runs::{HIDDEN, links::address_after},
    spreadsheet::{
        Hyperlink,
        numbers::{shown_with_stored, with_stored},
    },
    table::{Grid, Header},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;
use std::ops::Range;

/// What a table needs of the reader of the text in it and around it.
pub trait CellReader<'a> {
    fn line_of(&mut self, element: Element<'a>, out: &mut Writer) -> Result<String>;
    /// The text of some of a sheet's cell, in the style of that name.
    fn line_in_style(
        &mut self,
        parts: &[Element<'a>],
        style: &'a str,
        out: &mut Writer,
    ) -> Result<String>;
    fn turn_page(&mut self);
}

/// Writes a table of a text or a slide.
pub fn write<'a>(
    reader: &mut impl CellReader<'a>,
    table: Element<'a>,
    out: &mut Writer,
) -> Result<()> {
    let marked =
        table.child("table-header-rows").map(|rows| rows.children_named("table-row").count());
    let header = marked.map_or(Header::Guessed, |count| Header::Marked(count as u32 + 1));
    grid(reader, table, false, out)?.0.write(header, out)
}

fn count(element: Element, name: &str) -> u32 {
    element.number(name).unwrap_or(1u32).max(1)
}

fn is_hidden(line: Element) -> bool {
    matches!(line.attribute("visibility"), Some("collapse" | "filter"))
}

/// Each column's element with the numbers, from 1, that it stands for.
fn columns(table: Element<'_>) -> Vec<(Range<u32>, Element<'_>)> {
    let is_group = |node: Element| {
        is_one_of(node.name(), "table-header-columns table-columns table-column-group")
    };
    let columns = table.walk(is_group).filter(|node| node.name() == "table-column");
    let numbered = columns.scan(1u32, |next, column| {
        let first =
            std::mem::replace(next, next.saturating_add(count(column, "number-columns-repeated")));
        Some((first..*next, column))
    });
    numbered.collect()
}

/// The cells, and in a sheet the drawings that are anchored in them.
pub fn grid<'a>(
    reader: &mut impl CellReader<'a>,
    table: Element<'a>,
    is_sheet: bool,
    out: &mut Writer,
) -> Result<(Grid, Vec<Element<'a>>)> {
    let is_group =
        |node: Element| is_one_of(node.name(), "table-header-rows table-rows table-row-group");
    let (mut grid, mut drawings, columns) = (Grid::default(), Vec::new(), columns(table));
    for (numbers, _) in columns.iter().filter(|column| is_hidden(column.1)) {
        grid.hide_columns(numbers.start..=numbers.end - 1);
    }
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
        // Sheets end in a million repeats of an empty row.
        let end = number.saturating_add(count(row, "number-rows-repeated"));
        let (mut cells, mut next) = (Vec::new(), 1u32);
        for cell in row.children().filter(|cell| cell.name().ends_with("table-cell")) {
            let column = next;
            next = column.saturating_add(count(cell, "number-columns-repeated"));
            let text = if is_sheet {
                let own = columns.get(columns.partition_point(|own| own.0.end <= column));
                let mut defaults = [row].into_iter().chain(own.map(|own| own.1));
                let default =
                    || defaults.find_map(|line| line.attribute("default-cell-style-name"));
                let style = cell.attribute("style-name").or_else(default).unwrap_or_default();
                let is_text = |part: &Element| {
                    matches!(part.name(), "" | "p" | "h" | "list" | "annotation" | "control")
                };
                let (parts, others): (Vec<_>, Vec<_>) = cell.children().partition(is_text);
                drawings.extend(others);
                let shown = if parts.is_empty() {
                    String::new()
                } else {
                    reader.line_in_style(&parts, style, out)?
                };
                with_link(with_value(cell, shown), cell, (number, column), &grid)
            } else {
                with_value(cell, reader.line_of(cell, out)?)
            };
            if text.is_empty() {
                continue;
            }
            let times = u64::from(next - column) * u64::from(end - number);
            repeated = repeated.saturating_add(times.saturating_mul(text.len() as u64 + 3));
            check_size("The text of a table", repeated, limits::TABLE_BYTES)?;
            let last = |first: u32, span| first.saturating_add(count(cell, span) - 1);
            grid.merge(
                number..=last(number, "number-rows-spanned"),
                column..=last(column, "number-columns-spanned"),
            );
            (column..next).try_for_each(|column| grid.set(number, column, &text))?;
            cells.push((column..next, text));
        }
        for repeat in (number..end).take_while(|_| !cells.is_empty()) {
            if is_hidden(row) {
                grid.hide_row(repeat);
            }
            for (columns, text) in cells.iter().filter(|_| repeat > number) {
                columns.clone().try_for_each(|column| grid.set(repeat, column, text))?;
            }
        }
        number = end;
    }
    Ok((grid, drawings))
}

/// What a cell shows, and what of its stored value that leaves open.
fn with_value(cell: Element, shown: String) -> String {
    let is_marked = shown.starts_with(HIDDEN) || shown.ends_with('>');
    if let Some(date) = cell.attribute("date-value").map(plain_timestamp) {
        return match () {
            () if shown.starts_with("~~") => format!("~~{date}~~"),
            () if shown.starts_with(HIDDEN) => format!("{HIDDEN} {date}"),
            // A month or a weekday by its name, with a year at most.
            () if shown.contains(char::is_alphabetic) && !is_marked && digit_runs(&shown) <= 1 => {
                with_stored(&shown, &date)
            }
            () => date,
        };
    }
    let Some(stored) = cell.attribute("value") else { return shown };
    match stored.parse() {
        // The format shows nothing.
        Ok(value) if shown.is_empty() && value != 0.0 && cell.child("p").is_some() => {
            format!("{HIDDEN} {stored}")
        }
        // A column that is too narrow shows ### for its number.
        _ if shown.chars().all(|c| c == '#') => stored.into(),
        Ok(value) if !is_marked && !shown.contains("~~") => shown_with_stored(shown, value),
        _ => shown,
    }
}

fn digit_runs(text: &str) -> usize {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count()
}

fn with_link(mut text: String, cell: Element, at: (u32, u32), grid: &Grid) -> String {
    let link = cell.attribute("formula").and_then(|formula| Hyperlink::parse(formula, at));
    let address = link.and_then(|link| link.address(at, grid));
    text.extend(address.and_then(|address| address_after(&text, &address)));
    text
}
