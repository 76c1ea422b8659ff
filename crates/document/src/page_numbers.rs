//! The numbers that are printed on pages, where they differ from the pages' positions in the file.

use serde::{Deserialize, Serialize};

/// Consecutive pages whose printed numbers count up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PageRun {
    /// The position of the first page in the file, from 1.
    pub page: u32,
    pub count: u32,
    /// What is printed on the first page.
    pub first: PageLabel,
    /// Printed pages to a page of the file: 2 where each is a spread, else 1.
    pub step: u32,
}

/// A printed page number, such as `12`, `iv` or `A-3`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PageLabel {
    /// The `A` of `A-3`, in capitals. Mostly empty.
    pub prefix: String,
    pub number: u32,
    pub roman: bool,
}

impl PageLabel {
    pub fn parse(text: &str) -> Option<Self> {
        /// Longer prefixes are names, and longer numbers are stamps.
        const PREFIX_BYTES: usize = 3;
        const DIGITS: usize = 5;
        if let Some(number) = roman_value(text) {
            return Some(Self { prefix: String::new(), number, roman: true });
        }
        let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &text[head.len()..];
        let prefix = head.strip_suffix(['-', '–']).unwrap_or(head);
        let is_sound = prefix.len() <= PREFIX_BYTES
            && prefix.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && digits.len() <= DIGITS;
        let number = digits.parse().ok().filter(|_| is_sound)?;
        Some(Self { prefix: prefix.to_ascii_uppercase(), number, roman: false })
    }

    pub fn plain(number: u32) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn is_plain(&self) -> bool {
        self.prefix.is_empty() && !self.roman
    }
}

impl PageRun {
    /// The position in the file of the page that bears this label, if it is in the run.
    pub fn position_of(&self, label: &PageLabel) -> Option<u32> {
        let offset = label.number.checked_sub(self.first.number)?.checked_div(self.step)?;
        let is_alike = label.prefix == self.first.prefix && label.roman == self.first.roman;
        self.page.checked_add(offset).filter(|_| is_alike && offset < self.count)
    }
}

/// The value of a well-formed Roman numeral below 400, in one case. Beyond that they are words.
pub fn roman_value(text: &str) -> Option<u32> {
    const DIGITS: [(u32, [&str; 9]); 3] = [
        (100, ["c", "cc", "ccc", "", "", "", "", "", ""]),
        (10, ["x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"]),
        (1, ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]),
    ];
    let lower = text.to_ascii_lowercase();
    if text != lower && text != text.to_ascii_uppercase() {
        return None;
    }
    let (mut rest, mut value) = (lower.as_str(), 0);
    for (unit, digits) in DIGITS {
        let opening = (1..).zip(digits).filter(|(_, digit)| rest.starts_with(digit));
        let longest = opening.filter(|(_, digit)| !digit.is_empty()).max_by_key(|(_, d)| d.len());
        if let Some((times, digit)) = longest {
            (rest, value) = (&rest[digit.len()..], value + unit * times);
        }
    }
    (rest.is_empty() && value > 0).then_some(value)
}
