//! Dates and timestamps in ISO 8601, as callers write them.

use jiff::{fmt::temporal::Pieces, tz::Offset};
use std::cmp::Ordering;

pub fn is_date(text: &str) -> bool {
    let mut parts = text.split('-');
    let fits = |(digits, most): (usize, u32), part: &str| {
        part.len() == digits
            && !part.starts_with('+')
            && part.parse().is_ok_and(|number| (1..=most).contains(&number))
    };
    [(4, 9999), (2, 12), (2, 31)].into_iter().zip(&mut parts).all(|(rule, part)| fits(rule, part))
        && parts.next().is_none()
}

const DAY_BYTES: usize = "YYYY-MM-DD".len();

fn timestamp(text: &str) -> Option<Pieces<'_>> {
    // The parser would take `20240305` too, which is more often an id.
    text.get(..DAY_BYTES).filter(|day| is_date(day))?;
    Pieces::parse(text).ok()
}

/// A date as it is, and of a timestamp the day that it names.
pub fn day_of(text: &str) -> Option<&str> {
    if is_date(text) { Some(text) } else { timestamp(text).map(|_| &text[..DAY_BYTES]) }
}

/// Text that sorts by time. A timestamp with no offset is in UTC.
fn in_utc(text: &str) -> Option<String> {
    if is_date(text) {
        return Some(text.to_owned());
    }
    let pieces = timestamp(text)?;
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
    let instant = offset.to_timestamp(pieces.date().to_datetime(pieces.time()?)).ok()?;
    Some(format!("{instant:.9}"))
}

/// A bound such as `2024` takes in the whole year. `None` unless both are dates or timestamps.
pub fn order_in_time(own: &str, bound: &str) -> Option<Ordering> {
    let (bound, own) = (in_utc(bound)?, in_utc(own)?);
    Some(own.get(..bound.len()).unwrap_or(&own).cmp(&bound))
}
