//! Numbers in words, from "thirty" to "two million three hundred and five".

use super::{cursor::Cursor, lexicon::Meaning};
use crate::text::spelling::Alias;

pub fn read(mut cursor: Cursor, aliases: &mut Vec<Alias>) -> Option<usize> {
    let (start, mut end) = (cursor.at, cursor.at);
    // The part below the last scale is `open`, and the next number must be less than `room`.
    let (mut total, mut open, mut room, mut last_scale) = (0_u64, 0_u64, 100, u32::MAX);
    let mut is_ordinal = false;
    // "A million" is a number, but "per million" is none.
    if let [.., b' ' | b'\n', b'a', b' '] | [b'a' | b'A', b' '] = cursor.text.as_bytes()[..start] {
        let mut ahead = cursor;
        open = matches!(ahead.meaning(), Some(Meaning::Scale(_))).into();
    }
    while !is_ordinal {
        match cursor.meaning() {
            Some(meaning @ (Meaning::Number(number) | Meaning::Ordinal(number)))
                if number < room =>
            {
                is_ordinal = meaning == Meaning::Ordinal(number);
                open += u64::from(number);
                room = if number >= 20 && number % 10 == 0 { 10 } else { 0 };
            }
            Some(Meaning::Scale(2)) if open < 100 => (open, room) = (open.max(1) * 100, 100),
            Some(Meaning::Scale(power @ 3..)) if open > 0 && power < last_scale => {
                total += open * 10_u64.pow(power);
                (open, room, last_scale) = (0, 100, power);
            }
            _ => break,
        }
        end = cursor.at;
        if room == 10 && cursor.skip_word(&["et"]) && cursor.skip_word(&["un", "une"]) {
            (open, end) = (open + 1, cursor.at);
            break;
        }
        cursor.skip_word(if room == 100 { &["and"] } else { &["y"] });
        if cursor.take(" -\u{a0}").is_none() {
            break;
        }
    }
    let value = total + open;
    let suffix = match (value / 10 % 10, value % 10) {
        _ if !is_ordinal => "",
        (1, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
    };
    (end > start).then(|| {
        aliases.push(Alias::new(value.to_string() + suffix, start..end));
        end
    })
}
