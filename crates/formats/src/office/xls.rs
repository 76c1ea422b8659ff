//! Excel's binary formats.

use super::numbers::{Format, significant};
use crate::{
    errors::{ReadError, damaged},
    table::{Grid, Header, end_sheet, start_sheet},
    writer::Writer,
};
use calamine::{Data, Reader, Xls, XlsError, Xlsb};
use citelet_document::Result;
use std::{fmt::Display, io::Cursor};

pub fn write_workbook(bytes: &[u8], out: &mut Writer) -> Result<()> {
    let workbook = Xls::new(Cursor::new(bytes)).map_err(|error| match error {
        XlsError::Password => ReadError::Encrypted.into(),
        other => damaged(other),
    })?;
    write(workbook.has_1904_epoch(), workbook, out)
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
        grid.write(Header::Sheet, out)?;
        end_sheet(out);
    }
    Ok(())
}
