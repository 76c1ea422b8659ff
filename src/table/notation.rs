//! What the readers' notations mean for a cell's number.

use super::marks::STRUCK;
use crate::text::{is_raised_digit, links::without_addresses, powers::exponent};
use std::borrow::Cow;

/// The cell without struck text, addresses and notes' marks, and with `10⁶` as `1e6`. `None` if it
/// must not be counted: a merged amount that is written again, or what may be another power.
pub fn plain(cell: &str) -> Option<Cow<'_, str>> {
    if !cell.contains(|c| "~<^⁻(".contains(c) || is_raised_digit(c)) {
        return Some(Cow::Borrowed(cell));
    }
    let text: String = without_addresses(cell).split(STRUCK).step_by(2).collect();
    if text.ends_with("(shared)") {
        return None;
    }
    let Some(at) = text.find(|c| "^⁻".contains(c) || is_raised_digit(c)) else {
        return Some(Cow::Owned(text));
    };
    let (base, raised) = (text[..at].trim_start(), &text[at..]);
    let (power, length) = exponent(raised)?;
    let factor = base.strip_suffix("10").map(str::trim_end).and_then(|before| match before {
        "" => Some("1"),
        _ => before.strip_suffix(['×', 'x', '·', '*']).map(str::trim_end),
    });
    let is_area = base.ends_with(['m', 't', 'n', 'i', 'd']) && raised.starts_with(['²', '³']);
    let may_be_power = !raised.starts_with(is_raised_digit) || base.len() == 1;
    Some(Cow::Owned(match factor {
        Some(factor) => format!("{factor}e{power}{}", &raised[length..]),
        None if is_area => text.clone(),
        None if may_be_power => return None,
        None => [base, raised.trim_start_matches(|c| is_raised_digit(c) || c == ',')].concat(),
    }))
}
