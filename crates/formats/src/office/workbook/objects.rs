//! What lies on an XLSX or XLSB sheet: controls, text boxes, charts, pictures and embedded files.

use crate::{
    office::{drawing, package::Part},
    runs::tick_box,
    spreadsheet::Sheet,
    tree::Element,
    writer::{Source, Writer},
    xml,
};
use citelet_document::Result;

/// In pixels, in which a control's offsets are stated.
const USUAL_ROW_HEIGHT: f32 = 20.0;

/// Writes a sheet whose cells `fill` reads.
pub fn write_with_cells(
    part: &Part,
    mut sheet: Sheet,
    out: &mut Writer,
    fill: impl FnOnce(&mut Sheet) -> Result<()>,
) -> Result<()> {
    let has = |kind| part.related(kind).next().is_some();
    sheet.has_other_fills = has("table") || has("pivotTable") || has("image");
    sheet.has_unread_controls = has("control");
    for path in part.related("vmlDrawing").filter(|path| part.archive.has(path)) {
        let source = part.archive.text(path)?;
        // Most of these parts hold only the frames of comments, and those may be thousands.
        if source.matches("ObjectType=").count() > source.matches("ObjectType=\"Note\"").count() {
            match xml::parse(&source.replace("<br>", "<br/>")) {
                Ok(tree) => {
                    tree.root().find_all("shape").for_each(|own| read_control(own, &mut sheet))
                }
                Err(_) => sheet.has_unread_controls = true,
            }
        }
    }
    fill(&mut sheet)?;
    sheet.write(out)?;
    for path in part.related("drawing") {
        write_drawing(&Part::open(part.archive, path)?, path, out)?;
    }
    for path in part.related("oleObject").chain(part.related("package")) {
        out.embed(path.rsplit('/').next().unwrap_or(path), Source::Part(path.into()));
    }
    Ok(())
}

/// Excel stores the part of an address after `#` apart.
pub fn with_place(address: &str, place: &str) -> String {
    if place.is_empty() { address.into() } else { format!("{address}#{place}") }
}

fn read_control(shape: Element, sheet: &mut Sheet) {
    let Some(data) = shape.child("ClientData") else { return };
    let stated = |name| data.child(name).map(Element::text).unwrap_or_default();
    let is_set = |name| !matches!(stated(name).trim(), "" | "0" | "False");
    let label = shape.child("textbox").map(Element::text).unwrap_or_default();
    let text = match data.attribute("ObjectType").unwrap_or_default() {
        "Checkbox" | "Radio" => format!("{} {label}", tick_box(is_set("Checked"))),
        "Label" | "GBox" | "Button" | "Edit" => label,
        "Drop" | "List" if is_set("Sel") => {
            let chosen =
                stated("Sel").trim().parse::<usize>().ok().and_then(|at| at.checked_sub(1));
            let item = chosen.and_then(|at| data.children_named("ListItem").nth(at));
            sheet.has_unread_controls |= item.is_none();
            item.map(Element::text).unwrap_or_default()
        }
        _ => return,
    };
    let anchor: Vec<u32> =
        stated("Anchor").split(',').filter_map(|own| own.trim().parse().ok()).collect();
    let [column, _, top, below_top, _, _, bottom, below_bottom] = anchor[..] else {
        return sheet.has_unread_controls = true;
    };
    let edge = |row: u32, offset: u32| row as f32 + (offset as f32 / USUAL_ROW_HEIGHT).min(0.99);
    // A box is often drawn a little higher than its row.
    let middle = edge(top, below_top).midpoint(edge(bottom, below_bottom)) as u32;
    sheet.control((middle.saturating_add(1), column.saturating_add(1)), &text);
}

/// From the top down.
fn write_drawing(part: &Part, path: &str, out: &mut Writer) -> Result<()> {
    let tree = part.archive.tree_if_any(path)?;
    let Some(root) = tree.root().first_element() else { return Ok(()) };
    let start = |anchor: Element| {
        let number = |name| anchor.find("from")?.child(name)?.text().trim().parse::<u32>().ok();
        number("row").zip(number("col"))
    };
    // A control is drawn here once more.
    let own = root.children().filter(|anchor| anchor.find("compatExt").is_none());
    let mut anchors: Vec<_> = own.map(|anchor| (start(anchor), anchor)).collect();
    anchors.sort_by_key(|(start, _)| *start);
    for (_, anchor) in anchors {
        let first = out.document.blocks.len();
        drawing::write(part, anchor, out)?;
        if anchor
            .find("cNvPr")
            .is_some_and(|own| matches!(own.attribute("hidden"), Some("1" | "true")))
        {
            out.mark_hidden(first);
        }
    }
    Ok(())
}
