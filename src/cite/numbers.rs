//! The numbers in a text, by value: `1,000`, `1.000` and `one thousand` can be the same.

use crate::text::{fold, is_raised_digit, powers::exponent};
use std::ops::Range;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, f64); 5] =
    [("hundred", 1e2), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9), ("trillion", 1e12)];

pub struct Number {
    pub range: Range<usize>,
    /// Each value that it can be read as.
    pub readings: Vec<String>,
    /// For `2.5 million`, the readings of `2.5`: a table may have "millions" in its heading.
    pub unscaled: Vec<String>,
    /// What a date or a list holds besides, as in `24.12.2020`.
    pub parts: Vec<String>,
    /// As in "one of the two": too often no quantity that a source would state.
    pub is_small_word: bool,
}

/// The letters around a digit that is a part of a name, as in `CO2`, `Q3` or `3D`.
pub struct Code<'a> {
    before: &'a str,
    after: &'a str,
}

impl Code<'_> {
    /// Whether `number` has these letters around it in `text`: `Q3` is like `Q4`.
    pub fn is_like(&self, number: &Number, text: &str) -> bool {
        let (before, after) = (&text[..number.range.start], &text[number.range.end..]);
        before.trim_end_matches([' ', '-']).ends_with(self.before)
            && after.trim_start_matches([' ', '-']).starts_with(self.after)
    }
}

impl Number {
    pub fn code<'a>(&self, text: &'a str) -> Option<Code<'a>> {
        let mut before = text[..self.range.start].rsplit(|c: char| !c.is_ascii_alphabetic());
        let (before, after) = (before.next()?, word_at(text, self.range.end));
        // `$5M` and `5V` are quantities.
        let is_named = before.starts_with(char::is_uppercase) || after == "D";
        (self.range.len() == 1 && is_named).then_some(Code { before, after })
    }

    /// `2.5 million` may be `2.5` or `2,500,000`, but not `2.5 billion`.
    pub fn may_equal(&self, other: &Self) -> bool {
        let meet = |own: &[String], others: &[String]| own.iter().any(|one| others.contains(one));
        meet(&self.readings, &other.readings)
            || meet(&self.readings, &other.parts)
            || meet(&self.readings, &other.unscaled)
            || meet(&self.unscaled, &other.readings)
    }
}

pub fn numbers(text: &str) -> Vec<Number> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let number = match c {
            _ if digit(c).is_some() => Some(in_digits(text, at)),
            _ if c.is_ascii_alphabetic() => in_words(text, at),
            _ if is_raised_digit(c) || ('₀'..='₉').contains(&c) => Some(index(text, at)),
            _ => None,
        };
        let skipped = at + word_at(text, at).len().max(c.len_utf8());
        at = number.as_ref().map_or(skipped, |number| number.range.end);
        found.extend(number);
    }
    found
}

/// In ASCII, Arabic, Persian, Devanagari, Thai or full-width form.
fn digit(c: char) -> Option<char> {
    let zeros = ['0', '٠', '۰', '०', '๐', '０'];
    zeros.iter().find_map(|&zero| char::from_digit(u32::from(c).checked_sub(zero.into())?, 10))
}

