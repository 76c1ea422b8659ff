//! Microsoft Office files.

mod bullets;
mod charts;
mod drawing;
mod package;
mod placeholders;
mod shape_text;
mod slides;
mod word;
mod workbook;

use crate::{archive::Archive, errors, writer::Writer};
use citelet_document::Result;

pub use bullets::label as slide_list_label;
use package::Part;

/// Writes an Office Open XML file and returns its format.
pub fn write(archive: &Archive, out: &mut Writer) -> Result<&'static str> {
    let package = Part::open(archive, "")?;
    let main = package.related("officeDocument").next().ok_or_else(|| {
        errors::unsupported("an Office package such as Visio or XPS", "Export it as PDF.")
    })?;
    // A file whose properties are broken is still worth reading.
    if let Ok(properties) = package.related_tree("core-properties") {
        out.set_properties(&properties, &["modified", "created"]);
    }
    let part = Part::open(archive, main)?;
    if main.ends_with(".bin") {
        return workbook::xlsb::write(&part, main, out).map(|()| "xlsb");
    }
    let tree = archive.tree(main)?;
    let root = tree.root().first_element().unwrap_or(tree.root());
    match root.name() {
        "document" => word::write(&part, root, out).map(|()| "docx"),
        "presentation" => slides::write(&part, root, out).map(|()| "pptx"),
        "workbook" => workbook::xlsx::write(&part, root, out).map(|()| "xlsx"),
        _ => Err(errors::damaged("its main part is no document, presentation or workbook")),
    }
}
