//! Tables, whether made of `<table>`, of ARIA's roles or by CSS.

use super::{
    icons,
    looks::{Flow, Presence},
    markup::{attribute, has, is_heading, role},
    view::View,
};
use crate::{
    table::{Grid, Header},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;
use std::collections::BTreeMap;

/// A cell with more text is a column of a page.
const CELL_BYTES: u32 = 1600;
/// The most that HTML allows for columns.
const LONGEST_SPAN: u32 = 1000;

/// Writes the blocks in an element.
type WriteBlocks<'a> = &'a dyn Fn(Element, &mut Writer) -> Result<()>;

fn rows<'a>(view: &View, table: Element<'a>) -> Vec<Element<'a>> {
    let is_present = |node: Element| !matches!(view.look(node).presence, Presence::Absent | Presence::Blank);
    let is_group =
        |node| is_present(node) && !matches!(view.look(node).flow, Flow::Table | Flow::Row | Flow::Cell);
    let is_row = |&node: &Element| view.look(node).flow == Flow::Row && is_present(node);
    let mut rows: Vec<_> = table.walk(is_group).filter(is_row).collect();
    // Older pages put the foot before the body.
    rows.sort_by_key(|row| row.parent().is_some_and(|group| group.name() == "tfoot"));
    rows
}

fn cells<'a>(view: &View, row: Element<'a>) -> impl Iterator<Item = Element<'a>> {
    row.children().filter(|&node| {
        view.look(node).flow == Flow::Cell && view.look(node).presence != Presence::Absent
    })
}

fn is_header(cell: Element) -> bool {
    cell.name() == "th" || role(cell) == "columnheader"
}

/// Mails and older pages use tables to lay out ordinary text.
pub fn holds_data(view: &View, table: Element) -> bool {
    if matches!(role(table), "presentation" | "none") {
        return false;
    }
    let rows = rows(view, table);
    let all = || rows.iter().flat_map(|&row| cells(view, row));
    let size = |node: Element| view.look(node).size;
    // One that is made by CSS may have text outside its cells.
    if table.name() != "table" && all().map(size).sum::<u32>() < size(table) {
        return false;
    }
    if all().any(is_header) {
        return true;
    }
    let holds = |cell: Element, test: &dyn Fn(Element) -> bool| cell.descendants().any(test);
    let is_page_part = |node: Element| node.name() == "pre" || (is_heading(node) && node.name() < "h5");
    let has_table = |cell| holds(cell, &|node| node.name() == "table");
    let is_answer = |node: Element| {
        matches!(node.name(), "input" | "select" | "textarea")
            || matches!(attribute(node, "alt"), Some("Yes" | "No" | "yes" | "no"))
            || (!node.name().is_empty() && icons::sign(node).is_some())
    };
    let is_filled = |&cell: &Element| size(cell) > 0 || cell.walk(|_| true).take(8).any(is_answer);
    let is_full = |&&row: &&Element| cells(view, row).filter(is_filled).nth(1).is_some();
    if !rows.iter().any(|row| is_full(&row))
        || all().any(|cell| size(cell) > CELL_BYTES || holds(cell, &is_page_part))
    {
        return false;
    }
    let nesting = rows.iter().filter(|&&row| cells(view, row).any(has_table)).count();
    let is_ruled = table.number("border").is_some_and(|width: u32| width > 0);
    nesting == 0 || is_ruled || rows.iter().filter(is_full).count() > nesting * 2
}

/// The caption of a figure that is just this table.
fn figure_caption(table: Element) -> Option<Element> {
    let figure = table.parent().filter(|own| own.name() == "figure")?;
    let mut parts = figure.children().take(8).filter(|own| !own.name().is_empty());
    match [parts.next()?, parts.next()?].map(|own| (own.name(), own)) {
        [("figcaption", caption), ("table", own)] | [("table", own), ("figcaption", caption)] => {
            (own.id == table.id).then_some(caption)
        }
        _ => None,
    }
}

/// Whether a figure's caption is written with its table.
pub fn is_caption(view: &View, caption: Element) -> bool {
    let parts = caption.parent().into_iter().flat_map(|figure| figure.children().take(8));
    let mut tables = parts.filter(|own| figure_caption(*own).is_some_and(|own| own.id == caption.id));
    tables.any(|table| view.is_shown(table) && holds_data(view, table))
}

pub fn write(view: &View, table: Element, out: &mut Writer, write_blocks: WriteBlocks) -> Result<()> {
    let captions = figure_caption(table).into_iter().chain(table.child("caption"));
    for caption in captions.filter(|&own| view.is_shown(own)) {
        let text = out.line_of(|out| write_blocks(caption, out))?;
        out.caption(&text);
    }
    let (rows, mut grid) = (rows(view, table), Grid::default());
    // By its first column: the last row and column of a cell that reaches down.
    let mut spanning = BTreeMap::<u32, (u32, u32)>::new();
    let mut number = 0;
    for group in rows.chunk_by(|a, b| a.parent().map(|own| own.id) == b.parent().map(|own| own.id)) {
        let end = number + group.len() as u32 - 1;
        for &row in group {
            let is_filtered = |own: Element| view.look(own).presence == Presence::Filtered;
            if is_filtered(row) || row.parent().is_some_and(is_filtered) {
                grid.hide_row(number);
            }
            spanning.retain(|_, (last_row, _)| *last_row >= number);
            let mut column = 0u32;
            for cell in cells(view, row) {
                while let Some(&(_, last)) = spanning.get(&column) {
                    column = last + 1;
                }
                if view.is_shown(cell) {
                    grid.set(number, column, &out.line_of(|out| write_blocks(cell, out))?)?;
                }
                let last_row = match span(cell, "rowspan", "aria-rowspan") {
                    0 => end.min(number + LONGEST_SPAN),
                    height => end.min(number + height - 1),
                };
                let width = span(cell, "colspan", "aria-colspan").max(1);
                let last = column.saturating_add(width).min(u32::MAX - 1) - 1;
                grid.merge(number..=last_row, column..=last);
                if last_row > number {
                    spanning.insert(column, (last_row, last));
                }
                column = last + 1;
            }
            number += 1;
        }
    }
    let is_marked = |&&row: &&Element| {
        let is_blank = |cell| view.look(cell).size == 0 && !has(cell, "class") && cell.first_element().is_none();
        row.parent().is_some_and(|group| group.name() == "thead")
            || cells(view, row).all(|cell| is_header(cell) || is_blank(cell))
                && cells(view, row).any(|cell| is_header(cell) && attribute(cell, "scope") != Some("row"))
    };
    grid.write(Header::marked(rows.iter().take_while(is_marked).count()), out)
}

fn span(cell: Element, key: &str, other_key: &str) -> u32 {
    let stated = attribute(cell, key).or_else(|| attribute(cell, other_key));
    stated.and_then(|own| own.trim().parse().ok()).unwrap_or(1).min(LONGEST_SPAN)
}
