//! Dates as people write them. A day is the number `YYYYMMDD`, which sorts as days do.

use super::query::Interval;
use crate::text::fold;

/// English first, then German, French, Spanish, Italian, Portuguese and Dutch, folded.
const MONTHS: [&str; 12] = [
    "January januar janvier enero gennaio janeiro januari",
    "February februar fevrier febrero febbraio fevereiro februari",
    "March marz mars marzo marco maart",
    "April avril abril aprile",
    "May mai mayo maggio maio mei",
    "June juni juin junio giugno junho",
    "July juli juillet julio luglio julho",
    "August aout agosto augustus",
    "September septembre septiembre settembre setembro",
    "October oktober octobre octubre ottobre outubro",
    "November novembre noviembre novembro",
    "December dezember decembre diciembre dicembre dezembro",
];
const IGNORED: &str = "of de am pm utc gmt mon monday tue tuesday wed wednesday thu thursday fri \
    friday sat saturday sun sunday";
/// In bytes, with a weekday and a time.
const LONGEST: usize = 48;
/// Years of two digits from this one on are in the last century, as in POSIX.
const PIVOT: u32 = 69;

/// A day, month, quarter or year, by its first and last days. With no year, it is in every year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct When {
    pub first: u32,
    pub last: u32,
}

#[derive(Clone, Copy)]
enum Part {
    /// The value, and how many digits it was written with.
    Digits(u32, usize),
    Month(u32),
    Quarter(u32),
}

fn parts(text: &str) -> Option<Vec<Part>> {
    if text.len() > LONGEST {
        return None;
    }
    let mut text = fold(text);
    if let Some(colon) = text.find(':') {
        text.truncate(text[..colon].rfind([' ', 't'])?);
    }
    let part = |word: &str| {
        let mut endings = ["st", "nd", "rd", "th", "er"].iter();
        let digits = endings.find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        if let Ok(value) = digits.parse() {
            return Some(Part::Digits(value, digits.len()));
        }
        if let Some(quarter @ 1..=4) = word.strip_prefix('q').and_then(|rest| rest.parse().ok()) {
            return Some(Part::Quarter(quarter));
        }
        let starts =
            |name: &str| name.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        let month = MONTHS.iter().position(|names| word.len() >= 3 && names.split(' ').any(starts));
        month.map(|index| Part::Month(index as u32 + 1))
    };
    text.split([' ', '-', '/', '.', ','])
        .filter(|word| !word.is_empty() && !IGNORED.split(' ').any(|ignored| ignored == *word))
        .map(part)
        .collect()
}

/// Whether the cells put the day before the month, if any of them shows it, as `25/03/2024` does.
pub fn is_day_first<'a>(cells: impl Iterator<Item = &'a str>) -> Option<bool> {
    let vote = |cell: &str| match parts(cell)?[..] {
        [Part::Digits(13..=31, _), Part::Digits(..=12, _), _] => Some(1),
        [Part::Digits(..=12, _), Part::Digits(13..=31, _), _] => Some(-1),
        [Part::Digits(..=12, _), Part::Digits(..), _] if cell.contains('.') => Some(1),
        _ => None,
    };
    let votes: i64 = cells.filter_map(vote).sum();
    (votes != 0).then_some(votes > 0)
}

impl When {
    fn months(year: u32, first: u32, last: u32) -> Option<Self> {
        let at = |month, day| year * 10_000 + month * 100 + day;
        let is_valid = (year == 0 || (1000..3000).contains(&year)) && (1..=12).contains(&first);
        is_valid.then(|| Self { first: at(first, 1), last: at(last, 31) })
    }

