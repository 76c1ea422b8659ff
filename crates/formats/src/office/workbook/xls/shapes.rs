//! What lies on an XLS sheet: comments, controls, text boxes, pictures and the titles of charts.

use super::{globals::Globals, records::Record};
use crate::{
    office::workbook::binary::{Fields, wide_text},
    pictures,
    runs::tick_box,
    spreadsheet::Sheet,
    writer::{Source, Writer},
};
use std::collections::HashMap;

const NOTE: u16 = 0x1c;
const OBJECT: u16 = 0x5d;
const DRAWING: u16 = 0xec;
const OBJECT_TEXT: u16 = 0x1b6;
const CHART_TEXT: u16 = 0x100d;

#[derive(Default)]
struct Shape {
    /// The kind of its object.
    kind: u16,
    /// The cell at the middle of its left edge.
    cell: Option<(u32, u32)>,
    /// In points, if its cells have the usual size.
    size: Option<(f32, f32)>,
    text: String,
    description: String,
    /// From 1.
    picture: usize,
    is_ticked: bool,
    has_choice: bool,
}

#[derive(Default)]
pub struct Shapes {
    shapes: Vec<Shape>,
    by_id: HashMap<u16, usize>,
    /// The drawing records since the last object, which describe the next.
    drawing: Vec<u8>,
}

/// The version and instance, kind and content of each drawing record that holds no others.
fn drawing_records(bytes: &[u8]) -> impl Iterator<Item = (u16, u16, Fields<'_>)> {
    let mut rest = Fields(bytes);
    std::iter::from_fn(move || {
        let (instance, kind, length) = (rest.u16()?, rest.u16()?, rest.u32()?);
        let is_container = instance & 0xf == 0xf;
        Some((
            instance >> 4,
            kind,
            Fields(rest.take(if is_container { 0 } else { length as usize })?),
        ))
    })
}

/// The workbook's pictures, as files. A drawing such as EMF stays packed, and nothing decodes it.
pub fn picture_files(bytes: &[u8]) -> Vec<Vec<u8>> {
    const PICTURE: u16 = 0xf007;
    let file = |mut entry: Fields| {
        let name_length = entry.skip(33)?.u8()?;
        let (instance, _, mut own) =
            drawing_records(entry.skip(2 + usize::from(name_length))?.0).next()?;
        Some(own.skip(if instance & 1 == 0 { 17 } else { 33 })?.0.to_vec())
    };
    let entries = drawing_records(bytes).filter(|record| record.1 == PICTURE);
    entries.map(|record| file(record.2).unwrap_or_default()).collect()
}

impl Shape {
    fn read_drawing(&mut self, count: u16, kind: u16, mut fields: Fields) -> Option<()> {
        const PROPERTIES: u16 = 0xf00b;
        const ANCHOR: u16 = 0xf010;
        const PICTURE: u16 = 0x104;
        const DESCRIPTION: u16 = 0x381;
        if kind == ANCHOR {
            let fields = fields.skip(2)?;
            let mut edge =
                |parts: f32| Some(f32::from(fields.u16()?) + f32::from(fields.u16()?) / parts);
            let (left, top, right, bottom) =
                (edge(1024.0)?, edge(256.0)?, edge(1024.0)?, edge(256.0)?);
            self.cell = Some((top.midpoint(bottom) as u32 + 1, left as u32 + 1));
            self.size = Some(((right - left) * 48.0, (bottom - top) * 15.0));
        } else if kind == PROPERTIES {
            // The values that need more than four bytes follow the list.
            let mut list = Fields(fields.take(usize::from(count) * 6)?);
            while let Some((id, value)) = list.u16().zip(list.u32()) {
                let long = if id & 0x8000 != 0 { fields.take(value as usize)? } else { &[] };
                match id & 0x3fff {
                    PICTURE => self.picture = value as usize,
                    DESCRIPTION => self.description = wide_text(long),
                    _ => {}
                }
            }
        }
        Some(())
    }

    /// Returns the object's id.
    fn read_object(&mut self, mut fields: Fields) -> Option<u16> {
        // Excel states the tick in the second of these, and LibreOffice in the first.
        const TICKS: [u16; 2] = [0x0a, 0x12];
        const LIST: u16 = 0x13;
        const FILTER_BUTTON: u16 = 0x100;
        let (kind, id, flags) = (fields.skip(4)?.u16()?, fields.u16()?, fields.u16()?);
        self.kind = kind;
        fields.skip(12)?;
        while let Some((part, length)) = fields.u16().zip(fields.u16()) {
            if part == LIST {
                let mut chosen =
                    || fields.u16().and_then(|range| fields.skip(usize::from(range) + 2)?.u16());
                self.has_choice = flags & FILTER_BUTTON == 0 && chosen() > Some(0);
                break;
            }
            let Some(own) = fields.take(length.into()) else { break };
            if part == TICKS[1] || (part == TICKS[0] && own.len() == 12) {
                self.is_ticked = own.first() == Some(&1);
            }
        }
        Some(id)
    }
}

