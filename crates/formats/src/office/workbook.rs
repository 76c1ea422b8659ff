//! XLSX. Read here rather than by calamine, which gives 0.15 for 15% and 1234 for the postcode 01234.

use super::{drawing, numbers::Format, package::Part};
use crate::{
    clean::plain_timestamp,
    errors::{ReadWarning, damaged},
    table::{Grid, Header, end_sheet, start_sheet},
    tree::Element,
    writer::Writer,
    xml::{self, Token},
};
use citelet_document::Result;
use std::collections::HashMap;

struct Workbook {
    strings: Vec<String>,
    /// By the index of a cell's style.
    formats: Vec<Format>,
    is_1904: bool,
}

pub fn write(part: &Part, root: Element, out: &mut Writer) -> Result<()> {
    let epoch = root.child("workbookPr").and_then(|own| own.attribute("date1904"));
    let workbook = Workbook {
        strings: shared_strings(part)?,
        formats: formats(part.related_tree("styles")?.root()),
        is_1904: matches!(epoch, Some("1" | "true")),
    };
    for sheet in root.find_all("sheet") {
        let Some(path) = part.target(sheet, "id") else { continue };
        let name = sheet.attribute("name").unwrap_or_default();
        start_sheet(name, out);
        let (grid, uncomputed) = workbook.cells(&part.archive.text(path)?)?;
        grid.write(Header::Sheet, out)?;
        if uncomputed > 0 {
            out.warn(ReadWarning::UncomputedFormulas { sheet: name });
        }
        write_extras(&Part::open(part.archive, path)?, out)?;
        end_sheet(out);
    }
    Ok(())
}

/// A sheet's text boxes, charts and comments.
fn write_extras(sheet: &Part, out: &mut Writer) -> Result<()> {
    for path in sheet.related("drawing") {
        let part = Part::open(sheet.archive, path)?;
        drawing::write(&part, part.archive.tree_if_any(path)?.root(), out)?;
    }
    for comment in sheet.related_tree("comments")?.root().find_all("comment") {
        out.place.rows = comment.attribute("ref").and_then(address).map(|(row, _)| (row, row));
        out.comment("", &unescaped(super::shape_text::text_of(comment)));
    }
    Ok(())
}

fn formats(styles: Element) -> Vec<Format> {
    let custom: HashMap<u32, Format> = (styles.find_all("numFmts").flat_map(Element::children))
        .filter_map(|format| {
            Some((format.number("numFmtId")?, Format::parse(format.attribute("formatCode")?)))
        })
        .collect();
    let cell_styles = styles.find_all("cellXfs").flat_map(|all| all.children_named("xf"));
    let ids = cell_styles.map(|style| style.number("numFmtId").unwrap_or(0));
    ids.map(|id| custom.get(&id).copied().unwrap_or_else(|| Format::built_in(id))).collect()
}

/// Gathers the text of a string or a cell, without the pronunciation that Japanese ones carry.
#[derive(Default)]
struct CellText {
    text: String,
    in_text: bool,
    in_pronunciation: bool,
}

impl CellText {
    fn feed(&mut self, token: &Token) {
        let (name, opens) = match token {
            Token::Open(tag) => (xml::tag_name(tag), true),
            Token::Close(name) => (*name, false),
            Token::Text(text) if self.in_text && !self.in_pronunciation => {
                return self.text.push_str(text);
            }
            Token::Text(_) => return,
        };
        match name {
            "t" | "v" => self.in_text = opens,
            "rPh" => self.in_pronunciation = opens,
            _ => {}
        }
    }

    fn finish(&mut self) -> String {
        unescaped(std::mem::take(&mut self.text))
    }
}

/// Characters that XML cannot hold are written as `_x000D_`.
fn unescaped(text: String) -> String {
    if !text.contains("_x0") {
        return text;
    }
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once('_') {
        let digits = after.get(..6).and_then(|escape| escape.strip_prefix('x')?.strip_suffix('_'));
        let escaped = digits.and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
        plain.push_str(before);
        plain.push(escaped.unwrap_or('_'));
        rest = if escaped.is_some() { &after[6..] } else { after };
    }
    plain + rest
}

fn shared_strings(part: &Part) -> Result<Vec<String>> {
    let mut strings = Vec::new();
    let mut cell_text = CellText::default();
    if let Some(path) = part.related("sharedStrings").find(|path| part.archive.has(path)) {
        xml::scan(&part.archive.text(path)?, |token| {
            cell_text.feed(&token);
            if let Token::Close("si") = token {
                strings.push(cell_text.finish());
            }
            Ok(())
        })?;
    }
    Ok(strings)
}

/// The row and column of `B7`, from 1.
fn address(reference: &str) -> Option<(u32, u32)> {
    let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
    let column =
        letters.bytes().take(4).fold(0, |column, letter| column * 26 + u32::from(letter & 31));
    Some((digits.parse().ok()?, column))
}

fn indexed<'a, T>(list: &'a [T], index: &str) -> Option<&'a T> {
    list.get(index.parse::<usize>().ok()?)
}

impl Workbook {
    /// A sheet's cells, and how many of its formulas have no result.
    fn cells(&self, source: &str) -> Result<(Grid, usize)> {
        let mut grid = Grid::default();
        let mut cell_text = CellText::default();
        let (mut row, mut column, mut uncomputed) = (0u32, 0u32, 0);
        let (mut kind, mut format, mut has_formula) = (String::new(), Format::General, false);
        xml::scan(source, |token| {
            cell_text.feed(&token);
            match token {
                Token::Open(tag) if xml::tag_name(tag) == "row" => {
                    let stated = xml::attributes(tag).find(|(key, _)| *key == "r");
                    let stated = stated.and_then(|(_, value)| value.parse().ok());
                    (row, column) = (stated.unwrap_or(row.saturating_add(1)), 0);
                }
                Token::Open(tag) if xml::tag_name(tag) == "c" => {
                    (column, format, has_formula) = (column + 1, Format::General, false);
                    kind.clear();
                    for (key, value) in xml::attributes(tag) {
                        match key {
                            "r" => (row, column) = address(&value).unwrap_or((row, column)),
                            "t" => kind.push_str(&value),
                            "s" => {
                                format = indexed(&self.formats, &value).copied().unwrap_or_default()
                            }
                            _ => {}
                        }
                    }
                }
                Token::Close("f") => has_formula = true,
                Token::Close("c") => {
                    let stored = cell_text.finish();
                    uncomputed += usize::from(has_formula && stored.is_empty() && kind != "str");
                    grid.set(row, column, &self.render(&kind, format, stored)?)?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok((grid, uncomputed))
    }

    fn render(&self, kind: &str, format: Format, stored: String) -> Result<String> {
        Ok(match kind {
            _ if stored.is_empty() => stored,
            "s" => {
                let string = indexed(&self.strings, stored.trim());
                string.ok_or_else(|| damaged("a cell refers to text that is missing"))?.clone()
            }
            "b" => if stored == "0" { "FALSE" } else { "TRUE" }.into(),
            "d" => plain_timestamp(&stored),
            "" | "n" => {
                stored.trim().parse().map_or(stored, |value| format.render(value, self.is_1904))
            }
            _ => stored,
        })
    }
}
