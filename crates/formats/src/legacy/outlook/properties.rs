//! The properties of a message, a recipient or an attachment, each of which is a storage.

use super::STREAM;
use crate::{
    legacy::properties::windows_time,
    ole::{
        Compound,
        bytes::{Bytes, in_code_page, utf16},
    },
};
use citelet_document::Result;
use mail_parser::DateTime;

/// Maps the properties that have names to the numbers that they have in this file.
pub const NAMES: &str = "/__nameid_version1.0";
const NARROW_TEXT: u16 = 0x1e;
const WIDE_TEXT: u16 = 0x1f;
const BINARY: u16 = 0x102;
pub const STORAGE: u16 = 0x0d;

pub struct Properties<'a> {
    pub file: &'a Compound<'a>,
    storage: String,
    /// Those of fixed size. Each of the others has a stream.
    fixed: Vec<u8>,
    /// That of text which is not in Unicode.
    pub code_page: Option<u16>,
}

impl<'a> Properties<'a> {
    pub fn new(file: &'a Compound<'a>, storage: String, code_page: Option<u16>) -> Result<Self> {
        let fixed = file.stream_if_any(&format!("{storage}/{STREAM}"))?;
        Ok(Self { file, storage, fixed, code_page })
    }

    /// The recipients or attachments, whose storages start so.
    pub fn children(&self, start: &str) -> impl Iterator<Item = Result<Self>> {
        let paths = self.file.paths_in(&self.storage).into_iter();
        let paths = paths.filter(move |path| path[self.storage.len() + 1..].starts_with(start));
        paths.map(|path| Self::new(self.file, path, self.code_page))
    }

    pub fn path(&self, id: u16, kind: u16) -> String {
        format!("{}/__substg1.0_{id:04X}{kind:04X}", self.storage)
    }

    fn fixed(&self, id: u16) -> Option<&[u8]> {
        // The header has 8, 24 or 32 bytes, depending on what the storage is.
        let header = if self.fixed.len() % 16 == 8 { 8 } else { 32 };
        let mut entries = self.fixed.after(header).chunks_exact(16);
        entries.find(|entry| entry.u16_at(2) == id).map(|entry| entry.after(8))
    }

    pub fn number(&self, id: u16) -> Option<u32> {
        self.fixed(id).map(|value| value.u32_at(0))
    }

    pub fn time(&self, id: u16) -> Option<DateTime> {
        windows_time(self.fixed(id)?)
    }

    pub fn bytes(&self, id: u16) -> Result<Vec<u8>> {
        self.file.stream_if_any(&self.path(id, BINARY))
    }

    pub fn undecoded_text(&self, id: u16) -> Result<Vec<u8>> {
        self.file.stream_if_any(&self.path(id, NARROW_TEXT))
    }

    pub fn text(&self, id: u16) -> Result<String> {
        let wide = utf16(&self.file.stream_if_any(&self.path(id, WIDE_TEXT))?);
        Ok(if wide.is_empty() {
            in_code_page(&self.undecoded_text(id)?, self.code_page)
        } else {
            wide
        })
    }

    /// The first of these texts that is stated and of use.
    pub fn first_text(&self, ids: &[u16], is_wanted: fn(&str) -> bool) -> Result<Option<String>> {
        let is_found = |text: &String| !text.trim().is_empty() && is_wanted(text);
        let mut texts = ids.iter().map(|&id| self.text(id));
        texts.find(|text| text.as_ref().ok().is_none_or(is_found)).transpose()
    }

    /// The id that this file gives a property of Outlook's own, such as a meeting's place.
    pub fn named(&self, name: u16) -> Result<Option<u16>> {
        let entries = self.file.stream_if_any(&format!("{NAMES}/__substg1.0_00030102"))?;
        let is_wanted =
            |entry: &&[u8]| entry.u32_at(0) == u32::from(name) && entry.u16_at(4) & 1 == 0;
        Ok(entries.chunks_exact(8).find(is_wanted).map(|entry| entry.u16_at(6) | 0x8000))
    }
}
