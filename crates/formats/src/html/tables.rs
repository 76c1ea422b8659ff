//! Tables, whether made of `<table>`, of ARIA's roles or by CSS.

use super::{
    icons,
    looks::{Flow, Presence},
    markup::{attribute, is_heading, role},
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
    let is_present =
        |node: Element| !matches!(view.look(node).presence, Presence::Absent | Presence::Blank);
    let is_group = |node| {
        is_present(node) && !matches!(view.look(node).flow, Flow::Table | Flow::Row | Flow::Cell)
    };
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
    let holds = |cell: Element, test: &dyn Fn(Element) -> bool| cell.descendants().any(test);
    let is_page_part =
        |node: Element| node.name() == "pre" || (is_heading(node) && node.name() < "h5");
    let has_table = |cell| holds(cell, &|node| node.name() == "table");
    if all().any(is_header) {
        // Or else it sets tables side by side under one title.
        let mut values = all().filter(|&cell| !is_header(cell) && size(cell) > 0).peekable();
        return values.peek().is_none() || !values.all(has_table) || rows.len() > 2;
    }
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
    let mut tables =
        parts.filter(|own| figure_caption(*own).is_some_and(|own| own.id == caption.id));
    tables.any(|table| view.is_shown(table) && holds_data(view, table))
}

pub fn write(
    view: &View,
    table: Element,
    out: &mut Writer,
    write_blocks: WriteBlocks,
) -> Result<()> {
    let (mut rows, mut filling) = (rows(view, table), Filling::default());
    let title = rows.first().filter(|_| rows.len() > 1).and_then(|&first| {
        let (mut all, is_wide) =
            (cells(view, first), |cell| span(cell, "colspan", "aria-colspan") > 1);
        all.next().filter(|&cell| is_header(cell) && is_wide(cell) && all.next().is_none())
    });
    rows.drain(..usize::from(title.is_some()));
    let captions = figure_caption(table).into_iter().chain(table.child("caption")).chain(title);
    for caption in captions.filter(|&own| view.is_shown(own)) {
        let text = out.line_of(|out| write_blocks(caption, out))?;
        out.caption(&text);
    }
    let group_of = |row: &Element| row.parent().map(|group| group.id);
    for group in rows.chunk_by(|a, b| group_of(a) == group_of(b)) {
        for (&row, rows_below) in group.iter().zip((0..group.len() as u32).rev()) {
            filling
                .add(view, row, rows_below, |cell| out.line_of(|out| write_blocks(cell, out)))?;
        }
    }
    filling.grid.write(Header::marked(filling.header_rows as usize), out)
}

#[derive(Default)]
struct Filling {
    grid: Grid,
    /// That of the next row.
    number: u32,
    header_rows: u32,
    /// By its first column: the last row and column of a cell that reaches down.
    spanning: BTreeMap<u32, (u32, u32)>,
}

impl Filling {
    /// No cell reaches past the `rows_below` in its own head, body or foot.
    fn add(
        &mut self,
        view: &View,
        row: Element,
        rows_below: u32,
        mut text_of: impl FnMut(Element) -> Result<String>,
    ) -> Result<()> {
        let (number, rows_before) = (self.number, self.grid.row_count());
        self.spanning.retain(|_, (last_row, _)| *last_row >= number);
        let (mut column, mut has_values, mut has_names) = (0u32, false, false);
        for cell in cells(view, row) {
            while let Some(&(_, last)) = self.spanning.get(&column) {
                column = last + 1;
            }
            let text = if view.is_shown(cell) { text_of(cell)? } else { String::new() };
            self.grid.set(number, column, &text)?;
            has_values |= !text.is_empty() && !is_header(cell);
            has_names |= is_header(cell) && attribute(cell, "scope") != Some("row");
            let height = span(cell, "rowspan", "aria-rowspan").checked_sub(1);
            let last_row = number + height.unwrap_or(LONGEST_SPAN).min(rows_below);
            let last = column.saturating_add(span(cell, "colspan", "aria-colspan").max(1)) - 1;
            if !text.is_empty() {
                self.grid.merge(number..=last_row, column..=last);
            }
            if last_row > number {
                self.spanning.insert(column, (last_row, last));
            }
            column = last + 1;
        }
        // A row that only makes room or draws a line parts no header.
        if self.grid.row_count() == rows_before && self.spanning.is_empty() {
            return Ok(());
        }
        let is_filtered = |own: Element| view.look(own).presence == Presence::Filtered;
        if is_filtered(row) || row.parent().is_some_and(is_filtered) {
            self.grid.hide_row(number);
        }
        let is_in_head = row.parent().is_some_and(|group| group.name() == "thead");
        // Below the header, one name across the table heads a group of rows.
        let is_group = number > 0 && cells(view, row).nth(1).is_none();
        if self.header_rows == number && (is_in_head || (has_names && !has_values && !is_group)) {
            self.header_rows += 1;
        }
        self.number += 1;
        Ok(())
    }
}

fn span(cell: Element, key: &str, other_key: &str) -> u32 {
    let stated = attribute(cell, key).or_else(|| attribute(cell, other_key));
    stated.and_then(|own| own.trim().parse().ok()).unwrap_or(1).min(LONGEST_SPAN)
}
