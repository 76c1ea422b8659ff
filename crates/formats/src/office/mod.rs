//! Microsoft Office files.

mod drawing;
mod numbering;
mod numbers;
mod package;
mod slides;
mod styles;
mod word;
mod workbook;
mod xls;

use crate::{archive::Archive, clean::is_one_of, errors, writer::Writer};
use citelet_document::Result;
pub use numbering::counter;
pub use numbers::plain_timestamp;
use package::Part;
pub use xls::write_compound;

/// Writes an Office Open XML file and returns its format.
pub fn write(archive: &Archive, bytes: &[u8], out: &mut Writer) -> Result<&'static str> {
    let package = Part::open(archive, "")?;
    let main = package.related("officeDocument").next().ok_or_else(|| {
        errors::unsupported("an Office package such as Visio or XPS", "Export it as PDF.")
    })?;
    package::read_properties(&package, out);
    if main.ends_with(".bin") {
        return xls::write_binary_workbook(bytes, out).map(|()| "xlsb");
    }
    let part = Part::open(archive, main)?;
    let tree = archive.tree(main)?;
    let root = tree.root().children().find(|child| !child.name().is_empty()).unwrap_or(tree.root());
    match root.name() {
        "document" => word::write(&part, root, out).map(|()| "docx"),
        "presentation" => slides::write(&part, root, out).map(|()| "pptx"),
        "workbook" => workbook::write(&part, root, out).map(|()| "xlsx"),
        _ => Err(errors::damaged("its main part is no document, presentation or workbook")),
    }
}

/// Starts a sheet, with its name as a heading unless that is only the program's default.
pub fn start_sheet(name: &str, out: &mut Writer) {
    const DEFAULTS: &str =
        "sheet tabelle feuil feuille hoja foglio planilha blad ark arkusz лист シート 工作表";
    out.place = Default::default();
    out.place.sheet = Some(crate::clean::line(name));
    if !is_one_of(
        name.to_lowercase().trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '),
        DEFAULTS,
    ) {
        out.heading(1, name);
    }
}

/// Drops the heading of a sheet that turned out empty.
pub fn end_sheet(out: &mut Writer) {
    let sheet = out.place.sheet.take();
    out.document.blocks.pop_if(|last| {
        last.place.rows.is_none() && last.place.sheet == sheet && sheet.as_ref() == Some(&last.text)
    });
}
