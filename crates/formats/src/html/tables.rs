use super::boilerplate::is_hidden;
use crate::{
    clean::is_one_of,
    table::{Grid, Header},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;
use std::collections::BTreeMap;

/// A cell with more words is a column of a page.
const CELL_WORDS: usize = 250;

fn rows(table: Element) -> impl Iterator<Item = Element> {
    let is_group = |node: Element| is_one_of(node.name(), "thead tbody tfoot");
    table.walk(is_group).filter(|node| node.name() == "tr" && !is_hidden(*node))
}

fn cells(row: Element) -> impl Iterator<Item = Element> {
    row.children().filter(|node| matches!(node.name(), "td" | "th") && !is_hidden(*node))
}

/// Mails and older pages use tables to lay out ordinary text.
pub fn holds_data(table: Element) -> bool {
    if table.attribute("role").is_some_and(|role| is_one_of(role, "presentation none")) {
        return false;
    }
    if rows(table).flat_map(cells).any(|cell| cell.name() == "th") {
        return true;
    }
    let holds_page = |cell: Element| {
        cell.descendants().any(|node| is_one_of(node.name(), "table h1 h2 h3 h4 pre"))
            || cell.text().split_whitespace().count() > CELL_WORDS
    };
    let is_filled = |cell: &Element| !cell.text().trim().is_empty();
    rows(table).any(|row| cells(row).filter(is_filled).count() > 1)
        && !rows(table).flat_map(cells).any(holds_page)
}

pub fn write(
    table: Element,
    out: &mut Writer,
    write_blocks: impl Fn(Element, &mut Writer) -> Result<()>,
) -> Result<()> {
    if let Some(caption) = table.child("caption") {
        write_blocks(caption, out)?;
    }
    let mut grid = Grid::default();
    // By column: the last row that a cell reaches down to, and its text, which each row repeats.
    let mut spanning = BTreeMap::<u32, (u32, String)>::new();
    for (number, row) in (0u32..).zip(rows(table)) {
        spanning.retain(|_, (last, _)| *last >= number);
        let mut column = 0;
        let mut cells = cells(row);
        loop {
            while let Some((_, text)) = spanning.get(&column) {
                grid.set(number, column, text)?;
                column += 1;
            }
            let Some(cell) = cells.next() else { break };
            let text = out.line_of(|out| write_blocks(cell, out))?;
            grid.set(number, column, &text)?;
            let span = |name| cell.number(name).unwrap_or(1u32).clamp(1, 1000);
            if span("rowspan") > 1 {
                spanning.insert(column, (number + span("rowspan") - 1, text));
            }
            column += span("colspan");
        }
    }
    let is_marked = rows(table).next().is_some_and(|first| {
        first.parent().is_some_and(|group| group.name() == "thead")
            || cells(first).all(|cell| cell.name() == "th")
    });
    grid.write(Header::marked(is_marked.into()), out)
}
