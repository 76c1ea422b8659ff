//! OpenDocument text, spreadsheets, presentations and drawings.

mod charts;
mod forms;
mod frames;
mod inline;
mod lists;
mod sheets;
mod styles;
mod tables;
mod text;

use crate::{
    archive::Archive,
    clean,
    errors::{ReadError, damaged, unsupported},
    reading_order,
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;
use tables::CellReader;
use text::Reader;

/// Returns the file's format.
pub fn write(archive: &Archive, out: &mut Writer) -> Result<&'static str> {
    if archive.tree_if_any("META-INF/manifest.xml")?.root().find("encryption-data").is_some() {
        return Err(ReadError::Encrypted.into());
    }
    if let Ok(tree) = archive.tree("meta.xml") {
        out.set_properties(&tree, &["date", "creation-date"]);
    }
    let (content, styles) = (archive.tree("content.xml")?, archive.tree_if_any("styles.xml")?);
    if let Some(math) = content.root().child("math") {
        out.paragraph(&crate::mathml::text(math));
        return Ok("odf");
    }
    let body = content.root().find("body").and_then(Element::first_element);
    let body = body.ok_or_else(|| damaged("it has no body"))?;
    let mut reader = Reader::new([styles.root(), content.root()]);
    reader.archive = Some(archive);
    match body.name() {
        "text" => {
            // Without a record of where the pages broke, no page can be known.
            reader.page = body.find("soft-page-break").map(|_| 1);
            let is_coloured = |node: Element| {
                node.name() == "page-layout-properties"
                    && (node.attribute("background-color").is_some()
                        || node.child("background-image").is_some())
            };
            let is_behind = |node: Element| node.attribute("run-through") == Some("background");
            reader.look.is_on_paper = !styles.root().descendants().any(is_coloured)
                && !content.root().walk(|node| node.name() != "body").any(is_behind);
            reader.blocks(body, out)?;
            write_margins(&mut reader, styles.root(), out)?;
            out.promote_emphasis();
            Ok("odt")
        }
        "spreadsheet" => {
            sheets::write(&mut reader, body, out)?;
            Ok("ods")
        }
        "presentation" | "drawing" => {
            for (number, slide) in (1..).zip(body.children_named("page")) {
                (out.place.slide, out.document.slide_count) = (Some(number), Some(number));
                let first = out.document.blocks.len();
                write_slide(&mut reader, slide, out)?;
                let properties =
                    reader.style_of(slide).and_then(|style| style.child("drawing-page-properties"));
                if properties.is_some_and(|own| own.attribute("visibility") == Some("hidden")) {
                    out.mark_hidden(first);
                }
            }
            Ok("odp")
        }
        "chart" => reader.write_object(String::new(), content.root(), out).map(|()| "odc"),
        _ => Err(unsupported("an OpenDocument database", "Export it as PDF.")),
    }
}

fn write_margins<'a>(reader: &mut Reader<'a>, styles: Element<'a>, out: &mut Writer) -> Result<()> {
    let is_shown = |part: &Element| {
        ["header", "footer"].iter().any(|name| part.name().starts_with(name))
            && part.attribute("display") != Some("false")
    };
    out.place.page = None;
    for margin in styles.find_all("master-page").flat_map(Element::children).filter(is_shown) {
        // Their pictures are logos.
        out.margin(reader.line_of(margin, &mut Writer::default())?);
    }
    Ok(())
}

fn write_slide<'a>(reader: &mut Reader<'a>, slide: Element<'a>, out: &mut Writer) -> Result<()> {
    let class = |shape: Element<'a>| shape.attribute("class").unwrap_or_default();
    let is_content = |shape: &Element<'a>| {
        !clean::is_one_of(class(*shape), "title page-number date-time footer header")
    };
    for title in slide.children().filter(|shape| class(*shape) == "title") {
        let title = reader.line_of(title, out)?;
        out.heading(1, &title);
    }
    let shapes =
        slide.children().filter(is_content).filter(|shape| !matches!(shape.name(), "" | "notes"));
    // A background would join all that lies on it into one block.
    let (texts, others): (Vec<_>, Vec<_>) =
        shapes.partition(|shape| shape.find_all("p").any(|own| !own.text().trim().is_empty()));
    for shape in others
        .iter()
        .filter(|shape| shape.name() == "forms")
        .chain(&reading_order::sorted(&texts, frames::bounds))
        .chain(&others)
    {
        reader.block(*shape, out)?;
    }
    for note in slide.children_named("notes").flat_map(Element::children).filter(is_content) {
        let note = reader.line_of(note, out)?;
        out.note(&note);
    }
    reader.write_notes(out)
}
