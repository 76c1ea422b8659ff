//! Word states properties as lists of modifiers, each a code and a value.

use crate::ole::bytes::{Bytes, Fields};

pub const CELLS: u16 = 0xd608;
const TAB_CHANGES: u16 = 0xc615;

pub fn modifiers(list: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut fields = Fields(list);
    std::iter::from_fn(move || {
        let code = (fields.0.len() > 2).then(|| fields.u16())?;
        let length = match code >> 13 {
            0 | 1 => 1,
            2 | 4 | 5 => 2,
            3 => 4,
            7 => 3,
            _ if code == CELLS => usize::from(fields.u16().saturating_sub(1)),
            _ => match fields.u8() {
                255 if code == TAB_CHANGES => {
                    let removed = 1 + 4 * usize::from(fields.0.u8_at(0));
                    removed + 1 + 3 * usize::from(fields.0.u8_at(removed))
                }
                length => length.into(),
            },
        };
        Some((code, fields.take(length)))
    })
}

/// The modifier that a piece of text abbreviates in two bytes, if it is one that we read.
pub fn abbreviated(short: u16) -> Option<[u8; 3]> {
    const CODES: [(u16, u16); 12] = [
        (0x0c, 0x260a),
        (0x18, 0x2416),
        (0x19, 0x2417),
        (0x41, 0x0800),
        (0x4d, 0x2a0c),
        (0x55, 0x0835),
        (0x57, 0x0837),
        (0x5c, 0x083c),
        (0x62, 0x2a42),
        (0x68, 0x2a48),
        (0x73, 0x2a53),
        (0x78, 0x2640),
    ];
    let &(_, code) = CODES.iter().find(|(own, _)| *own == (short & 0xff) >> 1)?;
    Some([code as u8, (code >> 8) as u8, (short >> 8) as u8])
}

/// Whether a shading in the form of Word 97, or in the longer one, is other than white.
pub fn is_shaded(shading: &[u8]) -> bool {
    const WHITE: u16 = 8;
    if shading.len() == 2 {
        let (background, pattern) = (shading.u16_at(0) >> 5 & 31, shading.u16_at(0) >> 10);
        return !matches!(background, 0 | WHITE) || !matches!(pattern, 0 | 63);
    }
    let is_clear = matches!(shading.u32_at(4), 0xff_ffff | 0xff00_0000..);
    !is_clear || !matches!(shading.u16_at(8), 0 | 0xffff)
}
