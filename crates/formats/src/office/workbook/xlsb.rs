//! XLSB: the parts of XLSX, each as a run of binary records.

use super::{comments, objects};
use crate::{
    errors::damaged,
    office::package::Part,
    spreadsheet::{
        Area, Sheet, Styles, Text, Value,
        binary::{self, Fields},
        with_place, write_sheet,
    },
    writer::Writer,
};
use citelet_document::Result;

const ROW: u32 = 0;
const SHARED_STRING: u32 = 19;
const FONT: u32 = 43;
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const COLUMNS: u32 = 60;
const RICH_CELL: u32 = 62;
const WORKBOOK_PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const MERGE: u32 = 176;
const CONDITIONAL_FORMAT: u32 = 461;
const LINK: u32 = 494;
const START_OF_CELL_STYLES: u32 = 617;
const COMMENT_AUTHOR: u32 = 632;
const COMMENT: u32 = 635;
const COMMENT_TEXT: u32 = 637;

/// Hands each record to `visit`, which gives `None` for one that is too short.
fn each_record<'a>(
    bytes: &'a [u8],
    mut visit: impl FnMut(u32, &mut Fields<'a>) -> Option<Result<()>>,
) -> Result<()> {
    /// Seven bits to a byte, for as long as the eighth is set.
    fn number(fields: &mut Fields) -> Option<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = fields.u8()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Some(number)
    }
    let mut rest = Fields(bytes);
    while !rest.0.is_empty() {
        let mut next = || {
            let (kind, length) = (number(&mut rest)?, number(&mut rest)?);
            visit(kind, &mut Fields(rest.take(length as usize)?))
        };
        next().ok_or_else(|| damaged("one of its records is cut short or refers to nothing"))??;
    }
    Ok(())
}

fn related_bytes(part: &Part, kind: &str) -> Result<Vec<u8>> {
    let path = part.related(kind).find(|path| part.archive.has(path));
    path.map_or(Ok(Vec::new()), |path| part.archive.bytes(path))
}

struct Workbook {
    strings: Vec<Text>,
    styles: Styles,
}

pub fn write(part: &Part, path: &str, out: &mut Writer) -> Result<()> {
    let (mut sheets, mut is_1904) = (Vec::new(), false);
    each_record(&part.archive.bytes(path)?, |kind, fields| {
        match kind {
            WORKBOOK_PROPERTIES => is_1904 = fields.u8()? & 1 != 0,
            SHEET => {
                sheets.push((fields.u32()? != 0, fields.skip(4)?.wide_text()?, fields.wide_text()?))
            }
            _ => {}
        }
        Some(Ok(()))
    })?;
    let (styles, mut strings) = (styles(&related_bytes(part, "styles")?)?, Vec::new());
    each_record(&related_bytes(part, "sharedStrings")?, |kind, fields| {
        if kind == SHARED_STRING {
            strings.push(rich_text(fields, &styles)?);
        }
        Some(Ok(()))
    })?;
    let (workbook, people) = (Workbook { strings, styles }, comments::people(part)?);
    for (is_hidden, id, name) in sheets {
        let Some(path) = part.by_id(&id) else { continue };
        write_sheet(&name, is_hidden, out, |out| {
            let part = Part::open(part.archive, path)?;
            objects::write_with_cells(&part, Sheet::new(is_1904), out, |sheet| {
                let bytes = part.archive.bytes(path)?;
                read_layout(&part, &bytes, sheet)?;
                workbook.read_comments(&part, sheet)?;
                comments::read_threads(&part, &people, sheet)?;
                workbook.fill(&bytes, sheet)
            })
        })?;
    }
    Ok(())
}

fn styles(bytes: &[u8]) -> Result<Styles> {
    // The named styles come first, in records of the same kind.
    let (mut styles, mut is_of_cells) = (Styles::default(), false);
    each_record(bytes, |kind, fields| {
        match kind {
            FORMAT => styles.add_format(fields.u16()?.into(), &fields.wide_text()?),
            FONT => {
                let (flags, script) = (fields.skip(2)?.u16()?, fields.skip(2)?.u16()?);
                let [kind, index, _, tint, red, green, blue, _] = fields.skip(4)?.array()?;
                let is_white = match kind >> 1 {
                    2 => [red, green, blue] == [0xff; 3],
                    3 => index == 0 && tint < 0x80,
                    _ => false,
                };
                styles.fonts.push(binary::font(
                    flags,
                    script,
                    is_white,
                    &fields.skip(1)?.wide_text()?,
                ));
            }
            START_OF_CELL_STYLES => is_of_cells = true,
            STYLE if is_of_cells => {
                let (format, font, fill) = (fields.skip(2)?.u16()?, fields.u16()?, fields.u16()?);
                styles.add_cell(format.into(), font.into(), fill > 0, false);
            }
            _ => {}
        }
        Some(Ok(()))
    })?;
    Ok(styles)
}

