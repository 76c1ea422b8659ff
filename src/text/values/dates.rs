//! Dates. As in ISO 8601, the usual forms are `2025-03-14`, `2025-03` and, with no year, `--03-14`.

use super::{
    cursor::{Cursor, value_of},
    lexicon::Meaning,
};
use crate::text::spelling::{Alias, has};

/// A year of two digits is in this century if it is less than this.
const PIVOT_YEAR: u32 = 70;
/// The length that stands for a month's name.
const NAME: usize = 0;
const NO_FIELD: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Field {
    value: u32,
    /// In digits.
    length: usize,
    end: usize,
    /// The first sign after it.
    gap: char,
}

/// Year, month and day, with 0 for what is not said.
type Date = [u32; 3];

pub fn read(mut cursor: Cursor, aliases: &mut Vec<Alias>) -> Option<usize> {
    let start = cursor.at;
    let mut fields = [Field { value: 0, length: NO_FIELD, end: 0, gap: '\0' }; 3];
    for slot in &mut fields {
        let Some(field) = field(&mut cursor) else { break };
        *slot = field;
        if field.gap == '\0' {
            break;
        }
    }
    let count = aliases.len();
    for (dates, last) in [(full(fields), 2), ([partial(fields), None], 1), (compact(fields), 0)] {
        let end = fields[last].end;
        for [year, month, day] in dates.into_iter().flatten() {
            if !(1..=12).contains(&month) || day > 31 || !matches!(year, 0 | 1000..=2199) {
                continue;
            }
            let alias =
                |date, is_implied| Alias { folded: usual(date), range: start..end, is_implied };
            if year > 0 && day > 0 {
                aliases.extend([[year, month, 0], [0, month, day]].map(|part| alias(part, true)));
            }
            aliases.push(alias([year, month, day], false));
        }
        if aliases.len() > count {
            return Some(end);
        }
    }
    None
}

/// Reads the field and the gap after it.
fn field(cursor: &mut Cursor) -> Option<Field> {
    let digits = cursor.digits();
    let (value, length) = match digits.len() {
        0 => match cursor.meaning()? {
            Meaning::Month(month) => (month, NAME),
            Meaning::Ordinal(day) => (day, 1),
            _ => return None,
        },
        length @ ..=8 => (value_of(&digits), length),
        _ => return None,
    };
    let mut ahead = *cursor;
    if matches!(&*ahead.letters(), "st" | "nd" | "rd" | "th" | "er" | "o") {
        *cursor = ahead;
    }
    let mut ahead = *cursor;
    let unit = ahead.take("年月日년월일");
    *cursor = ahead;
    let end = cursor.at;
    cursor.skip_word(&["of", "de", "del"]);
    let signs = cursor.take_while(&|c| has(" ,.-/_\u{a0}‐‑", c));
    let gap = if unit.is_some() { Some('年') } else { signs.chars().next() };
    Some(Field { value, length, end, gap: gap.filter(|_| signs.len() <= 3).unwrap_or('\0') })
}

/// `3/4/2025` is two dates, as only its writer knows which.
fn full([a, b, c]: [Field; 3]) -> [Option<Date>; 2] {
    let is_numeric = a.gap == b.gap && !has(" ,\u{a0}", a.gap);
    let year = c.value
        + if c.length == 4 {
            0
        } else if c.value < PIVOT_YEAR {
            2000
        } else {
            1900
        };
    let (day_first, month_first) = ([year, b.value, a.value], [year, a.value, b.value]);
    let date = match (a.length, b.length, c.length) {
        (4, 1 | 2, 1 | 2) if is_numeric => [a.value, b.value, c.value],
        (4, NAME, 1 | 2) if is_numeric => [a.value, b.value, c.value],
        (1 | 2, NAME, 4) => day_first,
        (1 | 2, NAME, 2) if is_numeric => day_first,
        (NAME, 1 | 2, 4) => month_first,
        // Not a version such as 5.3.12.
        (1 | 2, 1 | 2, 4) | (2, 2, 2) if is_numeric && a.gap == '.' => day_first,
        (1 | 2, 1 | 2, 2 | 4) if is_numeric && (a.gap == '/' || c.length == 4) => {
            return [Some(day_first), (a.value != b.value).then_some(month_first)];
        }
        _ => return [None; 2],
    };
    [Some(date), None]
}

fn partial([a, b, _]: [Field; 3]) -> Option<Date> {
    Some(match (a.length, b.length, a.gap) {
        (NAME, 4, _) | (2, 4, '/') => [b.value, a.value, 0],
        (4, 2, '-') | (4, 1 | 2, '年') => [a.value, b.value, 0],
        (1 | 2, NAME, ' ' | '.' | '-' | '\u{a0}') => [0, b.value, a.value],
        (NAME, 1 | 2, ' ' | '.' | '\u{a0}') | (1 | 2, 1 | 2, '年') => [0, a.value, b.value],
        _ => return None,
    })
}

/// `20250314`.
fn compact([Field { value, .. }, ..]: [Field; 3]) -> [Option<Date>; 2] {
    let is_date = (1900_0000..2100_0000).contains(&value) && value % 100 > 0;
    [is_date.then_some([value / 10_000, value / 100 % 100, value % 100]), None]
}

fn usual([year, month, day]: Date) -> String {
    let mut date = if year == 0 { "-".to_owned() } else { year.to_string() };
    for number in [month, day].into_iter().filter(|&number| number > 0) {
        date.extend([b'-', b'0' + (number / 10) as u8, b'0' + (number % 10) as u8].map(char::from));
    }
    date
}
