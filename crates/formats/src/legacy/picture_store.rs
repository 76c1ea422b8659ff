//! The pictures of a Word, PowerPoint or Excel file.

use super::records::{Record, Records};
use crate::{
    ole::{Compound, bytes::Bytes},
    pictures::MOST_SHOWINGS,
    writer::{Source, Writer},
};
use citelet_document::Result;

const STORE: u16 = 0xf001;
const ENTRY: u16 = 0xf007;
const PICTURES: std::ops::RangeInclusive<u16> = 0xf018..=0xf117;
const BITMAP: u16 = 0xf01f;

/// The pictures that shapes name by number, each with how often it was shown.
pub struct PictureStore<'a>(Vec<(Option<Record<'a>>, usize)>);

impl<'a> PictureStore<'a> {
    /// `stream` holds the pictures that `drawings` only lists.
    pub fn new(drawings: Record<'a>, stream: &'a [u8]) -> Self {
        Self(drawings.child(STORE).children().map(|entry| (picture_of(entry, stream), 0)).collect())
    }

    pub fn show(
        &mut self,
        number: Option<u32>,
        size: Option<(f32, f32)>,
        file: &Compound,
        out: &mut Writer,
    ) -> Result<()> {
        let entry = number.and_then(|number| self.0.get_mut(number.checked_sub(1)? as usize));
        match entry {
            // Each is a copy, and one more than that shows that it is a logo.
            Some((Some(picture), showings)) if *showings <= MOST_SHOWINGS => {
                *showings += 1;
                show(*picture, size, file, out)
            }
            _ => Ok(()),
        }
    }
}

/// The first picture among these records.
pub fn first_in(mut records: Records<'_>) -> Option<Record<'_>> {
    records.find_map(|record| picture_of(record, &[]))
}

fn picture_of<'a>(entry: Record<'a>, stream: &'a [u8]) -> Option<Record<'a>> {
    let picture = match entry.kind {
        ENTRY => Record::at(entry.body, 36 + usize::from(entry.body.u8_at(33)))
            .or_else(|| Record::at(stream, entry.body.size_at(28)))?,
        _ => entry,
    };
    PICTURES.contains(&picture.kind).then_some(picture)
}

pub fn show(
    picture: Record,
    size: Option<(f32, f32)>,
    file: &Compound,
    out: &mut Writer,
) -> Result<()> {
    // One or two checksums and a tag come first. A drawing stays packed, since OCR cannot read it.
    let bytes = file.counted(picture.body.after(17 + 16 * usize::from(picture.instance & 1)))?;
    let bytes = if picture.kind == BITMAP { as_bmp_file(bytes) } else { bytes.into() };
    out.picture(Source::Bytes(bytes), size);
    Ok(())
}

/// A bitmap is stored without the header that says where its pixels start.
fn as_bmp_file(bitmap: &[u8]) -> Vec<u8> {
    const WITH_MASKS: u32 = 3;
    let (header, depth) = (bitmap.u32_at(0), bitmap.u16_at(14));
    let colours = match bitmap.u32_at(32) {
        0 if depth <= 8 => 1 << depth,
        0 if header == 40 && bitmap.u32_at(16) == WITH_MASKS => 3,
        stated => stated,
    };
    let pixels = colours.saturating_mul(4).saturating_add(header).saturating_add(14);
    let numbers = [bitmap.len() as u32 + 14, 0, pixels].map(u32::to_le_bytes);
    [b"BM", numbers.as_flattened(), bitmap].concat()
}