fn rich_text(fields: &mut Fields, styles: &Styles) -> Option<Text> {
    let (has_runs, length) = (fields.u8()? & 1 != 0, fields.u32()?);
    let units = fields.units(length as usize)?;
    let count = if has_runs { fields.u32()? } else { 0 };
    let starts = (0..count).map_while(|_| Some((fields.u16()?, styles.font(fields.u16()?.into()))));
    Some(Text::of_units(&units, starts))
}

fn area(fields: &mut Fields) -> Option<Area> {
    let mut next = || fields.u32()?.checked_add(1);
    Some((next()?..=next()?, next()?..=next()?))
}

fn read_layout(part: &Part, bytes: &[u8], sheet: &mut Sheet) -> Result<()> {
    each_record(bytes, |kind, fields| {
        match kind {
            COLUMNS => {
                let columns = fields.u32()?.checked_add(1)?..=fields.u32()?.checked_add(1)?;
                if fields.skip(8)?.u8()? & 1 != 0 {
                    sheet.grid.hide_columns(columns);
                }
            }
            MERGE => area(fields).map(|(rows, columns)| sheet.grid.merge(rows, columns))?,
            CONDITIONAL_FORMAT => sheet.has_other_fills = true,
            LINK => {
                let (area, id, place) = (area(fields)?, fields.wide_text()?, fields.wide_text()?);
                sheet.link(area, &with_place(part.by_id(&id).unwrap_or_default(), &place));
            }
            _ => {}
        }
        Some(Ok(()))
    })
}

impl Workbook {
    fn read_comments(&self, part: &Part, sheet: &mut Sheet) -> Result<()> {
        let (mut authors, mut author, mut row) = (Vec::new(), 0, 1);
        each_record(&related_bytes(part, "comments")?, |kind, fields| {
            match kind {
                COMMENT_AUTHOR => authors.push(fields.wide_text()?),
                COMMENT => (author, row) = (fields.u32()? as usize, *area(fields)?.0.start()),
                COMMENT_TEXT => {
                    let author = authors.get(author).map_or("", String::as_str);
                    if !comments::repeats_thread(part, author) {
                        sheet.comment(row, author, &rich_text(fields, &self.styles)?.shown());
                    }
                }
                _ => {}
            }
            Some(Ok(()))
        })
    }

    fn fill(&self, bytes: &[u8], sheet: &mut Sheet) -> Result<()> {
        const HIDDEN: u8 = 0x10;
        let mut at = (0, 0);
        each_record(bytes, |kind, fields| match kind {
            ROW => {
                at = (fields.u32()?.checked_add(1)?, 0);
                if fields.skip(7)?.u8()? & HIDDEN != 0 {
                    sheet.grid.hide_row(at.0);
                }
                Some(Ok(()))
            }
            1..=11 | RICH_CELL => {
                at.1 = fields.u32()?.checked_add(1)?;
                self.set(kind, fields, at, sheet)
            }
            // The first seven kinds of cell again, for one that follows its neighbour.
            12..=18 => {
                at.1 = at.1.checked_add(1)?;
                self.set(kind - 11, fields, at, sheet)
            }
            _ => Some(Ok(())),
        })
    }

    fn set(
        &self,
        kind: u32,
        fields: &mut Fields,
        at: (u32, u32),
        sheet: &mut Sheet,
    ) -> Option<Result<()>> {
        let style = self.styles.cell(fields.u32()? as usize & 0xff_ffff);
        let text;
        // The kinds from 8 to 11 are the results of formulas.
        let value = match kind {
            2 => Value::Number(fields.packed_number()?),
            3 | 11 => binary::error(fields.u8()?),
            4 | 10 => Value::Truth(fields.u8()? != 0),
            5 | 9 => Value::Number(fields.f64()?),
            6 | 8 => {
                text = Text::Plain(fields.wide_text()?);
                text.value()
            }
            7 => self.strings.get(fields.u32()? as usize)?.value(),
            RICH_CELL => {
                text = rich_text(fields, &self.styles)?;
                text.value()
            }
            _ => return Some(Ok(())),
        };
        let mut tokens = || fields.skip(2)?.u32().and_then(|length| fields.take(length as usize));
        if matches!(kind, 8 | 9)
            && let Some(link) = tokens().and_then(|tokens| binary::hyperlink(tokens, true, at))
        {
            sheet.link_by_formula(at, &link);
        }
        Some(sheet.set(at, value, style))
    }
}
