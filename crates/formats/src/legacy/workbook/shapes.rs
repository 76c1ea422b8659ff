//! What lies on an XLS sheet: comments, controls, text boxes, pictures and the titles of charts.

use super::{globals::Globals, records::Record};
use crate::{
    legacy::{
        picture_store::PictureStore,
        records as drawing,
        shapes::{self, Shape},
    },
    ole::{Compound, bytes::Bytes},
    runs::tick_box,
    spreadsheet::{Sheet, binary::Fields},
    writer::Writer,
};
use citelet_document::Result;
use std::collections::HashMap;

const NOTE: u16 = 0x1c;
const OBJECT: u16 = 0x5d;
const DRAWING: u16 = 0xec;
const OBJECT_TEXT: u16 = 0x1b6;
const CHART_TEXT: u16 = 0x100d;

#[derive(Default)]
struct Object {
    kind: u16,
    /// The records of its shape.
    shape: Vec<u8>,
    /// The cell at the middle of its left edge.
    cell: Option<(u32, u32)>,
    /// In points, if its cells have the usual size.
    size: Option<(f32, f32)>,
    text: String,
    is_ticked: bool,
    has_choice: bool,
}

#[derive(Default)]
pub struct Shapes {
    shapes: Vec<Object>,
    by_id: HashMap<u16, usize>,
    /// The drawing records since the last object, which describe the next.
    drawing: Vec<u8>,
}

impl Object {
    /// Takes the last shape in a piece of the sheet's drawing.
    fn read_shape(&mut self, mut piece: &[u8]) -> Option<()> {
        const ANCHOR: u16 = 0xf010;
        let mut shape = None;
        while let Some(record) = drawing::Record::at(piece, 0) {
            let holds_shapes = matches!(record.kind, shapes::DRAWING | shapes::GROUP);
            piece = piece.after(8 + if holds_shapes { 0 } else { record.body.len() });
            shape = Some(record).filter(|own| own.kind == shapes::SHAPE).or(shape);
        }
        self.shape = shape?.body.into();
        let mut anchor = Fields(shape?.child(ANCHOR).body.after(2));
        let mut edge =
            |parts: f32| Some(f32::from(anchor.u16()?) + f32::from(anchor.u16()?) / parts);
        let (left, top, right, bottom) = (edge(1024.0)?, edge(256.0)?, edge(1024.0)?, edge(256.0)?);
        self.cell = Some((top.midpoint(bottom) as u32 + 1, left as u32 + 1));
        self.size = Some(((right - left) * 48.0, (bottom - top) * 15.0));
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
                let mut shape = Object::default();
                shape.read_shape(&std::mem::take(&mut self.drawing));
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
                self.shapes.push(Object::default());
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

    pub fn write(
        mut self,
        pictures: &mut PictureStore,
        file: &Compound,
        out: &mut Writer,
    ) -> Result<()> {
        self.shapes.sort_by_key(|object| object.cell);
        for object in &self.shapes {
            let first = out.document.blocks.len();
            let record = drawing::Record { kind: shapes::SHAPE, instance: 0, body: &object.shape };
            let Some(shape) = Shape::new(record) else { continue };
            shape.write_labels(out);
            object.text.lines().for_each(|line| out.paragraph(line));
            pictures.show(shape.picture(), object.size, file, out)?;
            if shape.is_hidden() {
                out.mark_hidden(first);
            }
        }
        Ok(())
    }
}
