//! The files that share the compound container of Office before 2007.

mod bytes;
mod compound;
mod equations;
mod objects;
mod outlook;
mod picture_store;
mod properties;
mod records;
mod shapes;
mod slides;
mod word;

use crate::{
    errors::{ReadError, unsupported},
    office,
    writer::{Source, Writer},
};
use citelet_document::Result;
use compound::Compound;
use objects::Wrapped;

/// Returns the file's format.
pub fn write(bytes: &[u8], out: &mut Writer) -> Result<&'static str> {
    let file = match Compound::open(bytes) {
        Ok(file) => file,
        // The reader of workbooks has a container of its own, which forgives other faults.
        Err(error) => return office::write_workbook(bytes, out).map(|()| "xls").map_err(|_| error),
    };
    if file.has("EncryptedPackage") || file.has("\u{9}DRMContent") {
        Err(ReadError::Encrypted.into())
    } else if file.has(word::STREAM) {
        word::write(&file, out).map(|()| "doc")
    } else if file.has(slides::STREAM) {
        slides::write(&file, out).map(|()| "ppt")
    } else if file.has(outlook::STREAM) {
        outlook::write(&file, out).map(|()| "msg")
    } else if file.has("Workbook") || file.has("Book") {
        office::write_workbook(bytes, out).map(|()| "xls")
    } else if let Some(formula) = equations::text(&file.stream_if_any(equations::STREAM)?) {
        out.paragraph(&formula);
        Ok("ole")
    } else if let Some(Wrapped { name, bytes }) = objects::wrapped(&file)? {
        out.embed(name.as_deref().unwrap_or("object"), Source::Bytes(bytes));
        Ok("ole")
    } else {
        let what = match objects::kind(&file) {
            Some(kind) => format!("a file of the kind “{kind}”"),
            None => "a file of an older Microsoft program".into(),
        };
        Err(unsupported(&what, "Export it as PDF."))
    }
}

/// The name and the bytes of the file inside, if this is an OLE object that only wraps one.
pub fn unwrapped(name: &str, bytes: &[u8]) -> Option<(String, Vec<u8>)> {
    let wrapped = objects::wrapped(&Compound::open(bytes).ok()?).ok()??;
    Some((wrapped.name.unwrap_or_else(|| name.into()), wrapped.bytes))
}
