//! What XLS and XLSB share: the fields of a record, packed numbers, fonts and compiled formulas.

use super::{
    cells::Value,
    hyperlinks::{Hyperlink, Piece},
};
use crate::{
    ole::bytes::{units, utf16},
    runs::{Font, Script, Style},
};

/// Reads a record from its start. Past its end there is `None`, since a cell that is cut short is no zero.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn skip(&mut self, length: usize) -> Option<&mut Self> {
        self.take(length).map(|_| self)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn f64(&mut self) -> Option<f64> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn units(&mut self, count: usize) -> Option<Vec<u16>> {
        Some(units(self.take(count.checked_mul(2)?)?).collect())
    }

    /// UTF-16 after its length in four bytes, up to a zero. All ones stand for no text.
    pub fn wide_text(&mut self) -> Option<String> {
        let count = self.u32().map(|count| if count == u32::MAX { 0 } else { count })?;
        Some(utf16(self.take((count as usize).checked_mul(2)?)?))
    }

    /// A number in four bytes: a whole one or the top of a float, and perhaps in hundredths.
    pub fn packed_number(&mut self) -> Option<f64> {
        let packed = self.u32()?;
        let number = match packed & 2 {
            0 => f64::from_bits(u64::from(packed & !3) << 32),
            _ => f64::from(packed as i32 >> 2),
        };
        Some(if packed & 1 == 0 { number } else { number / 100.0 })
    }
}

pub fn error(code: u8) -> Value<'static> {
    Value::Plain(match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x17 => "#REF!",
        0x1d => "#NAME?",
        0x24 => "#NUM!",
        0x2a => "#N/A",
        _ => "#VALUE!",
    })
}

pub fn font(flags: u16, script: u16, is_white: bool, name: &str) -> Style {
    const STRUCK: u16 = 0x08;
    Style {
        is_struck: flags & STRUCK != 0,
        is_invisible: is_white,
        script: match script {
            1 => Script::Raised,
            2 => Script::Lowered,
            _ => Script::Normal,
        },
        font: Font::named(name),
        ..Style::default()
    }
}

/// The link that a compiled formula makes, if it is `HYPERLINK` of joined texts and cells. Its
/// tokens are in postfix order, and those of XLSB (`is_wide`) have longer texts and rows.
pub fn hyperlink(tokens: &[u8], is_wide: bool, origin: (u32, u32)) -> Option<Hyperlink> {
    const HYPERLINK: u16 = 359;
    const CONCATENATE: u16 = 336;
    let (tokens, &[call, count, low, high]) = tokens.split_last_chunk()?;
    if !matches!(call, 0x22 | 0x42 | 0x62) || u16::from_le_bytes([low, high]) != HYPERLINK {
        return None;
    }
    // Each operand is where its pieces start, so that joining is only forgetting.
    let (mut fields, mut pieces, mut operands) = (Fields(tokens), Vec::new(), Vec::new());
    while let Some(token) = fields.u8() {
        let piece = match token {
            0x17 if is_wide => Piece::Text(utf16(
                fields.u16().and_then(|count| fields.take(usize::from(count) * 2))?,
            )),
            0x17 => Piece::Text(match (usize::from(fields.u8()?), fields.u8()? & 1) {
                (count, 0) => fields.take(count)?.iter().copied().map(char::from).collect(),
                (count, _) => utf16(fields.take(count * 2)?),
            }),
            0x24 | 0x44 | 0x64 => {
                let row = if is_wide { fields.u32()? } else { fields.u16()?.into() };
                let column = u32::from(fields.u16()? & 0x3fff);
                Piece::Cell([(row.checked_add(1)?, false), (column + 1, false)])
            }
            _ => {
                let joined = match token {
                    0x08 => 2,
                    0x22 | 0x42 | 0x62 => {
                        fields.u8().filter(|_| fields.u16() == Some(CONCATENATE))?
                    }
                    // Brackets and spaces.
                    0x15 => 1,
                    0x19 => fields.take(3).filter(|own| own[0] & 0x3e == 0).map(|_| 1)?,
                    _ => return None,
                };
                operands.truncate((operands.len() + 1).checked_sub(joined.into())?);
                continue;
            }
        };
        operands.push(pieces.len());
        pieces.push(piece);
    }
    let label = operands.get(1).map(|&start| pieces.split_off(start));
    (operands.len() == usize::from(count)).then_some(Hyperlink { target: pieces, label, origin })
}
