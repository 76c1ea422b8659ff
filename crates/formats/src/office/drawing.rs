//! Shapes, tables, charts and diagrams, which Word, PowerPoint and Excel share.

use super::{
    charts,
    package::{Part, alternative},
    shape_text::text_of,
};
use crate::{
    table::{Grid, Header},
    tree::Element,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use std::collections::HashMap;

/// What a shape is for on its slide: `title`, `body`, `sldNum` and so on.
pub fn placeholder(shape: Element<'_>) -> Option<&str> {
    Some(shape.child("nvSpPr")?.find("ph")?.attribute("type").unwrap_or("body"))
}

pub fn is_title(shape: Element) -> bool {
    matches!(placeholder(shape), Some("title" | "ctrTitle"))
}

/// Writes all that is drawn in `element`, except a slide's title and its repeated footer.
pub fn write(part: &Part, element: Element, out: &mut Writer) -> Result<()> {
    match element.name() {
        "sp" if is_title(element)
            || matches!(placeholder(element), Some("sldNum" | "dt" | "ftr" | "hdr")) => {}
        "sp" => write_shape(element, out),
        "pic" => write_description(element.find("cNvPr"), out),
        "tbl" => write_table(element, out)?,
        "chart" | "relIds" => write_linked(part, element, out)?,
        "AlternateContent" => {
            alternative(element).map_or(Ok(()), |chosen| write(part, chosen, out))?
        }
        _ => element.children().try_for_each(|child| write(part, child, out))?,
    }
    Ok(())
}

/// A picture's alternative text, unless it is a file's name or the program's guess.
pub fn write_description(properties: Option<Element>, out: &mut Writer) {
    let text = properties.and_then(|properties| properties.attribute("descr")).unwrap_or_default();
    let is_guess =
        text.contains("automatically generated") || text.contains("AI-generated content");
    if text.split_whitespace().count() >= 4 && !is_guess && !text.contains('\\') {
        out.paragraph(text);
    }
}

fn write_shape(shape: Element, out: &mut Writer) {
    for paragraph in shape.find_all("p") {
        let properties = paragraph.child("pPr");
        let has = |name| properties.is_some_and(|properties| properties.child(name).is_some());
        let text = text_of(paragraph);
        if has("buChar")
            || has("buAutoNum")
            || (placeholder(shape) == Some("body") && !has("buNone"))
        {
            let depth = properties.and_then(|properties| properties.number("lvl")).unwrap_or(0u8);
            out.push(BlockKind::ListItem, depth.min(8) + 1, &text);
        } else {
            out.paragraph(&text);
        }
    }
}

fn write_table(table: Element, out: &mut Writer) -> Result<()> {
    let mut grid = Grid::default();
    // A cell that spans rows is repeated in each.
    let mut above = HashMap::new();
    for (number, row) in (0..).zip(table.children_named("tr")) {
        for (column, cell) in (0..).zip(row.children_named("tc")) {
            if !matches!(cell.attribute("vMerge"), Some("1" | "true")) {
                above.insert(column, text_of(cell));
            }
            grid.set(number, column, above.get(&column).map_or("", String::as_str))?;
        }
    }
    grid.write(Header::Guessed, out)
}

/// Writes the chart or SmartArt diagram that `link` points to.
pub fn write_linked(part: &Part, link: Element, out: &mut Writer) -> Result<()> {
    let Some(path) = part.target(link, "id").or(part.target(link, "dm")) else { return Ok(()) };
    let tree = part.archive.tree_if_any(path)?;
    if link.name() == "relIds" {
        tree.root().find_all("p").for_each(|paragraph| out.paragraph(&text_of(paragraph)));
        return Ok(());
    }
    charts::write(&tree, out)
}