impl Shapes {
    pub fn take(&mut self, mut record: Record, globals: &Globals, sheet: &mut Sheet) -> Option<()> {
        match (record.kind, globals.code_page) {
            (NOTE, None) => {
                let (row, id) = (record.fields.u16()?, record.fields.skip(4)?.u16()?);
                let author =
                    record.fields.u16().and_then(|length| record.text(length.into(), None));
                let text = std::mem::take(&mut self.shapes[*self.by_id.get(&id)?].text);
                sheet.comment(u32::from(row) + 1, &author.unwrap_or_default(), &text);
            }
            (NOTE, code_page) => {
                let row = record.fields.u16()?;
                record.fields.skip(4)?;
                sheet.comment(u32::from(row) + 1, "", &record.text(usize::MAX, code_page)?);
            }
            // Before Excel 97, each kind of object has a layout of its own.
            (OBJECT, Some(_)) => sheet.has_unread_controls |= record.fields.skip(4)?.u16()? >= 6,
            (DRAWING, None) => self.drawing.extend(record.gather(usize::MAX)),
            (OBJECT, None) => {
                let mut shape = Shape::default();
                for (count, kind, fields) in drawing_records(&std::mem::take(&mut self.drawing)) {
                    shape.read_drawing(count, kind, fields);
                }
                self.by_id
                    .extend(shape.read_object(record.fields).map(|id| (id, self.shapes.len())));
                self.shapes.push(shape);
                self.take_rest(record);
            }
            (OBJECT_TEXT, None) => {
                let (length, runs) = (record.fields.skip(10)?.u16()?, record.fields.u16()?);
                if length > 0 {
                    let flags = record.next_part().and_then(|()| record.fields.u8())?;
                    let units = record.characters(length.into(), flags)?;
                    let text = globals.rich_text(&units, &record.gather(runs.into()), 8);
                    self.shapes.last_mut()?.text = text.shown();
                }
                self.take_rest(record);
            }
            _ => {}
        }
        Some(())
    }

    /// A long drawing goes on in what seems to continue an object.
    fn take_rest(&mut self, mut record: Record) {
        if record.next_part().is_some() {
            self.drawing.extend(record.gather(usize::MAX));
        }
    }

    /// A chart's values are in the cells, so it adds only its titles and the names of its series.
    pub fn take_of_chart(&mut self, mut record: Record, globals: &Globals) -> Option<()> {
        if record.kind == CHART_TEXT {
            let length = record.fields.skip(2)?.u8()?;
            let text = record.text(length.into(), globals.code_page)?;
            if self.shapes.is_empty() {
                self.shapes.push(Shape::default());
            }
            let all = &mut self.shapes.last_mut()?.text;
            all.extend([if all.is_empty() { "" } else { "; " }, &text]);
        }
        Some(())
    }

    /// Moves the controls into the cells that they lie on.
    pub fn place_controls(&mut self, sheet: &mut Sheet) {
        const TICK_BOX: u16 = 0x0b;
        const RADIO_BUTTON: u16 = 0x0c;
        for shape in &mut self.shapes {
            sheet.has_unread_controls |= shape.has_choice;
            if matches!(shape.kind, TICK_BOX | RADIO_BUTTON) {
                shape.text = format!("{} {}", tick_box(shape.is_ticked), shape.text);
                shape
                    .cell
                    .into_iter()
                    .for_each(|cell| sheet.control(cell, &std::mem::take(&mut shape.text)));
            }
        }
    }

    /// Takes each of `pictures` out at its first showing.
    pub fn write(mut self, pictures: &mut [Vec<u8>], out: &mut Writer) {
        self.shapes.sort_by_key(|shape| shape.cell);
        for shape in self.shapes {
            out.paragraph(&pictures::description(&shape.description).unwrap_or_default());
            shape.text.lines().for_each(|line| out.paragraph(line));
            let file = shape.picture.checked_sub(1).and_then(|index| pictures.get_mut(index));
            if let Some(file) = file.map(std::mem::take).filter(|file| !file.is_empty()) {
                out.picture(Source::Bytes(file), shape.size);
            }
        }
    }
}
