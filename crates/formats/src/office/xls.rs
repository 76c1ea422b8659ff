//! Excel's binary formats, and the other files that share the container of XLS.

use super::numbers::{Format, significant};
use crate::{
    errors::{ReadError, damaged, unsupported},
    table::{Grid, Header, end_sheet, start_sheet},
    writer::Writer,
};
use calamine::{Data, Reader, Xls, XlsError, Xlsb};
use citelet_document::Result;
use std::{fmt::Display, io::Cursor};

pub fn write_compound(bytes: &[u8], out: &mut Writer) -> Result<&'static str> {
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
    let workbook = Xls::new(Cursor::new(bytes)).map_err(|error| match error {
        XlsError::Password => ReadError::Encrypted.into(),
        other => damaged(other),
    })?;
    write(workbook.has_1904_epoch(), workbook, out).map(|()| "xls")
}

pub fn write_binary_workbook(bytes: &[u8], out: &mut Writer) -> Result<()> {
    let workbook = Xlsb::new(Cursor::new(bytes)).map_err(damaged)?;
    write(workbook.has_1904_epoch(), workbook, out)
}

fn write<'a>(
    is_1904: bool,
    mut workbook: impl Reader<Cursor<&'a [u8]>, Error: Display>,
    out: &mut Writer,
) -> Result<()> {
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name).map_err(damaged)?;
        let first_row = range.start().map_or(0, |(row, _)| row) + 1;
        let mut grid = Grid::default();
        for (row, column, cell) in range.used_cells() {
            let text = match cell {
                Data::Float(value) => significant(*value),
                Data::Bool(value) => value.to_string().to_uppercase(),
                Data::DateTime(value) if value.is_duration() => {
                    Format::Duration.render(value.as_f64(), is_1904)
                }
                Data::DateTime(value) => Format::Date.render(value.as_f64(), is_1904),
                other => other.to_string(),
            };
            grid.set(first_row + row as u32, column as u32, &text)?;
        }
        start_sheet(&name, out);
        grid.write(Header::Sheet, out);
        end_sheet(out);
    }
    Ok(())
}
