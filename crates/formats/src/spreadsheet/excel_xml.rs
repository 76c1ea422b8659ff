//! Excel 2003's XML, which many systems export under the name `.xls`.

use super::{
    cells::{CellStyle, Text, Value},
    hyperlinks::{Hyperlink, with_place},
    numbers::{Format, serial},
    sheet::{Sheet, write_sheet},
};
use crate::{
    errors::ReadWarning,
    runs::{Font, Script, Style, links::office_address},
    tree::Element,
    writer::Writer,
    xml,
};
use citelet_document::Result;
use std::{collections::HashMap, rc::Rc};

/// Whether XML is a workbook, by its root.
pub fn is_workbook(source: &str) -> bool {
    let head = &source[..source.floor_char_boundary(4096)];
    let root = head.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!'])).unwrap_or_default();
    root.split_whitespace().next().map(xml::local_name) == Some("Workbook")
        && root.contains("urn:schemas-microsoft-com:office:spreadsheet")
}

pub fn write(source: &str, out: &mut Writer) -> Result<()> {
    let tree = xml::parse(source.trim_start()).map_err(|error| match &*error.code {
        "damaged-file" => ReadWarning::InvalidXml.into(),
        _ => error,
    })?;
    let Some(root) = tree.root().first_element() else { return Ok(()) };
    let property = |name| Some(root.child("DocumentProperties")?.child(name)?.text());
    out.set_title(&property("Title").unwrap_or_default());
    out.set_authors(property("Author"));
    let saved = property("LastSaved").or(property("Created"));
    out.document.date = saved.as_deref().and_then(crate::clean::iso_date);
    let styles = styles(root);
    let is_1904 = root.child("ExcelWorkbook").is_some_and(|own| own.child("Date1904").is_some());
    for own in root.children_named("Worksheet") {
        let state = own.child("WorksheetOptions").and_then(|options| options.child("Visible"));
        let is_hidden = state.is_some_and(|state| state.text().contains("Hidden"));
        write_sheet(own.attribute("Name").unwrap_or_default(), is_hidden, out, |out| {
            let mut sheet = Sheet::new(is_1904);
            sheet.has_other_fills = own.child("ConditionalFormatting").is_some();
            own.children_named("Table").try_for_each(|table| fill(&mut sheet, table, &styles))?;
            sheet.write(out)
        })?;
    }
    Ok(())
}

fn is_set(element: Element, switch: &str) -> bool {
    matches!(element.attribute(switch), Some("1" | "true"))
}

fn is_white(colour: &str) -> bool {
    colour.eq_ignore_ascii_case("#ffffff")
}

fn styles(root: Element<'_>) -> HashMap<&str, CellStyle> {
    let mut all = HashMap::<&str, CellStyle>::new();
    for own in root.children_named("Styles").flat_map(|list| list.children_named("Style")) {
        let parent = all.get(own.attribute("Parent").unwrap_or("Default"));
        let mut style = parent.cloned().unwrap_or_default();
        if let Some(format) = own.child("NumberFormat") {
            style.format = Rc::new(Format::parse(code(format.attribute("Format").unwrap_or(""))));
        }
        if let Some(font) = own.child("Font") {
            style.font = Style {
                is_struck: is_set(font, "StrikeThrough"),
                is_invisible: font.attribute("Color").is_some_and(is_white),
                script: Script::named(font.attribute("VerticalAlign").unwrap_or_default()),
                font: Font::named(font.attribute("FontName").unwrap_or_default()),
                ..Style::default()
            };
        }
        if let Some(fill) = own.child("Interior") {
            style.is_filled = fill.attribute("Color").is_some_and(|colour| !is_white(colour));
        }
        all.insert(own.attribute("ID").unwrap_or_default(), style);
    }
    all
}

/// Some formats go by a name.
fn code(format: &str) -> &str {
    match format {
        "" | "General Number" => "General",
        "General Date" => "yyyy-mm-dd hh:mm",
        "Long Date" | "Medium Date" | "Short Date" => "yyyy-mm-dd",
        "Long Time" => "h:mm:ss",
        "Medium Time" | "Short Time" => "h:mm",
        // The sign of `Currency` is that of the computer which opens the file.
        "Currency" | "Standard" => "#,##0.00",
        "Euro Currency" => "[$€] #,##0.00",
        "Fixed" => "0.00",
        "Percent" => "0.00%",
        "Scientific" => "0.00E+00",
        "Yes/No" => r#""Yes";"Yes";"No""#,
        "True/False" => r#""True";"True";"False""#,
        "On/Off" => r#""On";"On";"Off""#,
        code => code,
    }
}