fn word_at(text: &str, at: usize) -> &str {
    text[at..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

/// The word after a single space or hyphen, in lower case, and where it ends.
fn next_word(text: &str, at: usize) -> Option<(String, usize)> {
    let word = text[at..].starts_with([' ', '-']).then(|| word_at(text, at + 1))?;
    Some((word.to_ascii_lowercase(), at + 1 + word.len()))
}

fn scale_after(text: &str, at: usize) -> Option<(f64, usize)> {
    let (word, end) = next_word(text, at)?;
    SCALES.iter().find(|(name, _)| *name == word).map(|&(_, scale)| (scale, end))
}

/// The factor in `5 × 10⁶`.
fn power_of_ten_after(text: &str, at: usize) -> Option<(f64, usize)> {
    let rest = text[at..].trim_start().strip_prefix(['×', 'x', '·', '*'])?;
    let rest = rest.trim_start().strip_prefix("10")?;
    exponent(rest).map(|(power, length)| (10_f64.powi(power), text.len() - rest.len() + length))
}

/// The 2 of `H₂O` and `m²`, which a claim may write as `H2O`. It may also be a note's mark.
fn index(text: &str, start: usize) -> Number {
    let rest = text[start..].trim_start_matches(|c| is_raised_digit(c) || ('₀'..='₉').contains(&c));
    let range = start..text.len() - rest.len();
    let readings = Vec::from_iter(fold(&text[range.clone()]).parse().map(reading));
    Number { range, readings, unscaled: Vec::new(), parts: Vec::new(), is_small_word: true }
}

fn reading(value: f64) -> String {
    format!("{value:.11e}")
}

fn in_digits(text: &str, start: usize) -> Number {
    let mut written = String::new();
    let mut end = start;
    for (at, c) in text[start..].char_indices() {
        let after = start + at + c.len_utf8();
        let digits_after = text[after..].chars().take(4).map_while(digit).count();
        match (digit(c), c) {
            (Some(digit), _) => written.push(digit),
            (_, '.' | ',') if digits_after > 0 => written.push(c),
            (_, '\'' | '’' | '\u{a0}' | '\u{202f}') if digits_after == 3 => {}
            _ => break,
        }
        end = after;
    }
    let read = |grouping: char, point: char| {
        let (whole, fraction) = written.split_once(point).unwrap_or((&written, "0"));
        let is_grouped = !whole.contains(grouping) || whole.rsplit(grouping).next()?.len() == 3;
        format!("{}.{fraction}", whole.replace(grouping, ""))
            .parse::<f64>()
            .ok()
            .filter(|_| is_grouped)
    };
    let values: Vec<f64> = read(',', '.').into_iter().chain(read('.', ',')).collect();
    let mut parts: Vec<f64> = Vec::new();
    if values.is_empty() {
        parts.extend(written.split(['.', ',']).filter_map(|part| part.parse::<f64>().ok()));
    }
    let mut readings: Vec<_> = values.iter().copied().map(reading).chain([written]).collect();
    let mut unscaled = Vec::new();
    let scale = scale_after(text, end).or_else(|| power_of_ten_after(text, end));
    if let Some((power, length)) = exponent(&text[end..]).filter(|_| !values.is_empty()) {
        // In `£250¹` it is a note's mark, so the base is a reading too.
        let is_money = text[..start].ends_with(['$', '€', '£', '¥']);
        let is_power = (&text[start..end] == "10" && !is_money) || text[end..].starts_with('^');
        let powers = values.iter().map(|value| reading(value.powi(power))).collect();
        unscaled = Some(std::mem::replace(&mut readings, powers))
            .filter(|_| !is_power)
            .unwrap_or_default();
        end += length;
    } else if let Some((scale, scale_end)) = scale.filter(|_| !values.is_empty()) {
        unscaled = readings;
        readings = values.iter().map(|value| reading(value * scale)).collect();
        end = scale_end;
    }
    Number {
        range: start..end,
        readings,
        unscaled,
        parts: parts.into_iter().map(reading).collect(),
        is_small_word: false,
    }
}

fn in_words(text: &str, start: usize) -> Option<Number> {
    let small = |word: &str| {
        let position = |names: &[&str]| names.iter().position(|name| *name == word);
        position(&SMALL).or(position(&ORDINALS).map(|index| index + 1))
    };
    let word = word_at(text, start).to_ascii_lowercase();
    let mut end = start + word.len();
    let tens = TENS.iter().position(|name| *name == word).map(|index| 20 + 10 * index);
    let mut value = tens.or(small(&word))? as f64;
    if let (Some(_), Some((word, word_end))) = (tens, next_word(text, end))
        && let Some(units @ 1..=9) = small(&word)
    {
        (value, end) = (value + units as f64, word_end);
    }
    while let Some((scale, scale_end)) = scale_after(text, end) {
        (value, end) = (value * scale, scale_end);
    }
    let readings = vec![reading(value)];
    let (unscaled, parts) = (Vec::new(), Vec::new());
    Some(Number { range: start..end, readings, unscaled, parts, is_small_word: value < 10.0 })
}

#[test]
fn a_power_or_a_mark_does_not_run_into_its_number() {
    let is_in = |claim, source| {
        numbers(claim).iter().all(|own| numbers(source).iter().any(|other| own.may_equal(other)))
    };
    for (source, right, wrong) in [
        ("10⁶ cells", ["10^6", "1,000,000", "one million"], ["106", "10⁵", "10"]),
        ("£250¹", ["£250", "250¹", "250.00"], ["2501", "25", "251"]),
        ("£250²", ["£250", "250²", "250.00"], ["2502", "2", "252"]),
        ("5 × 10⁻³", ["0.005", "5x10^-3", "5 × 10^(-3)"], ["5 × 10³", "103", "0.05"]),
        ("2³² files", ["2^32", "4,294,967,296", "2³²"], ["232", "2^31", "32"]),
        ("755₈ H₂O, 12 m²", ["755", "H2O", "12 m2"], ["7558", "H3O", "122"]),
    ] {
        assert_eq!(right.map(|claim| is_in(claim, source)), [true; 3], "{source}");
        assert_eq!(wrong.map(|claim| is_in(claim, source)), [false; 3], "{source}");
    }
}
