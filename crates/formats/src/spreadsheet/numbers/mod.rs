//! Spells a cell's number as its format means it, the same in every locale.

use calamine::{ExcelDateTime, ExcelDateTimeType};

const DAY_SECONDS: u64 = 86_400;
/// Excel's dates, which count days, end here.
const YEAR_10000: f64 = 2_958_466.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    General,
    /// At least so many digits before and after the point, as for postcodes and prices.
    Fixed {
        digits: usize,
        decimals: usize,
        currency: Option<char>,
    },
    Percent {
        decimals: usize,
    },
    Date,
    Duration,
}

impl Format {
    pub fn built_in(id: u32) -> Self {
        match id {
            2 | 4 | 39 | 40 | 43 | 44 => Self::Fixed { digits: 1, decimals: 2, currency: None },
            9 => Self::Percent { decimals: 0 },
            10 => Self::Percent { decimals: 2 },
            14..=22 | 27..=36 | 45 | 47 | 50..=58 | 71..=81 => Self::Date,
            46 => Self::Duration,
            _ => Self::General,
        }
    }

    pub fn parse(code: &str) -> Self {
        // Without quoted, escaped and bracketed parts, and only the section for positive numbers.
        let mut bare = String::new();
        let mut rest = code.chars();
        while let Some(c) = rest.next() {
            match c {
                ';' => break,
                '\\' | '_' | '*' => drop(rest.next()),
                '"' => drop(rest.find(|&c| c == '"')),
                '[' => {
                    let inside: String = rest.by_ref().take_while(|&c| c != ']').collect();
                    if !inside.is_empty() && inside.chars().all(|c| "hmsHMS".contains(c)) {
                        return Self::Duration;
                    }
                }
                _ => bare.push(c.to_ascii_lowercase()),
            }
        }
        let (whole, fraction) = bare.split_once('.').unwrap_or((&bare, ""));
        let decimals = fraction.matches('0').count().min(15);
        if bare.contains("general") || bare.contains("e+") {
            Self::General
        } else if bare.contains(['y', 'm', 'd', 'h', 's']) {
            Self::Date
        } else if bare.contains('%') {
            Self::Percent { decimals }
        } else {
            let currency = code.replace("[$", "").chars().find(|c| "$€£¥₹₩".contains(*c));
            Self::Fixed { digits: whole.matches('0').count().min(20), decimals, currency }
        }
    }

    pub fn render(self, value: f64, is_1904: bool) -> String {
        let seconds = (value * DAY_SECONDS as f64).round() as u64;
        match self {
            Self::Date if (0.0..1.0).contains(&value) => clock(seconds % DAY_SECONDS),
            Self::Date if (1.0..YEAR_10000).contains(&value) => date(seconds, is_1904),
            Self::Duration if value >= 0.0 => clock(seconds),
            Self::Percent { decimals } => {
                let scale = 10f64.powi(decimals.max(2) as i32);
                format!("{}%", significant((value * 100.0 * scale).round() / scale))
            }
            Self::Fixed { digits, decimals, currency } if value.is_finite() => {
                // Never rounded to the format: that would hide digits that the file has.
                let exact = significant(value.abs());
                let (whole, fraction) = exact.split_once('.').unwrap_or((&exact, ""));
                let point = if decimals == 0 && fraction.is_empty() { "" } else { "." };
                let sign = if value < 0.0 { "-" } else { "" };
                let currency = String::from_iter(currency);
                format!("{sign}{currency}{whole:0>digits$}{point}{fraction:0<decimals$}")
            }
            _ => significant(value),
        }
    }
}

/// To the 15 digits that spreadsheets show, so that 0.1 + 0.2 reads 0.3.
pub fn significant(value: f64) -> String {
    let rounded =
        if value.fract() == 0.0 { value } else { format!("{value:.14e}").parse().unwrap_or(value) };
    if rounded != 0.0 && !(1e-12..1e21).contains(&rounded.abs()) {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

fn clock(seconds: u64) -> String {
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    match seconds % 60 {
        0 => format!("{hours:02}:{minutes:02}"),
        seconds => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    }
}

fn date(seconds: u64, is_1904: bool) -> String {
    let (days, seconds) = (seconds / DAY_SECONDS, seconds % DAY_SECONDS);
    let day = ExcelDateTime::new(days as f64, ExcelDateTimeType::DateTime, is_1904);
    let (year, month, day, ..) = day.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if seconds == 0 { date } else { format!("{date} {}", clock(seconds)) }
}
