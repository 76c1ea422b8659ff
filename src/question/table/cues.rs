//! The words that say what to compute.

use super::reader::Reader;
use crate::question::words::{has_phrase, spaced, words};
use std::ops::Range;

const SUM: &str =
    "total, totals, sum, add up, added up, altogether, combined, how much, in all, overall";
const COUNT: &str = "how many, number of, count, how often";
const MEAN: &str = "average, mean, avg";
const MOST: &str = "largest, highest, biggest, greatest, most, maximum, max, top, longest, heaviest, \
    priciest, dearest, latest, newest, best";
const LEAST: &str = "smallest, lowest, least, minimum, min, bottom, shortest, lightest, cheapest, \
    fewest, earliest, worst";
const OF_DATES: &str = "latest, newest, earliest, most recent";
const OF_PRICES: &str = "cheapest, priciest, dearest, expensive";
const LIST: &str = "list, show, which rows, which entries, which records";
const DISTINCT: &str = "different, distinct, unique";

/// Whether the question may be one for a table. This costs nothing, and reading a table does.
pub fn may_ask_for_figures(question: &str) -> bool {
    let said = spaced(&words(question));
    [SUM, COUNT, MEAN, "median", MOST, LEAST, LIST].iter().any(|phrases| has_phrase(&said, phrases))
}

/// Whether a few rows could not answer it.
pub fn needs_all_rows(question: &str) -> bool {
    let said = spaced(&words(question));
    ["total, sum, median, most, largest, smallest, highest, lowest", COUNT, MEAN]
        .iter()
        .any(|phrases| has_phrase(&said, phrases))
}

/// "The maximum for meals" and "how much is a hotel" may ask for a rule, and not for what was spent.
pub fn may_ask_for_rule(question: &str) -> bool {
    has_phrase(
        &spaced(&words(question)),
        "maximum, minimum, max, min, how much is, how much are, how much do, how much does",
    )
}

/// The words of each cue that the question has.
pub struct Cues {
    pub sum: Option<Range<usize>>,
    pub count: Option<Range<usize>>,
    pub mean: Option<Range<usize>>,
    pub median: Option<Range<usize>>,
    pub most: Option<Range<usize>>,
    pub least: Option<Range<usize>>,
    pub list: Option<Range<usize>>,
    pub is_distinct: bool,
    pub is_of_dates: bool,
    pub is_of_prices: bool,
}

impl Cues {
    /// `None` if it asks for two things, of which one query would give half.
    pub fn take(reader: &mut Reader) -> Option<Self> {
        let all = [SUM, COUNT, MEAN, "median", MOST, LEAST, LIST, DISTINCT, OF_DATES, OF_PRICES];
        let found = all.map(|phrases| reader.find(phrases));
        let every = || found.iter().flatten();
        let are_joined = every().any(|one| {
            reader.is_one_of(one.end, "and")
                && every().any(|next| (1..=2).contains(&next.start.saturating_sub(one.end)))
        });
        every().for_each(|words| reader.explain(words.clone()));
        let [sum, count, mean, median, most, least, list, distinct, of_dates, of_prices] =
            found.map(|own| own.first().cloned());
        let is_double = are_joined
            || (most.is_some() && least.is_some())
            || (mean.is_some() && median.is_some());
        (!is_double).then_some(Self {
            sum,
            count,
            mean,
            median,
            most,
            least,
            list,
            is_distinct: distinct.is_some(),
            is_of_dates: of_dates.is_some(),
            is_of_prices: of_prices.is_some(),
        })
    }
}
