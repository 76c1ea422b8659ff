//! The title, author and date that Word and PowerPoint keep beside a document.

use crate::{
    clean,
    ole::{
        Compound,
        bytes::{Bytes, Fields, in_code_page, utf16},
    },
    writer::Writer,
};
use mail_parser::DateTime;

const CODE_PAGE: u32 = 1;
const TITLE: u32 = 2;
const AUTHOR: u32 = 4;
const CREATED: u32 = 12;
const SAVED: u32 = 13;
const UTF_16_PAGE: u16 = 1200;
const UTF_16_TYPE: u16 = 0x1f;

pub struct Summary(Vec<u8>);

impl Summary {
    /// A file whose properties are broken is still worth reading.
    pub fn of(file: &Compound) -> Self {
        Self(file.stream_if_any("\u{5}SummaryInformation").unwrap_or_default())
    }

    /// A property's type, and from the fifth byte on its value.
    fn find(&self, id: u32) -> Option<&[u8]> {
        let set = self.0.after(self.0.size_at(44));
        let mut index = set.after(8).chunks_exact(8).take(set.size_at(4));
        index.find(|entry| entry.u32_at(0) == id).map(|entry| set.after(entry.size_at(4)))
    }

    pub fn code_page(&self) -> Option<u16> {
        self.find(CODE_PAGE).map(|value| value.u16_at(4))
    }

    fn text(&self, id: u32) -> String {
        let value = self.find(id).unwrap_or_default();
        if value.u16_at(0) == UTF_16_TYPE || self.code_page() == Some(UTF_16_PAGE) {
            utf16(value.after(8))
        } else {
            in_code_page(Fields(value.after(4)).sized(), self.code_page())
        }
    }

    pub fn write(&self, out: &mut Writer) {
        out.set_title(&self.text(TITLE));
        out.set_authors([self.text(AUTHOR)]);
        let date = |id| clean::iso_date(&windows_time(self.find(id)?.after(4))?.to_rfc3339());
        out.document.date = date(SAVED).or_else(|| date(CREATED));
    }
}

/// A time in tenths of microseconds since 1601, unless it stands for none.
pub fn windows_time(bytes: &[u8]) -> Option<DateTime> {
    const SECONDS_TO_1970: i64 = 11_644_473_600;
    const YEAR_3000: i64 = 32_503_680_000;
    let seconds = i64::from_le_bytes(bytes.array_at(0)) / 10_000_000 - SECONDS_TO_1970;
    (1..YEAR_3000).contains(&seconds).then(|| DateTime::from_timestamp(seconds))
}
