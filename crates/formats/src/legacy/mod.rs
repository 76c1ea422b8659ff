//! The files that share the compound container of Office before 2007.

use crate::{
    errors::{ReadError, unsupported},
    office,
    writer::Writer,
};
use citelet_document::Result;
use std::io::Cursor;

/// Returns the file's format.
pub fn write(bytes: &[u8], out: &mut Writer) -> Result<&'static str> {
    let container = cfb::CompoundFile::open(Cursor::new(bytes)).ok();
    let has = |stream: &str| container.as_ref().is_some_and(|container| container.exists(stream));
    if has("EncryptedPackage") {
        return Err(ReadError::Encrypted.into());
    } else if has("WordDocument") {
        let advice = "Save it as .docx or PDF in Word or LibreOffice.";
        return Err(unsupported("a Word 97-2003 file (.doc)", advice));
    } else if has("PowerPoint Document") {
        let advice = "Save it as .pptx or PDF in PowerPoint or LibreOffice.";
        return Err(unsupported("a PowerPoint 97-2003 file (.ppt)", advice));
    } else if has("__properties_version1.0") {
        let advice = "Save it as .eml or print it to PDF.";
        return Err(unsupported("an Outlook message (.msg)", advice));
    } else if container.is_some() && !has("Workbook") && !has("Book") {
        return Err(unsupported("a file of an older Microsoft program", "Export it as PDF."));
    }
    office::write_workbook(bytes, out).map(|()| "xls")
}
