//! XLSX. A sheet is streamed, since as a tree it would take many times its size.

use super::{
    comments, objects,
    xlsx_text::{self, Gatherer, unescaped},
};
use crate::{
    clean::plain_timestamp,
    errors::damaged,
    office::package::Part,
    runs::Style,
    spreadsheet::{
        Area, Hyperlink, Sheet, Styles, Text, Value, address, numbers::serial, with_place,
        write_sheet,
    },
    tree::Element,
    writer::Writer,
    xml::{self, Token},
};
use citelet_document::Result;
use quick_xml::events::BytesStart;
use std::{borrow::Cow, collections::HashMap};

struct Workbook {
    strings: Vec<Text>,
    styles: Styles,
}

fn is_true(value: Option<&str>) -> bool {
    matches!(value, Some("1" | "true"))
}

pub fn write(part: &Part, root: Element, out: &mut Writer) -> Result<()> {
    let is_1904 = is_true(root.child("workbookPr").and_then(|own| own.attribute("date1904")));
    let strings = match part.related("sharedStrings").find(|path| part.archive.has(path)) {
        Some(path) => xlsx_text::strings(&part.archive.text(path)?, "si")?,
        None => Vec::new(),
    };
    let workbook = Workbook { strings, styles: styles(part.related_tree("styles")?.root()) };
    let people = comments::people(part)?;
    for own in root.find_all("sheet") {
        let Some(path) = part.target(own, "id") else { continue };
        let is_hidden = matches!(own.attribute("state"), Some("hidden" | "veryHidden"));
        write_sheet(own.attribute("name").unwrap_or_default(), is_hidden, out, |out| {
            let part = Part::open(part.archive, path)?;
            objects::write_with_cells(&part, Sheet::new(is_1904), out, |sheet| {
                let source = part.archive.text(path)?;
                read_links(&part, &source, sheet)?;
                comments::read(&part, &people, sheet)?;
                workbook.fill(&source, sheet)
            })
        })?;
    }
    Ok(())
}

fn styles(root: Element) -> Styles {
    let mut styles = Styles::default();
    let all = |list, item| root.find(list).into_iter().flat_map(move |own| own.find_all(item));
    for format in all("numFmts", "numFmt") {
        if let Some((id, code)) = format.number("numFmtId").zip(format.attribute("formatCode")) {
            styles.add_format(id, code);
        }
    }
    for own in all("fonts", "font") {
        let mut font = Style::default();
        for property in own.children() {
            xlsx_text::apply(&mut font, property.name(), |name| {
                Some(property.attribute(name)?.into())
            });
        }
        styles.fonts.push(font);
    }
    for style in all("cellXfs", "xf") {
        let id = |name| style.number::<u32>(name).unwrap_or(0);
        // A tick box in the cell is all that this extension is used for.
        let is_tick_box = style.find("xfComplement").is_some();
        styles.add_cell(id("numFmtId"), id("fontId") as usize, id("fillId") > 0, is_tick_box);
    }
    styles
}

fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    xml::attributes(tag).find(|(key, _)| xml::local_name(key) == name).map(|(_, value)| value)
}

fn area(tag: &BytesStart) -> Option<Area> {
    let range = attribute(tag, "ref")?;
    let (first, last) = range.split_once(':').unwrap_or((&range, &range));
    let (first, last) = (address(first)?, address(last)?);
    Some((first.0..=last.0, first.1..=last.1))
}

/// Reads ahead what follows the cells and bears on their text.
fn read_links(part: &Part, source: &str, sheet: &mut Sheet) -> Result<()> {
    let closing_tags = source.rmatch_indices("</").map(|(at, _)| &source[at + 2..]);
    let mut closing_tags = closing_tags.filter_map(|rest| rest.split_once('>'));
    let Some((root, _)) = closing_tags.next() else { return Ok(()) };
    let cells = closing_tags.find(|(name, _)| xml::local_name(name.trim()) == "sheetData");
    let Some((_, rest)) = cells else { return Ok(()) };
    xml::scan(&format!("<{root}>{rest}"), |token| {
        let Token::Open(tag) = token else { return Ok(()) };
        match xml::tag_name(tag) {
            "conditionalFormatting" => sheet.has_other_fills = true,
            "hyperlink" => {
                let target = attribute(tag, "id").and_then(|id| part.by_id(&id));
                if let Some((area, target)) = area(tag).zip(target) {
                    let place = attribute(tag, "location").unwrap_or_default();
                    sheet.link(area, &with_place(target, &place));
                }
            }
            _ => {}
        }
        Ok(())
    })
}

/// The cell being read.
#[derive(Default)]
struct Cell {
    at: (u32, u32),
    style: usize,
    kind: String,
    stored: String,
    inline: Gatherer,
    has_formula: bool,
    formula: String,
    /// The number of a formula that several cells share. Only the first of them states it.
    shared: Option<u32>,
    /// A picture in the cell is stored elsewhere, with an error in its place.
    has_object: bool,
}

