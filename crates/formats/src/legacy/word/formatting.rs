//! How a run of a Word file looks.

use super::modifiers::{is_shaded, modifiers};
use crate::{
    ole::bytes::Bytes,
    runs::{Font, Script, Style},
};

const CHARACTER_STYLE: u16 = 0x4a30;

#[derive(Clone, Copy, Default)]
pub struct Formatting {
    is_bold: bool,
    is_struck: bool,
    is_struck_twice: bool,
    is_hidden: bool,
    is_deleted: bool,
    is_white: bool,
    is_shaded: bool,
    script: Script,
    shift: i16,
    font: Option<u16>,
    /// The font and the code of an inserted symbol, for which the text only has a bracket.
    pub symbol: Option<(u16, u16)>,
    /// Where the data of a picture or a form field starts, or the number of an embedded object.
    pub location: Option<usize>,
}

pub fn character_style(list: &[u8]) -> Option<u16> {
    modifiers(list).find(|(code, _)| *code == CHARACTER_STYLE).map(|(_, value)| value.u16_at(0))
}

impl Formatting {
    /// With the modifiers of `list`. A switch may be stated as the same as `style`'s, or its opposite.
    pub fn with(mut self, list: &[u8], style: Self) -> Self {
        for (code, value) in modifiers(list) {
            let byte = value.u8_at(0);
            let switch = |styled: bool| (byte & 1 == 1) != (byte >= 0x80 && styled);
            match code {
                0x0800 => self.is_deleted = switch(false),
                0x0835 => self.is_bold = switch(style.is_bold),
                0x0837 => self.is_struck = switch(style.is_struck),
                0x2a53 => self.is_struck_twice = switch(style.is_struck_twice),
                0x083c => self.is_hidden = switch(style.is_hidden),
                // The colour, by its number in a palette or by its value.
                0x2a42 => self.is_white = byte == 8,
                0x6870 => self.is_white = value.u32_at(0) == 0xff_ffff,
                // Highlighting and shading.
                0x2a0c => self.is_shaded |= byte != 0,
                0x4866 | 0xca71 => self.is_shaded |= is_shaded(value),
                0x2a48 if byte == 1 => self.script = Script::Raised,
                0x2a48 if byte == 2 => self.script = Script::Lowered,
                0x2a48 => self.script = Script::Normal,
                0x4845 => self.shift = value.i16_at(0),
                0x4a4f => self.font = Some(value.u16_at(0)),
                0x6a09 => self.symbol = Some((value.u16_at(0), value.u16_at(2))),
                0x6a03 => self.location = Some(value.size_at(0)),
                _ => {}
            }
        }
        self
    }

    /// What is typed after a symbol can keep its modifier, and is no symbol for that.
    pub fn for_text(self, units: &[u16]) -> Self {
        let is_stand_in = |&unit: &u16| unit == u16::from(b'(') || unit >= 0xf000;
        Self { symbol: self.symbol.filter(|_| units.iter().all(is_stand_in)), ..self }
    }

    pub fn shaded_if(self, is_shaded: bool) -> Self {
        Self { is_shaded: self.is_shaded || is_shaded, ..self }
    }

    pub fn is_deleted(self) -> bool {
        self.is_deleted
    }

    pub fn is_shown(self) -> bool {
        !self.is_hidden && !self.is_deleted
    }

    pub fn style(self, text: &str, fonts: &[Font]) -> Style {
        let font = self.symbol.map(|(font, _)| font).or(self.font);
        Style {
            is_bold: self.is_bold,
            is_struck: self.is_struck || self.is_struck_twice,
            is_invisible: self.is_white && !self.is_shaded,
            script: match self.script {
                Script::Normal => Script::by_half_points(self.shift.into(), text),
                script => script,
            },
            font: font.and_then(|font| fonts.get(usize::from(font))).copied().unwrap_or_default(),
        }
    }
}
