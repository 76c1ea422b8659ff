//! The cells of an XLS sheet, and what is said of their rows and columns.

use super::{globals::Globals, records::Record};
use crate::{
    ole::bytes::utf16,
    runs::links::office_address,
    spreadsheet::{
        Area, Sheet, Text, Value,
        binary::{self, Fields},
        with_place,
    },
};
use citelet_document::Result;

const FORMULA: u16 = 0x06;
const COLUMNS: u16 = 0x7d;
const PACKED_NUMBERS: u16 = 0xbd;
const RICH_LABEL: u16 = 0xd6;
const MERGES: u16 = 0xe5;
const SHARED_STRING: u16 = 0xfd;
const CONDITIONAL_FORMAT: u16 = 0x1b0;
const LINK: u16 = 0x1b8;
const NUMBER: u16 = 0x203;
const LABEL: u16 = 0x204;
const TRUTH_OR_ERROR: u16 = 0x205;
const FORMULA_TEXT: u16 = 0x207;
const ROW: u16 = 0x208;
const PACKED_NUMBER: u16 = 0x27e;

/// The records of a sheet's cells, which a file may hold in any order.
#[derive(Default)]
pub struct Cells<'a> {
    /// A formula's text comes in a record of its own, whose index is the last field.
    records: Vec<((u16, u16), Record<'a>, Option<u32>)>,
    texts: Vec<Record<'a>>,
}

fn area(fields: &mut Fields) -> Option<Area> {
    let mut next = || Some(u32::from(fields.u16()?) + 1);
    Some((next()?..=next()?, next()?..=next()?))
}

/// The address in a link's record. There is none if it leads to a place in the workbook.
fn address(fields: &mut Fields) -> Option<String> {
    const HAS_TARGET: u32 = 0x01;
    const HAS_PLACE: u32 = 0x08;
    const HAS_LABEL: u32 = 0x10;
    const HAS_FRAME: u32 = 0x80;
    const IS_TEXT: u32 = 0x100;
    const FILE: [u8; 2] = [3, 3];
    let flags = fields.skip(20)?.u32().filter(|flags| flags & HAS_TARGET != 0)?;
    for _ in 0..(flags & (HAS_LABEL | HAS_FRAME)).count_ones() {
        fields.wide_text()?;
    }
    let sized = |fields: &mut Fields| {
        fields.u32().and_then(|size| Some(fields.take(size as usize)?.to_vec()))
    };
    let target = if flags & IS_TEXT != 0 {
        fields.wide_text()?
    } else if fields.take(16)?.starts_with(&FILE) {
        let (steps_up, short) = (fields.u16()?.min(32), sized(fields)?);
        let path = match sized(fields.skip(24)?)?.get(6..) {
            Some(unicode) => utf16(unicode),
            None => short.into_iter().take_while(|&byte| byte != 0).map(char::from).collect(),
        };
        "../".repeat(steps_up.into()) + &path
    } else {
        utf16(&sized(fields)?)
    };
    let place = if flags & HAS_PLACE != 0 { fields.wide_text()? } else { String::new() };
    Some(with_place(&office_address(&target), &place))
}

impl<'a> Cells<'a> {
    /// Gives `None` for a cell's record that is too short.
    pub fn take(&mut self, mut record: Record<'a>, sheet: &mut Sheet) -> Option<()> {
        match record.kind {
            FORMULA | PACKED_NUMBERS | RICH_LABEL | SHARED_STRING | NUMBER | LABEL
            | TRUTH_OR_ERROR | PACKED_NUMBER => {
                let at = (record.fields.u16()?, record.fields.u16()?);
                self.records.push((at, record, None));
            }
            FORMULA_TEXT => {
                self.records
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.2 = Some(self.texts.len() as u32));
                self.texts.push(record);
            }
            kind => drop(read_layout(kind, &mut record.fields, sheet)),
        }
        Some(())
    }

    /// Gives `None` for a record that is too short, or refers to nothing.
    pub fn fill(mut self, globals: &Globals, sheet: &mut Sheet) -> Option<Result<()>> {
        // Of two records for one cell, the later counts.
        if !self.records.is_sorted_by(|a, b| a.0 < b.0) {
            self.records.reverse();
            self.records.sort_by_key(|record| record.0);
            self.records.dedup_by_key(|record| record.0);
        }
        for ((row, column), mut record, text) in self.records {
            let mut at = (u32::from(row) + 1, u32::from(column) + 1);
            loop {
                let text = text.map(|index| self.texts[index as usize]);
                if let Err(error) = set(&mut record, text, at, globals, sheet)? {
                    return Some(Err(error));
                }
                // A row of numbers ends with its last column.
                if record.kind != PACKED_NUMBERS || record.fields.0.len() <= 2 {
                    break;
                }
                at.1 += 1;
            }
        }
        Some(Ok(()))
    }
}