    fn day(year: u32, month: u32, day: u32) -> Option<Self> {
        let is_leap =
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month {
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        let month = Self::months(year, month, month).filter(|_| (1..=days).contains(&day))?;
        Some(Self { first: month.first + day - 1, last: month.first + day - 1 })
    }

    /// Any stretch of time that a condition can name, including a bare year or month.
    pub fn parse(text: &str, is_day_first: bool) -> Option<Self> {
        use Part::{Digits, Month, Quarter};
        let full = |year: u32, length| match length {
            2 => Some(year + if year < PIVOT { 2000 } else { 1900 }),
            4 => Some(year),
            _ => None,
        };
        // Keeps out the decimal 3.2024 and the version 1.2.24.
        let has_no_dot = !text.contains(['.', ',']);
        match parts(text)?[..] {
            [Digits(year, 4), Digits(month, ..=2) | Month(month), Digits(day, ..=2)] => {
                Self::day(year, month, day)
            }
            [Digits(day, ..=2), Month(month), Digits(year, length)]
            | [Month(month), Digits(day, ..=2), Digits(year, length)] => {
                Self::day(full(year, length)?, month, day)
            }
            [Digits(a, ..=2), Digits(b, width @ ..=2), Digits(year, length)]
                if has_no_dot || width == 2 || length == 4 =>
            {
                let (day, month) = if is_day_first { (a, b) } else { (b, a) };
                Self::day(full(year, length)?, month, day)
            }
            [Month(month), Digits(year, 4)] | [Digits(year, 4), Month(month)] => {
                Self::months(year, month, month)
            }
            [Digits(year, 4), Digits(month, 2)] | [Digits(month, ..=2), Digits(year, 4)]
                if text.contains(['-', '/']) =>
            {
                Self::months(year, month, month)
            }
            [Quarter(quarter), Digits(year, 4)] | [Digits(year, 4), Quarter(quarter)] => {
                Self::months(year, quarter * 3 - 2, quarter * 3)
            }
            [Digits(day, ..=2), Month(month)] | [Month(month), Digits(day, ..=2)] => {
                Self::day(0, month, day)
            }
            [Digits(year @ 1900..2200, 4)] => Self::months(year, 1, 12),
            [Month(month)] => Self::months(0, month, month),
            [Quarter(quarter)] => Self::months(0, quarter * 3 - 2, quarter * 3),
            _ => None,
        }
    }

    /// A cell's date, which has a year and more.
    pub fn of_cell(text: &str, is_day_first: bool) -> Option<Self> {
        Self::parse(text, is_day_first).filter(|when| when.has_year() && !when.is_year())
    }

    pub fn has_year(self) -> bool {
        self.year() > 0
    }

    pub fn year(self) -> u32 {
        self.first / 10_000
    }

    fn is_year(self) -> bool {
        self.last - self.first == 1231 - 101
    }

    /// The month, quarter or year in which this starts.
    pub fn widened(self, interval: Interval) -> Self {
        let month = self.first / 100 % 100;
        let (first, last) = match interval {
            Interval::Day => return self,
            Interval::Month => (month, month),
            Interval::Quarter => (month.div_ceil(3) * 3 - 2, month.div_ceil(3) * 3),
            Interval::Year => (1, 12),
        };
        Self::months(self.year(), first, last).unwrap_or(self)
    }
}

impl std::fmt::Display for When {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let month = self.first / 100 % 100;
        let name = MONTHS[month as usize - 1].split(' ').next().unwrap_or_default();
        let year = if self.has_year() { format!(" {}", self.year()) } else { String::new() };
        match self.last - self.first {
            0 => write!(out, "{} {name}{year}", self.first % 100),
            1..100 => write!(out, "{name}{year}"),
            _ if self.is_year() => write!(out, "{}", self.year()),
            _ => write!(out, "Q{}{year}", month.div_ceil(3)),
        }
    }
}

#[test]
fn reads_dates_as_people_write_them() {
    let read = |text: &str| When::of_cell(text, true).map(|when| when.to_string());
    for text in [
        "2024-03-05",
        "2024-03-05T10:30:00Z",
        "5 March 2024",
        "Tuesday, March 5th, 2024",
        "05/03/2024 9:15 am",
        "5.3.2024",
        "05-Mar-24",
        "5. März 2024",
    ] {
        assert_eq!(read(text).as_deref(), Some("5 March 2024"), "{text}");
    }
    assert_eq!(read("2024-Q2").as_deref(), Some("Q2 2024"));
    for text in ["2024", "March", "31/02/2024", "1.2.24", "3.2024", "12:30", "0000-00-00", "é:"] {
        assert_eq!(read(text), None, "{text}");
    }
    assert_eq!(is_day_first(["05/03/2024", "03/25/2024"].into_iter()), Some(false));
    assert_eq!(is_day_first(["05/03/2024"].into_iter()), None);
}
