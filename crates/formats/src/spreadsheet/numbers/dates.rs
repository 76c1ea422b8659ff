//! Dates and times. A day is always `2024-03-01`: what `01/03/24` means depends on who reads it.

use super::stored::with_stored;
use crate::clean::iso_date;
use ssfmt::{
    DateSystem, FormatOptions, NumberFormat,
    ast::{DatePart, FormatPart, Section, TimeUnit},
    date_serial::{date_to_serial, serial_to_date, serial_to_weekday},
};

const DAY_SECONDS: u64 = 86_400;
/// Excel's dates, which count days, end here.
const YEAR_10000: f64 = 2_958_466.0;
/// Under a format for times, fewer days than this are a duration and no date in 1900.
const LONGEST_DURATION_DAYS: u64 = 366;

pub enum Moment {
    Day {
        has_weekday: bool,
    },
    /// A month, a year or a weekday, which stands for a day.
    Period {
        has_weekday: bool,
        has_month: bool,
        has_year: bool,
    },
    /// It shows the seconds that are left after a division by `cycle`, in whole `step`s.
    Time {
        format: NumberFormat,
        cycle: u64,
        step: u64,
    },
}

fn system(is_1904: bool) -> DateSystem {
    if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 }
}

impl Moment {
    pub fn new(section: &Section) -> Self {
        use DatePart::*;
        let has = |wanted: &[DatePart]| {
            wanted.iter().any(|&own| section.parts.contains(&FormatPart::DatePart(own)))
        };
        let has_weekday = has(&[DayAbbr, DayFull]);
        let has_month = has(&[Month, Month2, MonthAbbr, MonthFull, MonthLetter]);
        let has_year = has(&[
            Year2,
            Year3,
            Year4,
            BuddhistYear2,
            BuddhistYear4,
            BuddhistYear2Alt,
            BuddhistYear4Alt,
        ]);
        let metadata = &section.metadata;
        let has_time = metadata.smallest_time_unit != TimeUnit::None;
        let is_dated = has_weekday || has_month || has_year;
        if has(&[Day, Day2]) || (is_dated && has_time) || metadata.max_subsecond_precision > Some(3)
        {
            return Self::Day { has_weekday };
        } else if is_dated {
            return Self::Period { has_weekday, has_month, has_year };
        }
        let cycle = match () {
            () if metadata.has_elapsed_time => u64::MAX,
            () if has(&[Hour, Hour2]) => DAY_SECONDS,
            () if has(&[Minute, Minute2]) => 3600,
            () => 60,
        };
        let step = match metadata.smallest_time_unit {
            TimeUnit::Hours => 3600,
            TimeUnit::Minutes => 60,
            _ => 1,
        };
        let section = Section { condition: None, ..section.clone() };
        Self::Time { format: NumberFormat::from_sections(vec![section]), cycle, step }
    }

    /// `None` for a number that is no date or time.
    pub fn shown(&self, value: f64, is_1904: bool, options: &FormatOptions) -> Option<String> {
        let is_time = matches!(self, Self::Time { .. });
        if !(0.0..YEAR_10000 - 1e-5).contains(&if is_time { value.abs() } else { value }) {
            return None;
        }
        let seconds = (value.abs() * DAY_SECONDS as f64).round() as u64;
        let (days, time) = ((seconds / DAY_SECONDS) as f64, seconds % DAY_SECONDS);
        let day = serial_to_date(days, system(is_1904));
        let date = || match day {
            Some((year, month, day)) if time == 0 => format!("{year:04}-{month:02}-{day:02}"),
            Some((year, month, day)) => format!("{year:04}-{month:02}-{day:02} {}", clock(time)),
            None => clock(time),
        };
        let weekday =
            || options.locale.day_names_full[serial_to_weekday(days, system(is_1904)) as usize - 1];
        Some(match (self, day) {
            (&Self::Time { ref format, cycle, step }, _) => {
                let sign = if value < 0.0 { "-" } else { "" };
                let shown = format!(
                    "{sign}{}",
                    format.format(value.abs(), options).trim().trim_start_matches('-')
                );
                match () {
                    () if seconds < cycle && seconds.is_multiple_of(step) => shown,
                    () if seconds >= cycle.max(LONGEST_DURATION_DAYS * DAY_SECONDS) => {
                        with_stored(&shown, &date())
                    }
                    () => with_stored(
                        &shown,
                        &format!("{sign}{}:{:02}:{:02}", seconds / 3600, time / 60 % 60, time % 60),
                    ),
                }
            }
            (Self::Day { has_weekday: true }, Some(_)) => format!("{} {}", weekday(), date()),
            (&Self::Period { has_weekday, has_month, has_year }, Some((year, month, day))) => {
                let names = [
                    has_weekday.then(|| weekday().to_owned()),
                    has_month.then(|| options.locale.month_names_full[month as usize - 1].into()),
                    has_year.then(|| year.to_string()),
                ];
                let shown = names.into_iter().flatten().collect::<Vec<_>>().join(" ");
                let is_its_start = has_year && day == 1 && time == 0 && (has_month || month == 1);
                if is_its_start { shown } else { with_stored(&shown, &date()) }
            }
            _ => date(),
        })
    }
}

fn clock(seconds: u64) -> String {
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    match seconds % 60 {
        0 => format!("{hours:02}:{minutes:02}"),
        seconds => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    }
}

/// The number that Excel stores for an ISO timestamp, or for a time alone. None before its first day.
pub fn serial(timestamp: &str, is_1904: bool) -> Option<f64> {
    let timestamp = timestamp.trim().trim_end_matches('Z');
    let (date, time) = match timestamp.split_once('T') {
        Some(both) => both,
        None if timestamp.contains(':') => ("", timestamp),
        None => (timestamp, "0"),
    };
    let days = match date {
        // A time alone is written on the day before the first.
        "" | "1899-12-30" | "1899-12-31" => 0.0,
        _ => {
            let date = iso_date(date)?;
            let [year, month, day] =
                [0..4, 5..7, 8..10].map(|own| date[own].parse().unwrap_or(1u32));
            date_to_serial(year as i32, month, day, system(is_1904))
        }
    };
    let parts = time.split(':').zip([3600.0, 60.0, 1.0]);
    let seconds: Option<f64> =
        parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit)).sum();
    (days >= 0.0).then_some(days + seconds? / DAY_SECONDS as f64)
}
