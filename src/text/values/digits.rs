//! Numbers in digits, grouped and padded as in any locale.

use super::{cursor::Cursor, lexicon::Meaning};
use crate::text::spelling::{Alias, has};

const SEPARATORS: &str = ".,٫٬_'’ \u{a0}\u{202f}\u{2009}";
const POINTS: &str = ".,٫";
const MAX_GROUPS: usize = 8;

/// Runs of digits, each with the separator before it.
type Groups = [(char, String)];

pub fn read(mut cursor: Cursor, aliases: &mut Vec<Alias>) -> Option<usize> {
    let before = &cursor.text[..cursor.at];
    let (mut start, mut groups) = (cursor.at, Vec::new());
    if let [.., b' ' | b'(' | b'$' | b'=' | b'\n', b'.'] | [b'.'] = before.as_bytes() {
        start -= 1;
        groups.push(('.', "0".to_owned()));
    }
    groups.push(('.', Some(cursor.digits()).filter(|digits| !digits.is_empty())?));
    while groups.len() < MAX_GROUPS {
        let mut ahead = cursor;
        let Some(separator) = ahead.take(SEPARATORS) else { break };
        let digits = ahead.digits();
        let has_digits = !digits.is_empty();
        groups.push((separator, digits));
        // A space more often stands between two numbers.
        if !has_digits || !(has(POINTS, separator) || is_grouped(&groups)) {
            groups.pop();
            break;
        }
        cursor = ahead;
    }

    let ((point, fraction), whole) = groups.split_last()?;
    let is_whole = is_grouped(&groups);
    // `2.500` may be either, but `2,500` is seldom two and a half.
    let is_decimal = has(POINTS, *point)
        && is_grouped(whole)
        && whole.get(1).is_none_or(|(separator, _)| separator != point)
        && !(is_whole && *point == ',');
    let scale = scale(before, cursor);
    for (fits, whole, fraction) in [(is_whole, &groups[..], ""), (is_decimal, whole, fraction)] {
        let whole: String = whole.iter().map(|(_, digits)| &**digits).collect();
        for (power, end) in [(0, cursor.at)].into_iter().chain(scale).filter(|_| fits) {
            let usual = usual(&whole, fraction, power);
            aliases
                .extend((usual != cursor.text[start..end]).then(|| Alias::new(usual, start..end)));
        }
    }
    Some(cursor.at)
}

/// Whether they make one whole number: in threes, or as in India.
fn is_grouped(groups: &Groups) -> bool {
    let [(_, first), middle @ .., (separator, last)] = groups else { return groups.len() == 1 };
    let are = |length| middle.iter().all(|group| group.0 == *separator && group.1.len() == length);
    first.len() <= 3
        && first.as_bytes().first() != Some(&b'0')
        && last.len() == 3
        && (are(3) || (are(2) && *separator == ','))
}

/// The power of ten that follows, as in "3.4 million" and "5k", and where it ends.
fn scale(before: &str, mut cursor: Cursor) -> Option<(usize, usize)> {
    let is_apart = cursor.take(" \u{a0}").is_some();
    let is_money = before.chars().next_back().is_some_and(|sign| has("$€£¥", sign));
    let mut ahead = cursor;
    let power = match (&*cursor.letters(), ahead.meaning()) {
        (_, Some(Meaning::Scale(power))) => power as usize,
        ("k", _) if !is_apart => 3,
        // Otherwise metres.
        ("m", _) if is_money => 6,
        _ => return None,
    };
    Some((power, cursor.at))
}

/// Times ten to the `power`, with no zeros that say nothing.
fn usual(whole: &str, fraction: &str, power: usize) -> String {
    let mut digits = [whole, fraction].concat();
    let point = whole.len() + power;
    while digits.len() < point {
        digits.push('0');
    }
    let whole = digits[..point].trim_start_matches('0');
    let fraction = digits[point..].trim_end_matches('0');
    [
        if whole.is_empty() { "0" } else { whole },
        if fraction.is_empty() { "" } else { "." },
        fraction,
    ]
    .concat()
}
