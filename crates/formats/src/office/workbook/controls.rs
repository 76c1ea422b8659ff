//! The tick boxes and other controls on an XLSX or XLSB sheet, which are drawn in VML.

use crate::{clean, office::package::Part, runs::tick_box, spreadsheet::Sheet, tree::Element, xml};
use citelet_document::Result;
use std::collections::HashSet;

/// In pixels, in which a control's offsets are stated.
const USUAL_ROW_HEIGHT: f32 = 20.0;

/// Puts each control into the cell that it lies on, and returns their labels.
pub fn read(part: &Part, sheet: &mut Sheet) -> Result<HashSet<String>> {
    let (mut trees, mut labels) = (Vec::new(), HashSet::new());
    for path in part.related("vmlDrawing").filter(|path| part.archive.has(path)).take(2) {
        let source = part.archive.text(path)?;
        // Most of these parts hold only the frames of comments, and those may be thousands.
        if source.matches("ObjectType=").count() > source.matches("ObjectType=\"Note\"").count() {
            let tree = xml::parse(&source.replace("<br>", "<br/>"));
            sheet.has_unread_controls |= tree.is_err();
            trees.extend(tree);
        }
    }
    let has = |kind| part.related(kind).next().is_some();
    sheet.has_unread_controls |= has("control") || (has("ctrlProp") && trees.is_empty());
    let states_ticks = trees.iter().any(|tree| tree.root().find("Checked").is_some());
    let mut ticks = if states_ticks { Vec::new() } else { ticks(part)? }.into_iter();
    for shape in trees.iter().flat_map(|tree| tree.root().find_all("shape")) {
        let Some(data) = shape.child("ClientData") else { continue };
        let label = clean::line(&shape.child("textbox").map(Element::text).unwrap_or_default());
        let number = |name| data.child(name)?.text().trim().parse::<usize>().ok();
        let text = match (data.attribute("ObjectType").unwrap_or_default(), number("Sel")) {
            ("Checkbox" | "Radio", _) => {
                let is_stated =
                    data.child("Checked").is_some() && number("Checked").is_none_or(|own| own == 1);
                Some(format!("{} {label}", tick_box(ticks.next().unwrap_or(is_stated))))
            }
            ("Label" | "GBox" | "Button" | "Edit", _) => Some(label.clone()),
            ("Drop" | "List", Some(chosen @ 1..)) => {
                data.children_named("ListItem").nth(chosen - 1).map(Element::text)
            }
            _ => continue,
        };
        match cell(data).zip(text) {
            Some((cell, text)) => sheet.control(cell, &text),
            None => sheet.has_unread_controls = true,
        }
        labels.extend((!label.is_empty()).then_some(label));
    }
    Ok(labels)
}

/// LibreOffice says only in each control's own part whether it is ticked.
fn ticks(part: &Part) -> Result<Vec<bool>> {
    let mut ticks = Vec::new();
    for path in part.related("ctrlProp") {
        let tree = part.archive.tree_if_any(path)?;
        let is_box =
            |own: &Element| matches!(own.attribute("objectType"), Some("CheckBox" | "Radio"));
        let own = tree.root().first_element().filter(is_box);
        ticks.extend(own.map(|own| own.attribute("checked") == Some("Checked")));
    }
    Ok(ticks)
}

/// The cell at the middle of a control's left edge, since it is often drawn higher than its row.
fn cell(data: Element) -> Option<(u32, u32)> {
    let anchor = data.child("Anchor")?.text();
    let anchor: Vec<f32> = anchor.split(',').filter_map(|own| own.trim().parse().ok()).collect();
    let [column, _, top, below_top, _, _, bottom, below_bottom] = anchor[..] else { return None };
    let edge = |row: f32, offset: f32| row + (offset / USUAL_ROW_HEIGHT).min(0.99);
    let middle = edge(top, below_top).midpoint(edge(bottom, below_bottom));
    Some(((middle + 1.0) as u32, (column + 1.0) as u32))
}
