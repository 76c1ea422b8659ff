//! Word stores no list numbers, only rules for them. People cite "clause 4.2", so we count.

use super::{
    file::{File, Table},
    formatting::Formatting,
};
use crate::{
    counter::counter,
    ole::bytes::{Bytes, Fields, units, utf16},
    runs::{Font, meaningful_bullet},
};
use std::collections::HashMap;

const LEVELS: usize = 9;
const BULLET: u8 = 23;
const LONGEST_LABEL_BYTES: usize = 160;
/// The names that DOCX gives the formats of numbers, in the order in which DOC numbers them.
const FORMATS: &str = "decimal upperRoman lowerRoman upperLetter lowerLetter ordinal cardinalText \
    ordinalText hex chicago ideographDigital japaneseCounting aiueo iroha decimalFullWidth \
    decimalHalfWidth japaneseLegal japaneseDigitalTenThousand decimalEnclosedCircle decimalFullWidth2 \
    aiueoFullWidth irohaFullWidth decimalZero bullet ganada chosung decimalEnclosedFullstop \
    decimalEnclosedParen decimalEnclosedCircleChinese ideographEnclosedCircle ideographTraditional \
    ideographZodiac ideographZodiacTraditional taiwaneseCounting ideographLegalTraditional \
    taiwaneseCountingThousand taiwaneseDigital chineseCounting chineseLegalSimplified \
    chineseCountingThousand decimal koreanDigital koreanCounting koreanLegal koreanDigital2 hebrew1 \
    arabicAlpha hebrew2 arabicAbjad hindiVowels hindiConsonants hindiNumbers hindiCounting thaiLetters \
    thaiNumbers thaiCounting vietnameseCounting numberInDash russianLower russianUpper";

/// The rule for one level of a list.
#[derive(Clone, Copy, Default)]
struct Level<'a> {
    start: u32,
    format: u8,
    /// Whether all its numbers are in digits, whatever the outer levels use.
    is_legal: bool,
    /// It starts anew after an item of a level below this number.
    restarts_below: usize,
    characters: &'a [u8],
    /// UTF-16, in which a level's index stands for its number.
    label: &'a [u8],
}

impl<'a> Level<'a> {
    fn read(fields: &mut Fields<'a>) -> Self {
        let own = fields.take(28);
        fields.take(own.u8_at(25).into());
        Self {
            start: own.u32_at(0),
            format: own.u8_at(4),
            is_legal: own.u8_at(5) & 4 != 0,
            restarts_below: if own.u8_at(5) & 8 == 0 { LEVELS } else { own.u8_at(26).into() },
            characters: fields.take(own.u8_at(24).into()),
            label: fields.counted(2).part(0, LONGEST_LABEL_BYTES),
        }
    }
}

/// A list as paragraphs name it: a definition, with changes to some of its levels.
struct List<'a> {
    definition: u32,
    levels: [Level<'a>; LEVELS],
    restarts: [Option<u32>; LEVELS],
}

pub struct Numbering<'a> {
    lists: Vec<Option<List<'a>>>,
    /// By definition, since lists that share one go on counting.
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
}

fn definitions<'a>(file: &'a File) -> HashMap<u32, [Level<'a>; LEVELS]> {
    let mut fields = Fields(file.table_and_rest(Table::Lists));
    let headers = fields.counted(28).chunks_exact(28);
    let definition = |header: &[u8]| {
        let mut levels = [Level::default(); LEVELS];
        let count = if header.u8_at(26) & 1 == 1 { 1 } else { LEVELS };
        levels[..count].fill_with(|| Level::read(&mut fields));
        (header.u32_at(0), levels)
    };
    headers.map(definition).collect()
}

impl<'a> Numbering<'a> {
    pub fn new(file: &'a File) -> Self {
        let definitions = definitions(file);
        let mut fields = Fields(file.table_and_rest(Table::ListOverrides));
        let count = fields.u32().min(u16::MAX.into()) as usize;
        let headers = fields.take(count * 16).chunks_exact(16);
        let list = |header: &[u8]| {
            let definition = header.u32_at(0);
            let (mut levels, mut restarts) =
                (definitions.get(&definition).copied(), [None; LEVELS]);
            fields.u32();
            for _ in 0..header.u8_at(12) {
                let (start, flags) = (fields.u32(), fields.u32());
                let level = (flags as usize & 15).min(LEVELS - 1);
                let own = (flags & 0x20 != 0).then(|| Level::read(&mut fields));
                restarts[level] = (flags & 0x10 != 0).then(|| own.map_or(start, |own| own.start));
                if let Some((levels, own)) = levels.as_mut().zip(own) {
                    levels[level] = own;
                }
            }
            Some(List { definition, levels: levels?, restarts })
        };
        Self { lists: headers.map(list).collect(), counts: HashMap::new() }
    }

    /// Counts an item and returns its label, which is empty for a bullet. `None` if there is no such list.
    pub fn next(&mut self, list: u16, level: u8, fonts: &[Font]) -> Option<String> {
        let level = usize::from(level);
        let list = self.lists.get_mut(usize::from(list.checked_sub(1)?))?.as_mut()?;
        let (own, levels) = (*list.levels.get(level)?, &list.levels);
        let counts = self.counts.entry(list.definition).or_default();
        let following = counts[level].map(|count| count.saturating_add(1));
        counts[level] = list.restarts[level].take().or(following).or(Some(own.start));
        for inner in (level + 1..LEVELS).filter(|&inner| level < levels[inner].restarts_below) {
            counts[inner] = None;
        }
        if own.format == BULLET {
            let plain = Formatting::default();
            let font = plain.with(own.characters, plain).style("", fonts).font;
            return Some(meaningful_bullet(&utf16(own.label), font));
        }
        let mut label = Vec::new();
        for unit in units(own.label) {
            let Some(outer) = levels[..=level].get(usize::from(unit)) else {
                label.push(unit);
                continue;
            };
            let format = match outer.format {
                BULLET | 255 => "none",
                _ if own.is_legal => "decimal",
                format => FORMATS.split(' ').nth(format.into()).unwrap_or_default(),
            };
            let number = *counts[usize::from(unit)].get_or_insert(outer.start);
            label.extend(counter(number, format).encode_utf16());
        }
        Some(String::from_utf16_lossy(&label))
    }
}
