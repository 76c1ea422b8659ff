//! The properties of a slide's paragraphs and runs. A mask says which of them are stated.

use crate::{
    legacy::records::Record,
    ole::bytes::{Bytes, Fields},
};

pub const LEVELS: usize = 5;
const MASTER_STYLE: u16 = 4003;
/// The kinds of text, from title to quarter of a body.
const KINDS: usize = 9;
const BODY: usize = 1;

/// The fields that a mask announces, in their order: the bits of each, and its size.
type Layout<const N: usize> = [(u32, usize); N];

fn stated<'a, const N: usize>(
    fields: &mut Fields<'a>,
    mask: u32,
    layout: Layout<N>,
) -> [Option<&'a [u8]>; N] {
    layout.map(|(bits, size)| (mask & bits != 0).then(|| fields.take(size)))
}

fn number(field: Option<&[u8]>) -> Option<u16> {
    field.map(|bytes| bytes.u16_at(0))
}

#[derive(Clone, Copy, Default)]
pub struct Bullet {
    pub is_shown: Option<bool>,
    pub sign: Option<u16>,
    pub font: Option<u16>,
}

impl Bullet {
    /// Reads all the properties of a paragraph.
    pub fn read(fields: &mut Fields) -> Self {
        let mask = fields.u32();
        let [flags, sign, font] =
            stated(fields, mask, [(0xf, 2), (0x80, 2), (0x10, 2)]).map(number);
        // The bullet's size and colour, then alignment, spacing and indents.
        stated(fields, mask, [(0x40, 2), (0x20, 4)]);
        fields.take(2 * (mask & 0xfd00).count_ones() as usize);
        (mask & 0x10_0000 != 0).then(|| fields.counted(4));
        stated(fields, mask, [(0x1_0000, 2), (0xe_0000, 2), (0x20_0000, 2)]);
        Self { is_shown: flags.filter(|_| mask & 1 != 0).map(|flags| flags & 1 != 0), sign, font }
    }

    pub fn over(self, below: Self) -> Self {
        Self {
            is_shown: self.is_shown.or(below.is_shown),
            sign: self.sign.or(below.sign),
            font: self.font.or(below.font),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Characters {
    pub font: Option<u16>,
    /// That of the signs in the private use area.
    pub symbol_font: Option<u16>,
    /// Upward, in percent.
    pub shift: i16,
    /// PowerPoint cannot say so, but LibreOffice uses a spare bit.
    pub is_struck: bool,
    /// The last four bits of its index among the text's [`Scheme`]s.
    pub scheme: usize,
}

impl Characters {
    pub fn read(fields: &mut Fields) -> Self {
        const LAYOUT: Layout<8> = [
            (0xffff, 2),
            (0x1_0000, 2),
            (0x20_0000, 2),
            (0x40_0000, 2),
            (0x80_0000, 2),
            (0x2_0000, 2),
            (0x4_0000, 4),
            (0x8_0000, 2),
        ];
        let mask = fields.u32();
        let [switches, font, _, _, symbol_font, _, _, shift] =
            stated(fields, mask, LAYOUT).map(number);
        let switches = switches.unwrap_or(0);
        Self {
            font,
            symbol_font,
            shift: shift.unwrap_or(0) as i16,
            is_struck: switches & mask as u16 & 0x100 != 0,
            scheme: usize::from(switches >> 10 & 15),
        }
    }
}

/// How a list is numbered: the number of its scheme, and its start.
pub type Scheme = (u16, u16);

/// PowerPoint 2000 added numbered lists in a record of their own, to which runs point.
pub fn schemes(record: &[u8]) -> Vec<Option<Scheme>> {
    const WITH_FULL_STOP: Scheme = (3, 1);
    let (mut fields, mut all) = (Fields(record), Vec::new());
    while !fields.is_empty() {
        let mask = fields.u32();
        let [_, is_on, scheme] =
            stated(&mut fields, mask, [(1 << 23, 2), (1 << 25, 2), (1 << 24, 4)]);
        let scheme = scheme.map_or(WITH_FULL_STOP, |own| (own.u16_at(0), own.u16_at(2)));
        all.push((number(is_on) == Some(1)).then_some(scheme));
        // What it added for characters, and for languages.
        let mask = fields.u32();
        stated(&mut fields, mask, [(1 << 20, 4)]);
        let mask = fields.u32();
        stated(&mut fields, mask, [(1, 2), (2, 2), (4, 2), (0x20, 4), (0x40, 2)]);
        let tags = if mask & 0x200 == 0 { 0 } else { fields.u32() as usize };
        fields.take(tags.saturating_mul(4));
    }
    all
}

/// The bullets that a master gives each kind of text, by level.
#[derive(Clone, Copy, Default)]
pub struct Master([[Bullet; LEVELS]; KINDS]);

impl Master {
    pub fn new(master: Record) -> Self {
        let mut all = Self::default();
        for style in master.all(MASTER_STYLE) {
            let Some(levels) = all.0.get_mut(usize::from(style.instance)) else { continue };
            let (mut fields, mut outer) = (Fields(style.body), Bullet::default());
            for level in levels.iter_mut().take(fields.u16().into()) {
                // The variants of title and body state each level's number.
                fields.take(if style.instance >= 5 { 2 } else { 0 });
                outer = Bullet::read(&mut fields).over(outer);
                *level = outer;
                Characters::read(&mut fields);
            }
        }
        all
    }

    pub fn bullet(&self, kind: u32, level: usize) -> Bullet {
        let own = self.0.get(kind as usize).map(|levels| levels[level]).unwrap_or_default();
        if matches!(kind, 5 | 7 | 8) { own.over(self.0[BODY][level]) } else { own }
    }
}
