//! Dates and times, spelt as a sheet's are. A time stays in the zone that the file names.

use super::syntax::Property;
use mail_parser::DateTime;

pub const DAY: i64 = 86_400;
pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone)]
pub struct Moment {
    /// From the start of 1970, on the clock of its own zone.
    seconds: i64,
    has_time: bool,
    zone: String,
}

impl Moment {
    /// Reads `20250314` or `20250314T093000Z`, with or without dashes and colons.
    pub fn parse(value: &str, zone: Option<&str>) -> Option<Self> {
        let value = value.trim().replace(['-', ':'], "");
        let (date, time) = value.split_once('T').unwrap_or((&value, ""));
        let clock = time.trim_end_matches('Z');
        let pair = |text: &str, at: usize| {
            text.get(at..at + 2).map_or(Some(0), |digits| digits.parse().ok())
        };
        let moment = DateTime {
            year: date.get(..4).filter(|_| date.len() == 8 && clock.len() <= 6)?.parse().ok()?,
            month: pair(date, 4).filter(|month| (1..=12).contains(month))?,
            day: pair(date, 6)?,
            hour: pair(clock, 0)?,
            minute: pair(clock, 2)?,
            second: pair(clock, 4)?,
            tz_before_gmt: false,
            tz_hour: 0,
            tz_minute: 0,
        };
        let seconds = Some(moment.year).filter(|&year| year > 0).map(|_| moment.to_timestamp())?;
        // The 30th of February would otherwise become a day in March.
        (DateTime::from_timestamp(seconds).day == moment.day).then(|| Self {
            seconds,
            has_time: !time.is_empty(),
            zone: if time.ends_with('Z') { "UTC" } else { zone.unwrap_or_default() }.into(),
        })
    }

    pub fn of(property: &Property) -> Option<Self> {
        Self::parse(&property.value, property.parameter("TZID"))
    }

    pub fn later(&self, seconds: i64) -> Self {
        Self { seconds: self.seconds + seconds, ..self.clone() }
    }

    pub fn date(&self) -> String {
        let DateTime { year, month, day, .. } = DateTime::from_timestamp(self.seconds);
        format!("{year:04}-{month:02}-{day:02}")
    }

    fn day(&self) -> String {
        // 1970 began on a Thursday.
        let weekday = (self.seconds.div_euclid(DAY) + 4).rem_euclid(7);
        format!("{} {}", WEEKDAYS[weekday as usize], self.date())
    }

    fn clock(&self) -> String {
        let minutes = self.seconds.rem_euclid(DAY) / 60;
        format!("{:02}:{:02}", minutes / 60, minutes % 60)
    }

    fn zoned_clock(&self) -> String {
        if self.zone.is_empty() {
            self.clock()
        } else {
            format!("{} ({})", self.clock(), self.zone)
        }
    }

    pub fn text(&self) -> String {
        if self.has_time { format!("{}, {}", self.day(), self.zoned_clock()) } else { self.day() }
    }

    /// The span up to `end`, which the file gives as the first moment after it.
    pub fn until(&self, end: Option<Self>) -> String {
        match end {
            Some(end) if !self.has_time && end.seconds > self.seconds + DAY => {
                format!("{} to {}, all day", self.day(), end.later(-1).day())
            }
            _ if !self.has_time => format!("{}, all day", self.day()),
            Some(end) if end.zone != self.zone => format!("{} to {}", self.text(), end.text()),
            Some(end) if end.seconds != self.seconds => {
                let last = if end.date() == self.date() { end.zoned_clock() } else { end.text() };
                format!("{}, {} to {last}", self.day(), self.clock())
            }
            _ => self.text(),
        }
    }
}

/// The seconds of a duration such as `PT1H30M`.
pub fn duration(value: &str) -> Option<i64> {
    const UNITS: [(char, i64); 5] = [('W', 7 * DAY), ('D', DAY), ('H', 3600), ('M', 60), ('S', 1)];
    let parts = value.trim().trim_start_matches('+').strip_prefix('P')?.replace('T', "");
    parts.split_inclusive(char::is_alphabetic).try_fold(0, |sum: i64, part| {
        let seconds = UNITS.iter().find_map(|&(unit, seconds)| {
            Some(i64::from(part.strip_suffix(unit)?.parse::<u32>().ok()?) * seconds)
        });
        Some(sum + seconds?).filter(|&sum| sum < 1000 * 365 * DAY)
    })
}

/// A list of dates, times or periods. What is none of those stays as it is written.
pub fn list(property: &Property) -> String {
    let moment = |value| Moment::parse(value, property.parameter("TZID"));
    let texts = property.value.split(',').map(|value| {
        let text = match value.split_once('/') {
            Some((start, end)) => moment(start).map(|start| {
                start.until(moment(end).or_else(|| Some(start.later(duration(end)?))))
            }),
            None => moment(value).map(|moment| moment.text()),
        };
        text.unwrap_or_else(|| value.into())
    });
    texts.collect::<Vec<_>>().join("; ")
}
