use super::{grid::Grid, header::Header};
use crate::{
    errors::{ReadWarning, damaged},
    writer::Writer,
};
use citelet_document::Result;
use csv::{ReaderBuilder, StringRecord};
use std::collections::BTreeMap;

/// Where two fit equally, the earlier wins: commas also occur in numbers and sentences.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// Enough rows to outvote a preamble on the separator.
const SAMPLE_ROWS: usize = 100;

fn reader(text: &str, separator: u8, quoting: bool) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .quoting(quoting)
        .from_reader(text.as_bytes())
}

struct Fit {
    separator: u8,
    columns: usize,
    /// How many of the sampled rows have just that many columns.
    agreeing: usize,
    rows: usize,
}

fn best_fit(text: &str) -> Option<Fit> {
    let sample = &text[..text.floor_char_boundary(1 << 20)];
    let fit = |separator| {
        let mut widths = BTreeMap::new();
        let mut rows = 0;
        for record in reader(sample, separator, true).records().take(SAMPLE_ROWS).flatten() {
            rows += 1;
            *widths.entry(record.len()).or_insert(0) += 1;
        }
        let (columns, agreeing) = widths.into_iter().filter(|w| w.0 > 1).max_by_key(|w| w.1)?;
        Some(Fit { separator, columns, agreeing, rows })
    };
    SEPARATORS.into_iter().rev().filter_map(fit).max_by_key(|fit| fit.agreeing)
}

/// Whether text of no stated format is so regular that it must be a table.
pub fn is_table(text: &str) -> bool {
    let is_prose = |fit: &Fit| {
        let mut lines = text.lines().take(SAMPLE_ROWS);
        match fit.separator {
            b'\t' => lines.filter(|line| line.starts_with('\t')).count() * 2 > fit.rows,
            b'|' => lines.any(|line| line.starts_with('|')),
            separator => {
                let spaced = format!("{} ", separator as char);
                lines.next().is_some_and(|l| l.contains(&spaced) || l.ends_with(separator as char))
            }
        }
    };
    text.starts_with("sep=")
        || best_fit(text).is_some_and(|fit| {
            fit.agreeing >= 3
                && fit.agreeing * fit.columns >= 8
                && fit.agreeing * 10 >= fit.rows * 9
                && !is_prose(&fit)
        })
}

/// Excel reads a first line such as `sep=;` as an instruction.
fn stated_separator(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once('\n')?;
    match first.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[separator, ..] if separator.is_ascii() => Some((separator, rest)),
        _ => None,
    }
}

pub fn write(text: &str, out: &mut Writer) -> Result<()> {
    let (separator, text) = stated_separator(text).unwrap_or_else(|| {
        let fit = best_fit(text).filter(|fit| fit.agreeing * 4 >= fit.rows || fit.rows < 12);
        (fit.map_or(b',', |fit| fit.separator), text)
    });
    let (mut grid, unclosed) = read_grid(text, separator, true)?;
    if let Some(row) = unclosed {
        out.warn(ReadWarning::UnclosedQuote { row });
        grid = read_grid(text, separator, false)?.0;
    }
    grid.write(Header::Sheet, out)
}

/// The cells, and the row of a quotation mark that swallows the rest of the file, if there is one.
fn read_grid(text: &str, separator: u8, quoting: bool) -> Result<(Grid, Option<u32>)> {
    let mut reader = reader(text, separator, quoting);
    let mut record = StringRecord::new();
    let mut grid = Grid::with_capacity(text.len());
    let (mut row, mut start, mut last) = (0, 0, "");
    while reader.read_record(&mut record).map_err(damaged)? {
        let end = reader.position().byte() as usize;
        last = text.get(start..end).unwrap_or_default();
        start = end;
        // The reader skips empty lines, which a spreadsheet counts as rows.
        row += 1 + last.bytes().take_while(|&byte| byte == b'\n').count() as u32;
        for (column, cell) in record.iter().enumerate() {
            grid.set(row, column as u32, unwrapped(cell))?;
        }
    }
    let is_unclosed = last.trim().contains('\n') && last.matches('"').count() % 2 == 1;
    Ok((grid, is_unclosed.then_some(row)))
}

/// Exports write `="007"` to keep zeros, and a space before a quotation mark hides it from the reader.
fn unwrapped(cell: &str) -> &str {
    let quoted = cell.strip_prefix("=\"").or_else(|| cell.strip_prefix(" \""));
    quoted.and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}
