//! What lies on an XLSX or XLSB sheet: controls, text boxes, charts, pictures and embedded files.

use super::controls;
use crate::{
    clean,
    office::{drawing, package::Part},
    spreadsheet::Sheet,
    tree::Element,
    writer::{Source, Writer},
};
use citelet_document::Result;
use std::collections::HashSet;

/// Writes a sheet whose cells `fill` reads.
pub fn write_with_cells(
    part: &Part,
    mut sheet: Sheet,
    out: &mut Writer,
    fill: impl FnOnce(&mut Sheet) -> Result<()>,
) -> Result<()> {
    let has = |kind| part.related(kind).next().is_some();
    sheet.has_other_fills = has("table") || has("pivotTable") || has("image");
    let labels = controls::read(part, &mut sheet)?;
    fill(&mut sheet)?;
    sheet.write(out)?;
    for path in part.related("drawing") {
        write_drawing(&Part::open(part.archive, path)?, path, &labels, out)?;
    }
    for path in part.related("oleObject").chain(part.related("package")) {
        out.embed(path.rsplit('/').next().unwrap_or(path), Source::Part(path.into()));
    }
    Ok(())
}

/// From the top down. `labels` are those of the controls, which are drawn here once more.
fn write_drawing(
    part: &Part,
    path: &str,
    labels: &HashSet<String>,
    out: &mut Writer,
) -> Result<()> {
    let tree = part.archive.tree_if_any(path)?;
    let Some(root) = tree.root().first_element() else { return Ok(()) };
    let start = |anchor: Element| {
        let number = |name| anchor.find("from")?.child(name)?.text().trim().parse::<u32>().ok();
        number("row").zip(number("col"))
    };
    let is_control = |anchor: &Element| {
        let label = || clean::line(&anchor.find("txBody").map(Element::text).unwrap_or_default());
        anchor.name() == "AlternateContent"
            && (anchor.find("compatExt").is_some() || labels.contains(&label()))
    };
    let own = root.children().filter(|anchor| !is_control(anchor));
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
