//! Reads the records of versions 3 and 5 of MTEF into a tree.

use crate::ole::bytes::Fields;

/// Fractions within fractions and the like. No printed formula has half as many.
const DEEPEST: usize = 64;

pub enum Part {
    Sign(char),
    /// A prime or an accent on the sign before it.
    Accent(u8),
    Line(Vec<Part>),
    /// A fraction, a root or the like, with a line for each slot and then the signs that draw it.
    Template(Template, Vec<Part>),
    /// Lines that are set out in so many columns.
    Rows(usize, Vec<Part>),
}

#[derive(Clone, Copy)]
pub enum Template {
    Brackets,
    Root,
    Fraction,
    Scripts,
    /// A sum or an integral, with its limits.
    Operator,
    Limit,
    /// With the combining accent that stands for it, if there is one.
    Decorated(&'static str),
    Unknown,
}

struct Parser<'a> {
    fields: Fields<'a>,
    is_version_3: bool,
}

pub fn parse(bytes: &[u8]) -> Option<Vec<Part>> {
    let mut fields = Fields(bytes);
    let version = *fields.take(5).first().filter(|version| matches!(version, 3 | 5))?;
    if version == 5 {
        fields.terminated();
        fields.u8();
    }
    Parser { fields, is_version_3: version == 3 }.list(0)
}

impl Parser<'_> {
    fn list(&mut self, depth: usize) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        while depth < DEEPEST && (depth == 0 || !self.fields.is_empty()) {
            let tag = self.fields.u8();
            match if self.is_version_3 { tag & 15 } else { tag } {
                0 => return Some(parts),
                kind @ 1..=6 => {
                    let options = if self.is_version_3 { tag >> 4 } else { self.fields.u8() };
                    self.part(kind, options, depth + 1, &mut parts)?
                }
                kind => self.skip_setting(kind)?,
            }
        }
        None
    }

    fn part(&mut self, kind: u8, options: u8, depth: usize, parts: &mut Vec<Part>) -> Option<()> {
        let has = |option: u8| options & option != 0;
        // It was nudged by a distance of two bytes, or by a longer one.
        if has(8) && self.fields.take(2) == [128, 128] {
            self.fields.take(4);
        }
        match kind {
            1 => {
                self.fields.take(if has(4) { 2 } else { 0 });
                parts.push(Part::Line(if has(1) { Vec::new() } else { self.list(depth)? }));
            }
            2 => {
                self.fields.u8();
                let code = (self.is_version_3 || !has(0x20)).then(|| self.fields.u16())?;
                parts.push(Part::Sign(char::from_u32(code.into())?));
                if !self.is_version_3 {
                    self.fields.take(usize::from(has(4)) + 2 * usize::from(has(0x10)));
                }
                if has(if self.is_version_3 { 2 } else { 1 }) {
                    parts.extend(self.list(depth)?);
                }
            }
            3 => {
                let (selector, variation) = (self.fields.u8(), self.fields.u8());
                self.fields.take(1 + usize::from(variation >= 0x80 && !self.is_version_3));
                parts.push(Part::Template(self.template(selector), self.list(depth)?));
            }
            4 => {
                self.fields.take(2);
                parts.push(Part::Rows(1, self.list(depth)?));
            }
            5 => {
                self.fields.take(3);
                let [rows, columns] = [self.fields.u8(), self.fields.u8()].map(usize::from);
                // Two bits for each line between them.
                self.fields.take((rows + 1).div_ceil(4) + (columns + 1).div_ceil(4));
                parts.push(Part::Rows(columns.max(1), self.list(depth)?));
            }
            _ => parts.push(Part::Accent(self.fields.u8())),
        }
        Some(())
    }

    fn template(&self, selector: u8) -> Template {
        match (self.is_version_3, selector) {
            (true, 0..=12) | (false, 0..=9) => Template::Brackets,
            (true, 13) | (false, 10) => Template::Root,
            (true, 14 | 41) | (false, 11) => Template::Fraction,
            (true, 15 | 44) | (false, 27..=29) => Template::Scripts,
            (true, 21..=26 | 29..=38 | 42 | 43) | (false, 15..=22) => Template::Operator,
            (true, 27 | 28 | 39) | (false, 23..=25) => Template::Limit,
            (true, 17) | (false, 13) => Template::Decorated("\u{305}"),
            (true, 47) | (false, 31) => Template::Decorated("\u{20d7}"),
            (false, 32) => Template::Decorated("\u{303}"),
            (true, 48) | (false, 33 | 34) => Template::Decorated("\u{302}"),
            (true, 16 | 46) | (false, 12 | 37) => Template::Decorated(""),
            _ => Template::Unknown,
        }
    }

    /// Rulers, fonts, sizes and colours.
    fn skip_setting(&mut self, kind: u8) -> Option<()> {
        let length = match kind {
            7 => 3 * usize::from(self.fields.u8()),
            8 if self.is_version_3 => {
                self.fields.take(2);
                self.fields.terminated();
                0
            }
            8 => 2,
            9 => match self.fields.u8() {
                100 => 3,
                101 => 2,
                _ => 1,
            },
            10..=14 => 0,
            15 if !self.is_version_3 => 1,
            16 => {
                let options = self.fields.u8();
                self.fields.take(if options & 1 == 0 { 6 } else { 8 });
                (options & 4 != 0).then(|| self.fields.terminated());
                0
            }
            17 | 19 => {
                self.fields.take((kind == 17).into());
                self.fields.terminated();
                0
            }
            18 => self.skip_preferences(),
            100.. => match self.fields.u8() {
                255 => self.fields.u16().into(),
                length => length.into(),
            },
            _ => return None,
        };
        self.fields.take(length);
        Some(())
    }

    /// Two lists of lengths, each of which ends with the half byte 15, and a list of styles.
    fn skip_preferences(&mut self) -> usize {
        self.fields.u8();
        for _ in 0..2 {
            let mut left = self.fields.u8();
            while left > 0 && !self.fields.is_empty() {
                let byte = self.fields.u8();
                left = left.saturating_sub(u8::from(byte >> 4 == 15) + u8::from(byte & 15 == 15));
            }
        }
        for _ in 0..self.fields.u8() {
            let font = self.fields.u8();
            self.fields.take((font != 0).into());
        }
        0
    }
}
