//! Plain wordings of a query over a table. A wording is taken only if every word of it is accounted
//! for, since a condition that was passed over would give a wrong figure with no warning.

mod conditions;
mod reader;
#[cfg(test)]
mod tests;

use super::{
    place::label::spelt_number,
    words::{has_phrase, spaced, starts_with_phrase, words},
};
use crate::table::{Condition, Interval, Kind, Operation, Order, Query, Table, Test};
use reader::Reader;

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
/// The names of the column that "how much" means, where there are several of numbers.
const MONEY: &str = "amount total cost price value revenue sales spend";

/// Whether the question may be one for a table. This costs nothing, and reading a table does.
pub fn may_ask_for_figures(question: &str) -> bool {
    let said = spaced(&words(question));
    [SUM, COUNT, MEAN, "median", MOST, LEAST, LIST].iter().any(|phrases| has_phrase(&said, phrases))
}

/// None if the question says more than the table explains, and two if it has two readings.
/// `names` is what else the table may be called by: its file, its sheet and its title.
/// `earlier` is the question of which this one is a variation.
pub fn queries(question: &str, earlier: Option<&str>, table: &Table, names: &str) -> Vec<Query> {
    let own = read(Reader::new(question, table, names)).filter(|_| earlier.is_none());
    let varied =
        || vary(read(Reader::new(earlier?, table, names))?, Reader::new(question, table, names));
    own.or_else(varied).unwrap_or_default()
}

/// "And for York?", "What about March?"
pub fn is_variation(question: &str) -> bool {
    starts_with_phrase(&spaced(&words(question)), "and, what about, how about, same for, now")
        && !may_ask_for_figures(question)
}

/// The earlier queries, with the variation's conditions in place of theirs on the same columns.
fn vary(mut queries: Vec<Query>, mut reader: Reader) -> Option<Vec<Query>> {
    let new = conditions::read(&mut reader).filter(|new| !new.is_empty())?;
    reader.find("same, now").into_iter().for_each(|words| reader.explain(words));
    for Query { conditions, .. } in &mut queries {
        conditions.retain(|old| new.iter().all(|one| one.column != old.column));
        conditions.extend(new.clone());
    }
    reader.is_explained().then_some(queries)
}

fn read(mut reader: Reader) -> Option<Vec<Query>> {
    let table = reader.table;
    let mut conditions = conditions::read(&mut reader)?;
    let [sum, count, mean, median, most, least, list, distinct, of_dates, of_prices] = {
        let cues = [SUM, COUNT, MEAN, "median", MOST, LEAST, LIST, DISTINCT, OF_DATES, OF_PRICES];
        let found = cues.map(|phrases| reader.find(phrases));
        found.iter().flatten().for_each(|words| reader.explain(words.clone()));
        found.map(|own| own.first().cloned())
    };
    let extreme = most.clone().or(least.clone());
    let limit = extreme.as_ref().and_then(|words| take_limit(&mut reader, words));
    // In "the top three depots by amount", "by" leads to the measure.
    let group = take_group(&mut reader, extreme.is_some());
    let kind = if of_dates.is_some() { Kind::Date } else { Kind::Number };
    let measure =
        reader.take_column(|column| table.columns[column].kind == kind && !is_key(table, column));
    let subject = reader.take_column(|_| true);
    let names_a_cell = conditions
        .iter()
        .any(|one| table.find(&one.column).is_ok_and(|at| table.columns[at].kind == Kind::Text));
    let counts = count.as_ref().filter(|_| mean.is_none() && median.is_none());
    let is_of_rows =
        reader.take_noun_after(counts.or(extreme.as_ref()).or(list.as_ref()), names_a_cell);
    if !reader.is_explained() {
        return None;
    }

    let name = |column: usize| table.columns[column].name.clone();
    let (group_by, interval) = match group {
        Some((column, interval)) => (Some(name(column)), interval),
        None => (sides(&reader, &conditions).filter(|_| extreme.is_none()), None),
    };
    conditions.dedup();
    let base = Query { conditions, group_by, interval, ..Query::default() };
    let usual = || {
        usual_column(table, kind)
            .filter(|_| subject.is_none() || extreme.is_some() || is_of_rows || of_prices.is_some())
    };
    let of =
        |operation, column: usize| Query { operation, column: Some(name(column)), ..base.clone() };
    let aggregate =
        [(&mean, Operation::Mean), (&median, Operation::Median), (&sum, Operation::Sum)];
    let aggregate =
        aggregate.into_iter().find_map(|(cue, operation)| cue.as_ref().map(|_| operation));

    if let Some(words) = &extreme {
        let (operation, order) = if most.is_some() {
            (Operation::Most, Order::Highest)
        } else {
            (Operation::Least, Order::Lowest)
        };
        let ranked = |query: Query, by: usize| Query {
            group_by: Some(name(by)),
            order: Some(order),
            limit: limit.or(Some(1)),
            ..query
        };
        let repeats = |&column: &usize| table.values(column).count() < table.rows.len();
        let by = group
            .filter(|_| reader.says("which, what month, what year, what quarter, what day"))
            .map(|(column, _)| column);
        let by = by.or(subject.filter(repeats));
        // "Which depot has the most deliveries?"
        let counts_rows = measure.is_none()
            && aggregate.is_none()
            && of_dates.is_none()
            && of_prices.is_none()
            && (count.is_some() || reader.is_one_of(words.start, "most fewest least"));
        if counts_rows {
            return Some(vec![ranked(base.clone(), by?)]);
        }
        let column = measure.or_else(usual)?;
        let single = Query { limit, ..of(operation, column) };
        return Some(
            match (by.filter(|_| kind == Kind::Number && of_prices.is_none()), aggregate) {
                (Some(by), Some(aggregate)) => vec![ranked(of(aggregate, column), by)],
                // The largest total, or the largest single value?
                (Some(by), None) => vec![
                    ranked(of(Operation::Sum, column), by),
                    Query { group_by: None, interval: None, ..single },
                ],
                (None, _) => vec![single],
            },
        );
    }
    let query = match (aggregate, measure) {
        (Some(operation @ (Operation::Mean | Operation::Median)), _) => {
            of(operation, measure.or_else(usual)?)
        }
        // "How many units were sold?"
        (_, Some(column)) if sum.is_some() || count.is_some() => of(Operation::Sum, column),
        (_, None) if count.is_some() => match subject {
            Some(column)
                if distinct.is_some() || table.values(column).count() < table.rows.len() =>
            {
                of(Operation::Distinct, column)
            }
            _ => base.clone(),
        },
        (Some(_), None) => of(Operation::Sum, usual()?),
        _ if list.is_some() && !base.conditions.is_empty() => {
            Query { operation: Operation::List, group_by: None, ..base.clone() }
        }
        _ => return None,
    };
    Some(vec![query])
}

