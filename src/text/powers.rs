//! Exponents, as readers write them and as people type them.

use super::{
    fold::{fold, is_raised_digit},
    values::{Cursor, value_of},
};

/// The exponent that `text` starts with, such as `⁻³`, `^6` or `^(6)`, and its length in bytes.
pub fn exponent(text: &str) -> Option<(i32, usize)> {
    let mut cursor = Cursor { text, at: 0 };
    let (is_negative, digits);
    if cursor.take("^").is_some() {
        let is_bracketed = cursor.take("({").is_some();
        (is_negative, digits) = (cursor.take("-−").is_some(), cursor.digits());
        cursor.take(if is_bracketed { ")}" } else { "" });
    } else {
        is_negative = cursor.take("⁻").is_some();
        digits = fold(cursor.take_while(&is_raised_digit));
    }
    let size = (1..=4).contains(&digits.len()).then(|| value_of(&digits) as i32)?;
    Some((if is_negative { -size } else { size }, cursor.at))
}
