//! The files that share the compound container of Office before 2007.

mod embedded;
mod graph;
mod outlook;
mod picture_store;
mod properties;
mod records;
mod shapes;
mod slides;
mod word;
mod workbook;

use crate::{
    errors::{ReadError, unsupported},
    ole::{
        Compound, equations,
        objects::{self, Wrapped},
    },
    writer::{Source, Writer},
};
use citelet_document::Result;

/// Returns the file's format.
pub fn write(bytes: &[u8], out: &mut Writer) -> Result<&'static str> {
    let file = Compound::open(bytes)?;
    if file.has("EncryptedPackage") || file.has("\u{9}DRMContent") {
        Err(ReadError::Encrypted.into())
    } else if file.has(word::STREAM) {
        word::write(&file, out).map(|()| "doc")
    } else if file.has(slides::STREAM) {
        slides::write(&file, out).map(|()| "ppt")
    } else if file.has("PP40") {
        Err(unsupported("a PowerPoint 4 file", slides::ADVICE))
    } else if file.has(outlook::STREAM) {
        outlook::write(&file, out).map(|()| "msg")
    } else if let Some(chart) = graph::chart(&file, "")? {
        chart.write(out).map(|()| "ole")
    } else if file.has("Workbook") || file.has("Book") {
        workbook::write(&file, out).map(|()| "xls")
    } else {
        write_object(&file, out).map(|()| "ole")
    }
}

fn write_object(object: &Compound, out: &mut Writer) -> Result<()> {
    if let Some(formula) = equations::text_in(object, "") {
        out.paragraph(&formula);
    } else if let Some(Wrapped { name, bytes }) = objects::wrapped(object, "")? {
        out.embed(name.as_deref().unwrap_or("object"), Source::Bytes(bytes));
    } else {
        let what = match objects::kind(object) {
            Some(kind) => format!("a file of the kind “{kind}”"),
            None => "a file of an older Microsoft program".into(),
        };
        return Err(unsupported(&what, "Export it as PDF."));
    }
    Ok(())
}
