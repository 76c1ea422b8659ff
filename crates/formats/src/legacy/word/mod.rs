//! Word 97-2003, read as if every tracked change were accepted.
//!
//! Such a file is one string of characters, in which control characters stand for marks, fields and
//! anchors. All else is in tables that refer to positions in that string.

mod drawings;
mod file;
mod floating;
mod formatting;
mod inline;
mod modifiers;
mod notes;
mod numbering;
mod older;
mod paragraphs;
mod pending;
mod reader;
mod styles;
mod tables;
mod text;

use super::properties::Summary;
use crate::{
    errors::{ReadError, damaged},
    ole::{Compound, bytes::Bytes},
    writer::Writer,
};
use citelet_document::Result;

pub const STREAM: &str = "WordDocument";
const ENCRYPTED: u16 = 0x100;
/// The versions of the format that Word 6 and Word 95 wrote.
const OLDER: std::ops::RangeInclusive<u16> = 101..=105;

pub fn write(container: &Compound, out: &mut Writer) -> Result<()> {
    let main = container.stream(STREAM)?;
    if main.len() < 512 || main.u16_at(0) >> 12 < 8 {
        return Err(damaged("it does not start as a Word file does"));
    }
    if main.u16_at(10) & ENCRYPTED != 0 {
        return Err(ReadError::Encrypted.into());
    }
    let summary = Summary::of(container);
    summary.write(out);
    if OLDER.contains(&main.u16_at(2)) {
        return older::write(&main, summary.code_page(), out);
    }
    reader::write(&file::File::open(container, main)?, out)
}
