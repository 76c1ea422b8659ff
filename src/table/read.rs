//! Finds the tables in a document's blocks.

use super::{
    model::{Kind, Table, kind_of},
    row::Row,
    totals::remove_totals,
};
use crate::{Block, BlockKind, text::utf16_len};

/// A wider table is a matrix, and would cost its width for every row, however empty.
const MAX_COLUMNS: usize = 256;
/// How many short blocks, such as a footer and "continued", may interrupt a table on pages.
const MAX_INTERRUPTION: usize = 3;
/// In bytes. A longer block is prose, and neither a caption nor an interruption.
const SHORT_BLOCK: usize = 200;

/// `blocks` are in reading order, each with its start in the document's text.
pub fn tables(blocks: Vec<(u32, Block)>) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    let mut heading = None;
    // The blocks since the last row.
    let mut between: Vec<Block> = Vec::new();
    let mut sheet = None;
    for (start, block) in blocks {
        if block.place.sheet != sheet {
            (sheet, heading) = (block.place.sheet.clone(), None);
        }
        if !matches!(block.kind, BlockKind::TableHeader | BlockKind::TableRow) {
            if block.kind == BlockKind::Heading {
                heading = Some(block.text.clone());
            }
            between.push(block);
            continue;
        }
        let is_header = block.kind == BlockKind::TableHeader;
        for row in rows_of(start, block) {
            let last =
                tables.last_mut().filter(|table| continues(table, &between, &row, is_header));
            if let Some(table) = last {
                let page = |row: &Row| row.place.page;
                let is_on_one_page = table.rows.last().map(page) == Some(page(&row));
                table.stray_lines += if is_on_one_page { between.len() } else { 0 };
                if table.header.as_ref().is_none_or(|header| header.text != row.text) {
                    table.rows.push(row);
                }
            } else {
                let is_caption = |block: &Block| {
                    block.kind != BlockKind::Heading && block.text.len() <= SHORT_BLOCK
                };
                let mut table = Table::default();
                table.titles.extend(heading.clone());
                table.titles.extend(between.pop().filter(is_caption).map(|block| block.text));
                if is_header {
                    table.header = Some(row)
                } else {
                    table.rows.push(row)
                }
                tables.push(table);
            }
            between.clear();
        }
    }
    tables.into_iter().filter_map(finished).collect()
}

/// In a huge sheet, neighbouring rows share a block.
fn rows_of(mut start: u32, Block { text, place, .. }: Block) -> Vec<Row> {
    let Some((first, _)) = place.rows.filter(|_| text.contains('\n')) else {
        return vec![Row::new(text, start, place)];
    };
    let row = |(line, number): (&str, u32)| {
        let mut row = Row::new(line.into(), start, place.clone());
        row.place.rows = Some((number, number));
        start += utf16_len(line) + 1;
        row
    };
    text.split('\n').zip(first..=u32::MAX).map(row).collect()
}

fn continues(table: &Table, between: &[Block], row: &Row, is_header: bool) -> bool {
    let Some(last) = table.rows.last().or(table.header.as_ref()) else { return false };
    let (here, there) = (&row.place, &last.place);
    if (&here.sheet, here.slide) != (&there.sheet, there.slide) {
        return false;
    }
    let repeats_header = table.header.as_ref().is_some_and(|header| header.text == row.text);
    if between.is_empty() && here.page == there.page {
        return !is_header || (repeats_header && here.rows.is_some());
    }
    let Some((page, last_page)) = here.page.zip(there.page) else { return false };
    let is_next_page = page == last_page.saturating_add(1);
    let is_slight = |block: &Block| {
        let is_running_title =
            is_next_page && table.titles.iter().any(|title| block.text.starts_with(title));
        block.text.len() <= SHORT_BLOCK && (block.kind != BlockKind::Heading || is_running_title)
    };
    if between.len() > MAX_INTERRUPTION || !between.iter().all(is_slight) {
        return false;
    }
    if repeats_header {
        return is_next_page;
    }
    let is_alike = |column| kind_of(row.cell(column)) == kind_of(last.cell(column));
    let is_like_last = row.width() == last.width() && (0..row.width()).all(is_alike);
    let fits_header = table.header.as_ref().is_some_and(|header| header.width() == row.width());
    !is_header && (is_next_page || page == last_page) && (is_like_last || fits_header)
}

fn finished(mut table: Table) -> Option<Table> {
    let is_worded = |row: &Row| (0..row.width()).all(|at| kind_of(row.cell(at)) == Kind::Text);
    if let (None, [first, second, ..]) = (&table.header, &table.rows[..])
        && is_worded(first)
        && !is_worded(second)
        && first.width() >= second.width()
    {
        table.header = Some(table.rows.remove(0));
    }
    let all = table.rows.len();
    table.rows.retain(|row| !row.is_struck());
    table.struck = all - table.rows.len();
    let width = table.rows.iter().chain(&table.header).map(Row::width).max()?;
    if table.rows.is_empty() || width > MAX_COLUMNS {
        return None;
    }
    table.lay_out(width);
    remove_totals(&mut table);
    (!table.rows.is_empty()).then_some(table)
}
