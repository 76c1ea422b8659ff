//! Word 6 and Word 95, of which only the plain text is read.

use super::{
    file::ranges,
    text::{FIELD_END, FIELD_RESULT, FIELD_START, drop_unmatched_fields, piece_table},
};
use crate::{
    errors::{ReadWarning, damaged},
    ole::bytes::{Bytes, in_code_page},
    writer::Writer,
};
use citelet_document::Result;

const QUICKLY_SAVED: u16 = 4;
const MACINTOSH: u16 = 256;
const MAC_ROMAN: u16 = 10000;

pub fn write(main: &[u8], code_page: Option<u16>, out: &mut Writer) -> Result<()> {
    let mut stored = Vec::<u8>::new();
    if main.u16_at(10) & QUICKLY_SAVED == 0 {
        stored.extend(main.part(0, main.size_at(28)).after(main.size_at(24)));
    } else {
        let (_, pieces) = piece_table(main.part(main.size_at(0x160), main.size_at(0x164)));
        for (range, piece) in ranges(pieces, 8) {
            stored.extend(main.part(piece.size_at(2), range.len()));
            if stored.len() > main.len() {
                return Err(damaged("its parts overlap"));
            }
        }
    }
    stored.retain(|&byte| byte != 0);
    // The code page is that of the author's system, and the text may have another in each font.
    let is_ascii_mostly = stored.iter().filter(|byte| !byte.is_ascii()).count() * 5 < stored.len();
    let code_page = match main.u16_at(20) {
        MACINTOSH => Some(MAC_ROMAN),
        _ => code_page.filter(|&page| page != 1252 || is_ascii_mostly),
    };
    let mut text: Vec<_> = in_code_page(&stored, code_page).encode_utf16().collect();
    drop_unmatched_fields(&mut text);
    let text = String::from_utf16_lossy(&without_instructions(text));
    // A row ends with the mark of its last cell and one more.
    for paragraph in text.replace("\x07\x07", "\r").split(['\r', '\x0c']) {
        out.paragraph(&paragraph.replace('\x07', " | ").replace('\x0b', "\n").replace('\x1e', "-"));
    }
    out.warn(ReadWarning::OlderWord);
    Ok(())
}

fn without_instructions(mut text: Vec<u16>) -> Vec<u16> {
    // How many fields are open, and how many were when the outermost instruction began.
    let (mut open, mut hidden_from) = (0usize, None);
    text.retain(|&unit| {
        match unit {
            FIELD_START => (open, hidden_from) = (open + 1, hidden_from.or(Some(open + 1))),
            FIELD_RESULT | FIELD_END => {
                hidden_from.take_if(|from| *from == open);
                open = open.saturating_sub((unit == FIELD_END).into());
            }
            _ => {}
        }
        hidden_from.is_none()
    });
    text
}
