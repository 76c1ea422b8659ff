//! A rule of recurrence in words: `FREQ=WEEKLY;BYDAY=MO` is "weekly on Monday".

use super::times::{Moment, WEEKDAYS};
use crate::counter::counter;

const MONTHS: &str =
    "January February March April May June July August September October November December";
const UNITS: [(&str, &str); 7] = [
    ("SECONDLY", "second"),
    ("MINUTELY", "minute"),
    ("HOURLY", "hour"),
    ("DAILY", "day"),
    ("WEEKLY", "week"),
    ("MONTHLY", "month"),
    ("YEARLY", "year"),
];

/// A rule that cannot be put in words stays as it is written.
pub fn in_words(rule: &str) -> String {
    describe(&rule.replace(' ', "").to_ascii_uppercase()).unwrap_or_else(|| rule.into())
}

fn describe(rule: &str) -> Option<String> {
    let parts = || rule.split(';').filter_map(|part| part.split_once('='));
    let get = |key| parts().find(|part| part.0 == key).map(|part| part.1);
    if get("RSCALE").is_some_and(|calendar| calendar != "GREGORIAN") {
        return None;
    }
    let (adverb, unit) = UNITS.into_iter().find(|(name, _)| Some(*name) == get("FREQ"))?;
    let mut text = match get("INTERVAL") {
        None | Some("1") => adverb.to_lowercase(),
        Some(interval) => format!("every {interval} {unit}s"),
    };
    let month = |number: &str| {
        MONTHS.split(' ').nth(number.parse::<usize>().ok()?.checked_sub(1)?).map(String::from)
    };
    let as_is = |number: &str| Some(number.to_owned());
    type Name<'a> = &'a dyn Fn(&str) -> Option<String>;
    let phrases: [(&str, &str, Name, &str); 9] = [
        ("BYDAY", " on ", &weekday, ""),
        ("BYMONTHDAY", " on ", &position, " day of the month"),
        ("BYYEARDAY", " on ", &position, " day of the year"),
        ("BYWEEKNO", " in ", &position, " week"),
        ("BYMONTH", " in ", &month, ""),
        ("BYHOUR", " at hour ", &as_is, ""),
        ("BYMINUTE", " at minute ", &as_is, ""),
        ("BYSETPOS", ", only ", &position, " of those"),
        ("COUNT", ", ", &as_is, " times"),
    ];
    for (key, before, name, after) in phrases {
        let Some(values) = get(key) else { continue };
        let mut names = values.split(',').map(name).collect::<Option<Vec<_>>>()?;
        let last = names.pop()?;
        text.extend([
            before,
            &names.join(", "),
            if names.is_empty() { "" } else { " and " },
            &last,
            after,
        ]);
    }
    if let Some(end) = get("UNTIL") {
        text.extend([", until ", &Moment::parse(end, None)?.text()]);
    }
    Some(text)
}

fn position(number: &str) -> Option<String> {
    let number: i32 = number.parse().ok()?;
    let ordinal = counter(number.unsigned_abs(), "ordinal");
    Some(match number {
        -1 => "the last".into(),
        ..-1 => format!("the {ordinal} last"),
        _ => format!("the {ordinal}"),
    })
}

/// `MO`, or `-1FR` for the last Friday.
fn weekday(code: &str) -> Option<String> {
    let (number, letters) = code.split_at_checked(code.len().checked_sub(2)?)?;
    let day = WEEKDAYS.into_iter().find(|day| day[..2].eq_ignore_ascii_case(letters))?;
    Some(if number.is_empty() { day.into() } else { format!("{} {day}", position(number)?) })
}
