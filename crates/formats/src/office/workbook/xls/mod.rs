//! XLS, as Excel has saved it since version 5.

mod cells;
mod globals;
mod records;
mod shapes;

use crate::{
    errors::damaged,
    spreadsheet::{Sheet, write_sheet},
    writer::Writer,
};
use cells::Cells;
use citelet_document::Result;
use globals::{END, Globals, START};
use shapes::Shapes;
use std::{
    collections::BTreeSet,
    io::{Cursor, Read},
};

pub fn write(bytes: &[u8], out: &mut Writer) -> Result<()> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
    let mut stream = Vec::with_capacity(bytes.len());
    let source = file.open_stream(name).map_err(damaged)?;
    source.take(bytes.len() as u64).read_to_end(&mut stream).map_err(damaged)?;
    let mut globals = Globals::read(&stream)?;
    let mut pictures = shapes::picture_files(&std::mem::take(&mut globals.pictures));
    // Each sheet ends where the next starts, so that no byte is read twice.
    let starts: BTreeSet<_> = globals.sheets.iter().map(|sheet| sheet.start).collect();
    if starts.len() < globals.sheets.len() {
        return Err(damaged("two of its sheets lie in one place"));
    }
    for entry in &globals.sheets {
        let end = starts.range(entry.start..).nth(1).map_or(stream.len(), |&next| next);
        let own = stream.get(entry.start..end).ok_or_else(|| damaged("a sheet is missing"))?;
        write_sheet(&entry.name, entry.is_hidden, out, |out| {
            let read = read_sheet(own, &globals);
            let (sheet, shapes) =
                read.ok_or_else(|| damaged("a sheet breaks off, or refers to nothing"))??;
            sheet.write(out)?;
            shapes.write(&mut pictures, out);
            Ok(())
        })?;
    }
    Ok(())
}

fn read_sheet(stream: &[u8], globals: &Globals) -> Option<Result<(Sheet, Shapes)>> {
    const CHART: u16 = 0x20;
    let (mut sheet, mut cells, mut shapes) =
        (Sheet::new(globals.is_1904), Cells::default(), Shapes::default());
    sheet.has_other_fills = globals.is_white_replaced;
    let mut records = records::records(stream);
    let is_chart = records.next()?.fields.skip(2)?.u16()? == CHART;
    // A chart lies within its sheet, with records like those of cells.
    let mut depth = 0;
    loop {
        let record = records.next()?;
        match record.kind {
            START => depth += 1,
            END if depth == 0 => break,
            END => depth -= 1,
            _ if is_chart || depth > 0 => drop(shapes.take_of_chart(record, globals)),
            _ => {
                cells.take(record, &mut sheet)?;
                shapes.take(record, globals, &mut sheet);
            }
        }
    }
    shapes.place_controls(&mut sheet);
    Some(cells.fill(globals, &mut sheet)?.map(|()| (sheet, shapes)))
}