/// Each row, column or cell with its first and last number, where `span` says how many more it covers.
fn numbered<'a>(
    parent: Element<'a>,
    name: &'static str,
    span: &'static str,
) -> impl Iterator<Item = (Element<'a>, u32, u32)> {
    parent.children_named(name).scan(0u32, move |last, own| {
        let first = own.number("Index").unwrap_or(0).max(last.saturating_add(1));
        *last = first.saturating_add(own.number(span).unwrap_or(0));
        Some((own, first, *last))
    })
}

fn fill(sheet: &mut Sheet, table: Element, styles: &HashMap<&str, CellStyle>) -> Result<()> {
    let columns: Vec<_> = numbered(table, "Column", "Span").collect();
    for &(_, first, last) in columns.iter().filter(|column| is_set(column.0, "Hidden")) {
        sheet.grid.hide_columns(first..=last);
    }
    let plain = styles.get("Default").cloned().unwrap_or_default();
    for (row, number, _) in numbered(table, "Row", "Span") {
        if is_set(row, "Hidden") {
            sheet.grid.hide_row(number);
        }
        for (cell, first, last) in numbered(row, "Cell", "MergeAcross") {
            let column = columns.get(columns.partition_point(|column| column.2 < first));
            let column = column.filter(|column| column.1 <= first).map(|column| column.0);
            let mut around = [cell, row].into_iter().chain(column).chain([table]);
            let style = around.find_map(|own| styles.get(own.attribute("StyleID")?));
            let bottom = number.saturating_add(cell.number("MergeDown").unwrap_or(0));
            sheet.grid.merge(number..=bottom, first..=last);
            set(sheet, cell, (number, first), style.unwrap_or(&plain))?;
        }
    }
    Ok(())
}

fn set(sheet: &mut Sheet, cell: Element, at: (u32, u32), style: &CellStyle) -> Result<()> {
    if let Some(comment) = cell.child("Comment") {
        let author = comment.attribute("Author").unwrap_or_default();
        sheet.comment(at.0, author, &rich_text(comment, Style::default()).shown());
    }
    if let Some(address) = cell.attribute("HRef") {
        sheet.link((at.0..=at.0, at.1..=at.1), &with_place(&office_address(address), ""));
    }
    let formula = cell.attribute("Formula");
    let link = formula.and_then(|formula| Hyperlink::parse(formula, at));
    link.iter().for_each(|link| sheet.link_by_formula(at, link));
    let Some(data) = cell.child("Data") else {
        return formula.map_or(Ok(()), |_| sheet.set_uncomputed(at, link.as_ref()));
    };
    let stored = data.text();
    let number = match data.attribute("Type") {
        Some("Number") => stored.trim().parse().ok(),
        Some("DateTime") if style.format.is_of_time() => serial(&stored, sheet.is_1904),
        Some("DateTime") => {
            return sheet.set(at, Value::Plain(&crate::clean::plain_timestamp(&stored)), style);
        }
        Some("Boolean") => return sheet.set(at, Value::Truth(stored.trim() != "0"), style),
        _ => None,
    };
    match number {
        Some(number) => sheet.set(at, Value::Number(number), style),
        None if data.first_element().is_none() => sheet.set(at, Value::Plain(&stored), style),
        None => sheet.set(at, rich_text(data, style.font).value(), style),
    }
}

/// Runs are marked up as in HTML.
fn rich_text(data: Element, font: Style) -> Text {
    fn gather(element: Element, mut style: Style, runs: &mut Vec<(String, Option<Style>)>) {
        match element.name() {
            "" => runs.push((element.own_text().into(), Some(style))),
            "S" => style.is_struck = true,
            "Sup" => style.script = Script::Raised,
            "Sub" => style.script = Script::Lowered,
            "Font" => {
                style.font = element.attribute("Face").map_or(style.font, Font::named);
                style.is_invisible =
                    element.attribute("Color").map_or(style.is_invisible, is_white);
            }
            _ => {}
        }
        element.children().for_each(|child| gather(child, style, runs));
    }
    let mut runs = Vec::new();
    // The cell's style is that of its first run, which the markup states too.
    gather(data, Style { is_struck: false, script: Script::Normal, ..font }, &mut runs);
    Text::Rich(runs.into())
}