fn read_layout(kind: u16, fields: &mut Fields, sheet: &mut Sheet) -> Option<()> {
    const HIDDEN_ROW: u8 = 0x20;
    match kind {
        ROW => {
            let row = u32::from(fields.u16()?) + 1;
            (fields.skip(10)?.u8()? & HIDDEN_ROW != 0).then(|| sheet.grid.hide_row(row))
        }
        COLUMNS => {
            let columns = u32::from(fields.u16()?) + 1..=u32::from(fields.u16()?) + 1;
            (fields.skip(4)?.u8()? & 1 != 0).then(|| sheet.grid.hide_columns(columns))
        }
        MERGES => (0..fields.u16()?)
            .try_for_each(|_| area(fields).map(|own| sheet.grid.merge(own.0, own.1))),
        LINK => area(fields).zip(address(fields)).map(|(area, own)| sheet.link(area, &own)),
        CONDITIONAL_FORMAT => {
            sheet.has_other_fills = true;
            Some(())
        }
        _ => None,
    }
}

fn label(record: &mut Record, globals: &Globals) -> Option<Text> {
    let length = record.fields.u16()?;
    let text = record.text(length.into(), globals.code_page)?;
    if record.kind != RICH_LABEL {
        return Some(Text::Plain(text));
    }
    // Before Excel 97, the count and the fields of the runs take one byte each.
    let runs = record.gather(usize::MAX);
    let runs = match globals.code_page {
        Some(_) => runs.iter().flat_map(|&byte| [byte, 0]).collect(),
        None => runs,
    };
    Some(globals.rich_text(
        &Vec::from_iter(text.encode_utf16()),
        runs.get(2..).unwrap_or_default(),
        4,
    ))
}

fn set(
    record: &mut Record,
    formula_text: Option<Record>,
    at: (u32, u32),
    globals: &Globals,
    sheet: &mut Sheet,
) -> Option<Result<()>> {
    let fields = &mut record.fields;
    let style = globals.styles.cell(fields.u16()?.into());
    let text;
    let value = match record.kind {
        NUMBER => Value::Number(fields.f64()?),
        PACKED_NUMBER | PACKED_NUMBERS => Value::Number(fields.packed_number()?),
        SHARED_STRING => globals.strings.get(fields.u32()? as usize)?.value(),
        TRUTH_OR_ERROR => match fields.array()? {
            [truth, 0] => Value::Truth(truth != 0),
            [code, _] => binary::error(code),
        },
        FORMULA => {
            let result: [u8; 8] = fields.array()?;
            let mut tokens = || fields.skip(6)?.u16().and_then(|length| fields.take(length.into()));
            let link = tokens().and_then(|tokens| binary::hyperlink(tokens, false, at));
            link.iter().for_each(|link| sheet.link_by_formula(at, link));
            match result {
                [0, .., 0xff, 0xff] => {
                    let Some(mut own) = formula_text else { return Some(Ok(())) };
                    text = label(&mut own, globals)?;
                    text.value()
                }
                [1, _, truth, .., 0xff, 0xff] => Value::Truth(truth != 0),
                [2, _, code, .., 0xff, 0xff] => binary::error(code),
                // Libraries that write formulas leave an empty text, or zero, for their results.
                [.., 0xff, 0xff] | [0, 0, 0, 0, 0, 0, 0, 0] if link.is_some() => {
                    return Some(sheet.set_uncomputed(at, link.as_ref()));
                }
                [.., 0xff, 0xff] => return Some(Ok(())),
                number => Value::Number(f64::from_le_bytes(number)),
            }
        }
        _ => {
            text = label(record, globals)?;
            text.value()
        }
    };
    Some(sheet.set(at, value, style))
}
