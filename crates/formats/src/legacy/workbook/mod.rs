//! XLS, as Excel has saved it since version 5.

mod cells;
mod globals;
mod records;
mod shapes;

use super::{
    embedded::{Embedded, Object},
    picture_store::PictureStore,
    properties::Summary,
    records::Record,
};
use crate::{
    errors::damaged,
    ole::Compound,
    spreadsheet::{Sheet, write_sheet},
    writer::Writer,
};
use cells::Cells;
use citelet_document::Result;
use globals::{END, Globals, START};
use shapes::Shapes;
use std::collections::BTreeSet;

pub fn write(file: &Compound, out: &mut Writer) -> Result<()> {
    let stream = file.stream(if file.has("Workbook") { "Workbook" } else { "Book" })?;
    let globals = Globals::read(&stream)?;
    Summary::of(file).write(out);
    let mut pictures = PictureStore::new(Record::at(&globals.pictures, 0).unwrap_or_default(), &[]);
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
            shapes.write(&mut pictures, file, out)
        })?;
    }
    out.place = Default::default();
    let mut embedded = Embedded::default();
    for storage in file.paths_in("").iter().filter(|path| path.starts_with("/MBD")) {
        embedded.write(
            &Object { file, storage, program: "" },
            || file.repacked(storage, &[]),
            out,
        )?;
    }
    embedded.finish(out);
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
