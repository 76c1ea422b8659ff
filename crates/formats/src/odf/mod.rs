//! OpenDocument text, spreadsheets, presentations and drawings.

mod sheets;
mod tables;
mod text;

use crate::{
    archive::Archive,
    clean,
    errors::{ReadError, damaged, unsupported},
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
    let body = content.root().find("body").and_then(Element::first_element);
    let body = body.ok_or_else(|| damaged("it has no body"))?;
    let mut reader = Reader::new([styles.root(), content.root()]);
    match body.name() {
        "text" => {
            // Without a record of where the pages broke, no page can be known.
            reader.page = body.find("soft-page-break").map(|_| 1);
            reader.blocks(body, out)?;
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
                write_slide(&mut reader, slide, out)?;
            }
            Ok("odp")
        }
        _ => Err(unsupported("an OpenDocument formula, chart or database", "Export it as PDF.")),
    }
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
    for shape in slide.children().filter(is_content) {
        if shape.name() != "notes" {
            reader.block(shape, out)?;
            continue;
        }
        for note in shape.children().filter(is_content) {
            let note = reader.line_of(note, out)?;
            out.note(&note);
        }
    }
    reader.write_notes(out)
}