/// Years and reference numbers are not measures.
fn is_key(table: &Table, column: usize) -> bool {
    let header = spaced(&words(&table.columns[column].header));
    table.has_years(column)
        || header.ends_with(" no ")
        || has_phrase(&header, "id, ref, code, zip, index, phone")
}

/// The only column of its kind, or the only one of money.
fn usual_column(table: &Table, kind: Kind) -> Option<usize> {
    let mut columns: Vec<usize> =
        table.of_kind(kind).filter(|&column| !is_key(table, column)).collect();
    if columns.len() > 1 {
        columns.retain(|&column| {
            words(&table.columns[column].header).iter().any(|word| word.is_in(MONEY))
        });
    }
    columns.first().copied().filter(|_| columns.len() == 1)
}

/// "The top 3", "the three largest".
fn take_limit(reader: &mut Reader, extreme: &std::ops::Range<usize>) -> Option<usize> {
    [extreme.end, extreme.start.wrapping_sub(1)].into_iter().find_map(|at| {
        let word = reader.free_word(at)?;
        let limit = word.parse().ok().or(spelt_number(word)).filter(|&limit| limit > 0)?;
        reader.explain(at..at + 1);
        Some(limit as usize)
    })
}

/// "By depot", "for each month", "which month".
fn take_group(reader: &mut Reader, is_ranking: bool) -> Option<(usize, Option<Interval>)> {
    const INTERVALS: [(&str, Interval); 4] = [
        ("day", Interval::Day),
        ("month", Interval::Month),
        ("quarter", Interval::Quarter),
        ("year", Interval::Year),
    ];
    let table = reader.table;
    for lead in reader.find(if is_ranking {
        "per, each, every, which, what"
    } else {
        "by, per, each, every"
    }) {
        let is_group =
            |column: usize| table.columns[column].kind != Kind::Number || is_key(table, column);
        if !reader.is_one_of(lead.start, "which what")
            && let Some(column) = reader.take_column_at(lead.end, is_group)
        {
            reader.explain(lead);
            return Some((column, None));
        }
        if let Some(&(_, interval)) =
            INTERVALS.iter().find(|(word, _)| reader.free_word(lead.end) == Some(word))
        {
            reader.explain(lead.start..lead.end + 1);
            return Some((usual_column(table, Kind::Date)?, Some(interval)));
        }
    }
    None
}

/// "The total for Leeds and York" gives one for each, unless they are to be taken together.
fn sides(reader: &Reader, conditions: &[Condition]) -> Option<String> {
    let has_several = |it: &&Condition| it.test == Test::Is && !it.not && it.values.len() > 1;
    let is_text = |it: &&Condition| {
        reader.table.find(&it.column).is_ok_and(|at| reader.table.columns[at].kind == Kind::Text)
    };
    let several = conditions.iter().filter(is_text).find(has_several)?;
    (!reader.says("or, together, combined, altogether")).then(|| several.column.clone())
}
