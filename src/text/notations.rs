//! What is typed otherwise than it is printed: powers, micro units, ampersands and emoji.

use super::{fold::fold, powers, spelling::Alias, tokens::Token, values::Cursor};
use std::ops::Range;

/// After a longer word, a raised number is a note's mark.
const MAX_UNIT_LETTERS: usize = 3;
const MAX_NAME_BYTES: usize = 30;

/// Adds the aliases that start with this word.
pub fn read(text: &str, word: &Token, aliases: &mut Vec<Alias>) {
    let (folded, start) = (word.folded, word.range.start);
    let unit = match folded.as_bytes() {
        b"mcg" => "g",
        [0xce, 0xbc, unit @ ..] if unit.len() <= MAX_UNIT_LETTERS && unit.is_ascii() => {
            &folded[2..]
        }
        _ => "",
    };
    if !unit.is_empty() {
        aliases.push(Alias::new(["u", unit].concat(), word.range.clone()));
    }
    let mut after = Cursor { text, at: word.range.end };
    // `2x10^4` is typed for 2×10⁴, whose power is a word of its own.
    let is_times_ten = folded.ends_with("x10") && folded.as_bytes()[0].is_ascii_digit();
    let folded = if is_times_ten { "10" } else { folded };
    let rest = match text.as_bytes()[after.at..] {
        [b'&', ..] | [b' ', b'&', ..] => after_ampersand(&mut after),
        [b'^' | 0xc2 | 0xe2, ..] => exponent(folded, &mut after),
        _ => None,
    };
    aliases.extend(rest.map(|rest| Alias::new([folded, &rest].concat(), start..after.at)));
}

fn after_ampersand(cursor: &mut Cursor) -> Option<String> {
    for sign in [" ", "&", " "] {
        cursor.take(sign);
    }
    let name = cursor.take_while(&|c| c.is_alphanumeric());
    (1..=MAX_NAME_BYTES).contains(&name.len()).then(|| ["&", &fold(name)].concat())
}

/// What follows the base in the usual form, which is `10^6` for a number and `m2` for a unit.
fn exponent(base: &str, cursor: &mut Cursor) -> Option<String> {
    let (exponent, length) = powers::exponent(&cursor.text[cursor.at..])?;
    cursor.at += length;
    let sign = match base.chars().filter(|c| c.is_alphabetic()).count() {
        0 if exponent < 0 => "^-",
        0 => "^",
        1..=MAX_UNIT_LETTERS => "",
        _ => return None,
    };
    Some(sign.to_owned() + &exponent.unsigned_abs().to_string())
}

/// 755₈ is not 7558, although H₂O is H2O.
pub fn without_base<'a>(typed: &str, folded: &'a str) -> &'a str {
    let digits = typed.bytes().take_while(u8::is_ascii_digit).count();
    match typed[digits..].chars().next() {
        Some('₀'..='₉') if digits > 0 => folded.get(..digits).unwrap_or(folded),
        _ => folded,
    }
}

/// Each pictograph without its skin tone, and each flag whole.
pub fn emoji(text: &str, emit: &mut dyn FnMut(Range<usize>)) {
    if text.is_ascii() {
        return;
    }
    let mut flag_start = None;
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        match (c as u32, flag_start.take()) {
            (0x1f1e6..=0x1f1ff, Some(start)) => emit(start..end),
            (0x1f1e6..=0x1f1ff, None) => flag_start = Some(at),
            (0x1f3fb..=0x1f3ff, _) => {}
            (0x231a..=0x231b | 0x23e9..=0x23fa | 0x2600..=0x2767 | 0x2b50..=0x2b55, _)
            | (0x2795..=0x27bf | 0x1f000..=0x1faff, _)
                if !c.is_alphanumeric() =>
            {
                emit(at..end)
            }
            _ => {}
        }
    }
}