impl Cell {
    fn open(&mut self, tag: &BytesStart) {
        self.at.1 = self.at.1.saturating_add(1);
        (self.style, self.has_formula, self.shared, self.has_object) = (0, false, None, false);
        [&mut self.kind, &mut self.stored, &mut self.formula].into_iter().for_each(String::clear);
        for (key, value) in xml::attributes(tag) {
            match key {
                "r" => self.at = address(&value).unwrap_or(self.at),
                "t" => self.kind.push_str(&value),
                "s" => self.style = value.parse().unwrap_or(0),
                "vm" => self.has_object = true,
                _ => {}
            }
        }
    }

    fn open_row(&mut self, tag: &BytesStart, sheet: &mut Sheet) {
        let (mut row, mut is_hidden) = (self.at.0.saturating_add(1), false);
        for (key, value) in xml::attributes(tag) {
            match key {
                "r" => row = value.parse().unwrap_or(row),
                "hidden" => is_hidden |= is_true(Some(&value)),
                "ht" => is_hidden |= value == "0",
                _ => {}
            }
        }
        self.at = (row, 0);
        if is_hidden {
            sheet.grid.hide_row(row);
        }
    }
}

fn hidden_columns(tag: &BytesStart) -> Option<std::ops::RangeInclusive<u32>> {
    let number = |name| attribute(tag, name)?.parse().ok();
    let is_hidden = is_true(attribute(tag, "hidden").as_deref()) || number("width") == Some(0);
    is_hidden.then_some(number("min")?..=number("max")?)
}

impl Workbook {
    fn fill(&self, source: &str, sheet: &mut Sheet) -> Result<()> {
        let (mut cell, mut links) = (Cell::default(), HashMap::new());
        let (mut in_value, mut in_formula, mut in_string) = (false, false, false);
        xml::scan(source, |token| {
            match token {
                Token::Close("is") => in_string = false,
                _ if in_string => cell.inline.feed(&token),
                Token::Text(text) if in_value => cell.stored.push_str(text),
                Token::Text(text) if in_formula => cell.formula.push_str(text),
                Token::Open(tag) => match xml::tag_name(tag) {
                    "c" => cell.open(tag),
                    "v" => in_value = true,
                    "row" => cell.open_row(tag, sheet),
                    "is" => (in_string, cell.kind) = (true, "is".into()),
                    "f" => {
                        (in_formula, cell.has_formula) = (true, true);
                        cell.shared = attribute(tag, "si").and_then(|own| own.parse().ok());
                    }
                    "col" => {
                        hidden_columns(tag).into_iter().for_each(|own| sheet.grid.hide_columns(own))
                    }
                    "mergeCell" => {
                        area(tag).into_iter().for_each(|own| sheet.grid.merge(own.0, own.1))
                    }
                    _ => {}
                },
                Token::Close("c") => self.set(&mut cell, &mut links, sheet)?,
                Token::Close(_) => (in_value, in_formula) = (false, false),
                Token::Text(_) => {}
            }
            Ok(())
        })
    }

    /// `links` are the shared formulas that make links.
    fn set(
        &self,
        cell: &mut Cell,
        links: &mut HashMap<u32, Hyperlink>,
        sheet: &mut Sheet,
    ) -> Result<()> {
        let own = Hyperlink::parse(&cell.formula, cell.at);
        links.extend(cell.shared.and_then(|number| Some((number, own.clone()?))));
        let link = own.as_ref().or_else(|| links.get(&cell.shared?));
        link.iter().for_each(|link| sheet.link_by_formula(cell.at, link));
        let (style, stored) = (self.styles.cell(cell.style), cell.stored.trim());
        let text;
        let value = match &*cell.kind {
            "is" => {
                text = cell.inline.finish();
                text.value()
            }
            // Libraries that write formulas leave no result, or zero.
            kind if stored.is_empty() || (stored == "0" && link.is_some()) => {
                let is_uncomputed = cell.has_formula && (kind != "str" || stored == "0");
                return if is_uncomputed { sheet.set_uncomputed(cell.at, link) } else { Ok(()) };
            }
            "s" => {
                let string = stored.parse().ok().and_then(|index: usize| self.strings.get(index));
                string.ok_or_else(|| damaged("a cell refers to text that is missing"))?.value()
            }
            "b" => Value::Truth(!matches!(stored, "0" | "false")),
            "" | "n" => stored.parse().map_or(Value::Plain(stored), Value::Number),
            "d" => match serial(stored, sheet.is_1904).filter(|_| style.format.is_of_time()) {
                Some(number) => Value::Number(number),
                None => {
                    text = Text::Plain(plain_timestamp(stored));
                    text.value()
                }
            },
            "e" if cell.has_object => {
                sheet.has_unread_controls = true;
                return Ok(());
            }
            _ => {
                text = Text::Plain(unescaped(stored.into()));
                text.value()
            }
        };
        sheet.set(cell.at, value, style)
    }
}
