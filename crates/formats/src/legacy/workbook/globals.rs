//! What the sheets of an XLS file share: its styles, strings and pictures.

use super::records::{Record, records};
use crate::{
    errors::{ReadError, damaged},
    spreadsheet::{Styles, Text, binary},
};
use citelet_document::Result;
use encoding_rs::{Encoding, WINDOWS_1252};

pub const START: u16 = 0x809;
pub const END: u16 = 0x0a;
const DATE_SYSTEM: u16 = 0x22;
const PASSWORD: u16 = 0x2f;
const FONT: u16 = 0x31;
const CODE_PAGE: u16 = 0x42;
const SHEET: u16 = 0x85;
const PALETTE: u16 = 0x92;
const STYLE: u16 = 0xe0;
const PICTURES: u16 = 0xeb;
const STRINGS: u16 = 0xfc;
const FORMAT: u16 = 0x41e;

pub struct SheetEntry {
    pub name: String,
    pub start: usize,
    pub is_hidden: bool,
}

#[derive(Default)]
pub struct Globals {
    /// None since Excel 97.
    pub code_page: Option<&'static Encoding>,
    pub is_1904: bool,
    /// The workbook's palette has another colour in the place of white.
    pub is_white_replaced: bool,
    pub styles: Styles,
    pub strings: Vec<Text>,
    pub sheets: Vec<SheetEntry>,
    /// The drawing records that hold the pictures.
    pub pictures: Vec<u8>,
}

impl Globals {
    pub fn read(stream: &[u8]) -> Result<Self> {
        let mut globals = Self::default();
        for mut record in records(stream) {
            match record.kind {
                END => return Ok(globals),
                PASSWORD => return Err(ReadError::Encrypted.into()),
                // A record that is too short only matters once a cell needs it.
                _ => drop(globals.take(&mut record)),
            }
        }
        Err(damaged("its list of sheets breaks off"))
    }

    fn take(&mut self, record: &mut Record) -> Option<()> {
        const BEFORE_EXCEL_97: u16 = 0x500;
        const WHITE: u16 = 9;
        let fields = &mut record.fields;
        match record.kind {
            START => self.code_page = (fields.u16()? == BEFORE_EXCEL_97).then_some(WINDOWS_1252),
            CODE_PAGE => {
                self.code_page =
                    self.code_page.and(codepage::to_encoding(fields.u16()?)).or(self.code_page)
            }
            DATE_SYSTEM => self.is_1904 = fields.u16()? == 1,
            PALETTE => self.is_white_replaced = fields.skip(6)?.array()? != [0xff; 3],
            FONT => {
                let font = self.font(record).map(|(flags, colour, script, name)| {
                    binary::font(flags, script, colour == WHITE, &name)
                });
                // No font has the number 4.
                let copies = if self.styles.fonts.len() == 3 { 2 } else { 1 };
                self.styles.fonts.extend(std::iter::repeat_n(font.unwrap_or_default(), copies));
            }
            FORMAT => {
                let id = fields.u16()?;
                let length =
                    if self.code_page.is_some() { fields.u8()?.into() } else { fields.u16()? };
                self.styles.add_format(id.into(), &record.text(length.into(), self.code_page)?);
            }
            STYLE => {
                let (font, format) = (fields.u16()?, fields.u16()?);
                let pattern = match self.code_page {
                    Some(_) => fields.0.get(6).map(|byte| byte & 0x3f),
                    None => fields.0.get(13).map(|byte| byte >> 2),
                };
                self.styles.add_cell(format.into(), font.into(), pattern != Some(0), false);
            }
            SHEET => {
                const MACROS: u8 = 6;
                let (start, [state, kind, length]) = (fields.u32()? as usize, fields.array()?);
                let name = record.text(length.into(), self.code_page)?;
                let entry = SheetEntry { name, start, is_hidden: state & 3 != 0 };
                self.sheets.extend((kind != MACROS).then_some(entry));
            }
            PICTURES => self.pictures.extend(record.gather(usize::MAX)),
            STRINGS => {
                fields.skip(8)?;
                while let Some(string) = self.string(record) {
                    self.strings.push(string);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn font(&self, record: &mut Record) -> Option<(u16, u16, u16, String)> {
        let fields = record.fields.skip(2)?;
        let (flags, colour, script) = (fields.u16()?, fields.u16()?, fields.skip(2)?.u16()?);
        let length = fields.skip(4)?.u8()?;
        Some((flags, colour, script, record.text(length.into(), self.code_page)?))
    }

    fn string(&self, record: &mut Record) -> Option<Text> {
        const HAS_PRONUNCIATION: u8 = 4;
        const HAS_RUNS: u8 = 8;
        let (length, flags) = (record.more()?.u16()?, record.more()?.u8()?);
        let runs = if flags & HAS_RUNS != 0 { record.more()?.u16()? } else { 0 };
        let pronunciation = if flags & HAS_PRONUNCIATION != 0 { record.more()?.u32()? } else { 0 };
        let units = record.characters(length.into(), flags)?;
        let text = self.rich_text(&units, &record.gather(usize::from(runs) * 4), 4);
        record.gather(pronunciation as usize);
        Some(text)
    }

    /// Each run takes `size` bytes, and starts with its first character and its font.
    pub fn rich_text(&self, units: &[u16], runs: &[u8], size: usize) -> Text {
        let starts = runs
            .chunks_exact(size)
            .map(binary::Fields)
            .map_while(|mut run| Some((run.u16()?, self.styles.font(run.u16()?.into()))));
        Text::of_units(units, starts)
    }
}
