//! The charts of Microsoft Graph, with which Word and PowerPoint drew them before 2007.

use crate::{
    ole::{
        Compound,
        bytes::{Bytes, Fields, units, utf16},
    },
    spreadsheet::{Chart, Points, numbers::Format},
};
use citelet_document::Result;
use std::collections::{BTreeMap, HashMap};

const NUMBER: u16 = 0x0003;
const LABEL: u16 = 0x0004;
const EPOCH: u16 = 0x0022;
const FORMAT: u16 = 0x041e;
const TEXT: u16 = 0x100d;
const TEXT_OWNER: u16 = 0x1027;
const ROWS: u16 = 0x1053;
const COLUMNS: u16 = 0x1054;
/// The owner of a text that labels a series or a point, and is no title.
const SERIES: u16 = 4;

/// A flag for the width of the characters, and those.
fn text(bytes: &[u8]) -> String {
    let characters = bytes.after(1);
    match bytes.u8_at(0) & 1 {
        0 => characters.iter().map(|&byte| char::from(byte)).collect(),
        _ => utf16(characters),
    }
}

/// The chart draws ranges of its sheet, each given by its start and its end.
fn is_drawn(limits: &[u16], index: u16) -> bool {
    index == 0 || limits.is_empty() || limits.partition_point(|&limit| limit <= index) % 2 == 1
}

/// The chart in a storage, if that is one. Its stream looks like a workbook, with other cells.
pub fn chart(file: &Compound, storage: &str) -> Result<Option<Chart>> {
    const VERSION: u16 = 0x0680;
    let path = format!("{storage}/Workbook");
    if file.start_of(&path).u16_at(4) != VERSION {
        return Ok(None);
    }
    let stream = file.stream(&path)?;
    let (mut fields, mut formats, mut is_1904) = (Fields(&stream), HashMap::new(), false);
    let (mut rows, mut columns, mut titles, mut latest) =
        (Vec::new(), Vec::new(), Vec::new(), None);
    let mut cells = BTreeMap::new();
    while !fields.is_empty() {
        let (kind, body) = (fields.u16(), fields.counted(1));
        let place = (body.u16_at(0), body.u16_at(2));
        match kind {
            NUMBER => {
                let id = body.u16_at(5);
                let format = formats.entry(id).or_insert_with(|| Format::built_in(id.into()));
                cells.insert(place, format.number(f64::from_le_bytes(body.array_at(7)), is_1904));
            }
            LABEL => cells.extend([(place, text(body.after(8)))]),
            EPOCH => is_1904 = body.u16_at(0) == 1,
            FORMAT => formats.extend([(body.u16_at(0), Format::parse(&text(body.after(4))))]),
            TEXT => latest = Some(text(body.after(3))),
            TEXT_OWNER => titles.extend(latest.take().filter(|_| body.u16_at(0) != SERIES)),
            ROWS => rows = units(body).collect(),
            COLUMNS => columns = units(body).collect(),
            _ => {}
        }
    }
    let mut lines = BTreeMap::<u16, Points>::new();
    for ((row, column), text) in cells {
        if is_drawn(&rows, row) && is_drawn(&columns, column) {
            lines.entry(row).or_default().insert(column.into(), text);
        }
    }
    let (mut chart, mut categories) =
        (Chart::new(titles.into_iter()), lines.remove(&0).unwrap_or_default());
    categories.remove(&0);
    for mut values in lines.into_values() {
        chart.add(values.remove(&0).unwrap_or_default(), std::mem::take(&mut categories), values);
    }
    Ok(Some(chart))
}
