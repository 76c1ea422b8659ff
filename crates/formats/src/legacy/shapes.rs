//! The shapes of a drawing, which Word, PowerPoint and Excel share.

use super::records::Record;
use crate::{
    ole::bytes::{Bytes, Fields, utf16},
    pictures,
    writer::Writer,
};

pub const DRAWING: u16 = 0xf002;
pub const GROUP: u16 = 0xf003;
pub const SHAPE: u16 = 0xf004;
const IDENTITY: u16 = 0xf00a;
const PROPERTY_TABLES: [u16; 3] = [0xf00b, 0xf121, 0xf122];

const WORD_ART: u16 = 0xc0;
const PICTURE: u16 = 0x104;
pub const FILL_TYPE: u16 = 0x180;
pub const FILL_COLOUR: u16 = 0x181;
const FILL_PICTURE: u16 = 0x186;
const DESCRIPTION: u16 = 0x381;
const SWITCHES: u16 = 0x3bf;

/// A shape, or a group of them.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// Its own properties, which a group keeps in its first shape.
    pub record: Record<'a>,
    group: Option<Record<'a>>,
}

impl<'a> Shape<'a> {
    pub fn new(record: Record<'a>) -> Option<Self> {
        match record.kind {
            SHAPE => Some(Self { record, group: None }),
            GROUP => Some(Self { record: record.child(SHAPE), group: Some(record) }),
            _ => None,
        }
    }

    /// Those at the top of a drawing, from back to front.
    pub fn all_in(drawing: Record<'a>) -> impl Iterator<Item = Self> {
        drawing.all(GROUP).filter_map(Self::new).flat_map(Self::members)
    }

    pub fn members(self) -> impl Iterator<Item = Self> {
        let records = self.group.unwrap_or_default().children().skip(1);
        records.filter_map(Self::new).filter(|shape| !shape.is_deleted())
    }

    pub fn is_group(self) -> bool {
        self.group.is_some()
    }

    pub fn id(self) -> u32 {
        self.record.child(IDENTITY).body.u32_at(0)
    }

    fn is_deleted(self) -> bool {
        self.record.child(IDENTITY).body.u32_at(4) & 8 != 0
    }

    /// A property's number, and the bytes that a longer value has after the table.
    fn property(self, wanted: u16) -> Option<(u32, &'a [u8])> {
        let tables = self.record.children().filter(|own| PROPERTY_TABLES.contains(&own.kind));
        let entries = tables.flat_map(|table| {
            let mut long_values = Fields(table.body);
            let entries = long_values.take(6 * usize::from(table.instance));
            entries.chunks_exact(6).map(move |entry| {
                let length = if entry.u16_at(0) & 0x8000 == 0 { 0 } else { entry.size_at(2) };
                (entry.u16_at(0) & 0x3fff, entry.u32_at(2), long_values.take(length))
            })
        });
        entries.filter(|entry| entry.0 == wanted).map(|entry| (entry.1, entry.2)).last()
    }

    pub fn number(self, property: u16) -> Option<u32> {
        self.property(property).map(|(number, _)| number)
    }

    fn text(self, property: u16) -> String {
        self.property(property).map(|(_, bytes)| utf16(bytes)).unwrap_or_default()
    }

    pub fn is_hidden(self) -> bool {
        const STATED_AS_HIDDEN: u32 = 0x2_0002;
        self.number(SWITCHES).is_some_and(|own| own & STATED_AS_HIDDEN == STATED_AS_HIDDEN)
    }

    /// The number of its picture in the file's store, from 1.
    pub fn picture(self) -> Option<u32> {
        const STRETCHED_PICTURE: u32 = 3;
        let is_filled = self.number(FILL_TYPE) == Some(STRETCHED_PICTURE);
        self.number(PICTURE).or(self.number(FILL_PICTURE).filter(|_| is_filled))
    }

    /// Writes its alternative text, and its lettering if it is WordArt.
    pub fn write_labels(self, out: &mut Writer) {
        let lettering = self.text(WORD_ART).replace('\r', "\n");
        let description = pictures::description(&self.text(DESCRIPTION)).unwrap_or_default();
        if description != crate::clean::line(&lettering) {
            out.paragraph(&description);
        }
        out.paragraph(&lettering);
    }
}
