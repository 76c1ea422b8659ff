//! The text boxes and pictures of a Word file, and where each is anchored.

use super::file::{File, Story, Table, ranges};
use crate::{
    legacy::{
        picture_store::{self, PictureStore},
        records::{Record, Records},
        shapes::{DRAWING, FILL_COLOUR, FILL_TYPE, SHAPE, Shape},
    },
    ole::bytes::Bytes,
    writer::Writer,
};
use citelet_document::Result;
use std::{collections::HashMap, ops::Range};

/// Word measures in twentieths of a point.
const UNITS_IN_A_POINT: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct Anchored<'a> {
    pub shape: Shape<'a>,
    pub size: (f32, f32),
}

pub struct Drawings<'a> {
    /// By the position of their anchors. Each is taken out when it is read, as are the text boxes.
    pub anchored: HashMap<usize, Anchored<'a>>,
    /// By the id of their shapes.
    pub text_boxes: HashMap<u32, Range<usize>>,
    pub pictures: PictureStore<'a>,
    /// Whether the page has a colour.
    pub has_background: bool,
}

impl<'a> Drawings<'a> {
    pub fn new(file: &'a File) -> Self {
        let mut records = Records(file.table(Table::Drawings));
        let pictures = PictureStore::new(records.next().unwrap_or_default(), &file.main);
        // A byte before each drawing says whether it is that of the body or that of the margins.
        let drawings = std::iter::from_fn(|| {
            records = Records(records.0.after(1));
            records.next().filter(|record| record.kind == DRAWING)
        });
        let drawings: Vec<_> = drawings.collect();
        let mut backgrounds = drawings.iter().filter_map(|own| Shape::new(own.find(SHAPE)?));
        let has_background = backgrounds.any(|shape| {
            shape.number(FILL_COLOUR).is_some_and(|colour| colour != 0xff_ffff)
                || shape.number(FILL_TYPE).is_some_and(|kind| kind != 0)
        });
        let mut shapes: HashMap<_, _> =
            drawings.into_iter().flat_map(Shape::all_in).map(|shape| (shape.id(), shape)).collect();
        let (mut anchored, mut text_boxes) = (HashMap::new(), HashMap::new());
        for (anchors, story, boxes, box_story) in [
            (Table::Anchors, Story::Body, Table::TextBoxes, Story::TextBoxes),
            (Table::MarginAnchors, Story::Margins, Table::MarginTextBoxes, Story::MarginTextBoxes),
        ] {
            let start = file.story(story).start;
            for (place, anchor) in ranges(file.table(anchors), 26) {
                let Some(shape) = shapes.remove(&anchor.u32_at(0)) else { continue };
                let edge = |at| anchor.u32_at(at) as i32 as f32 / UNITS_IN_A_POINT;
                let size = (edge(12) - edge(4), edge(16) - edge(8));
                anchored.insert(start.saturating_add(place.start), Anchored { shape, size });
            }
            let in_use = file.ranges(boxes, 22, box_story).filter(|(_, own)| own.u16_at(8) == 0);
            for (text, own) in in_use {
                text_boxes.entry(own.u32_at(14)).or_insert(text);
            }
        }
        Self { anchored, text_boxes, pictures, has_background }
    }
}

/// Writes a picture that stands in a line of text. Its data starts at `location`.
pub fn write_inline_picture(file: &File, location: usize, out: &mut Writer) -> Result<()> {
    const WITH_NAME: u16 = 0x66;
    let data = file.container.counted(file.data.part(location, file.data.size_at(location)))?;
    let mut records = data.after(data.u16_at(4).into());
    if data.u16_at(6) == WITH_NAME {
        records = records.after(1 + usize::from(records.u8_at(0)));
    }
    if let Some(shape) = Record::at(records, 0).and_then(Shape::new) {
        shape.write_labels(out);
    }
    // Its own size, and by how many thousandths that is scaled.
    let length = |at| f32::from(data.u16_at(at)) * f32::from(data.u16_at(at + 4)) / 1000.0;
    let size = (length(28) / UNITS_IN_A_POINT, length(30) / UNITS_IN_A_POINT);
    match picture_store::first_in(Records(records)) {
        Some(picture) => picture_store::show(picture, Some(size), file.container, out),
        None => Ok(()),
    }
}
