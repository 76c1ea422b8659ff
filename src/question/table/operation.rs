//! What to compute from the rows that a question means.

use super::{
    columns::{self, is_key, is_per_unit},
    conditions,
    cues::Cues,
    reader::Reader,
};
use crate::{
    question::{place::label::spelt_number, words::AUXILIARIES},
    table::{Condition, Interval, Kind, Operation, Order, Query, Table, Test},
};
use std::ops::Range;

const SPENDING: &str = "spend, spent, pay, paid, earn, earned, cost, costs";

struct Reading<'a> {
    reader: Reader<'a>,
    cues: Cues,
    /// With the conditions and the grouping.
    base: Query,
    /// The column of numbers or dates that is named, and any other that is, with its first word.
    measure: Option<usize>,
    subject: Option<(usize, usize)>,
}

pub fn read(mut reader: Reader) -> Option<Vec<Query>> {
    let table = reader.table;
    // "Is the total over 9,000?" tests the result, and not the rows.
    if reader.is_one_of(0, AUXILIARIES) && !reader.is_one_of(1, "you") {
        return None;
    }
    let conditions = conditions::read(&mut reader)?;
    let cues = Cues::take(&mut reader)?;
    let extreme = cues.most.clone().or(cues.least.clone());
    let limit = extreme.as_ref().and_then(|words| take_limit(&mut reader, words));
    // In "the top three depots by amount", "by" leads to the measure.
    let group = take_group(&mut reader, extreme.is_some())
        .or_else(|| sides(&reader, &conditions).filter(|_| extreme.is_none()));
    let kind = if cues.is_of_dates { Kind::Date } else { Kind::Number };
    let measure =
        reader.take_column(|column| table.columns[column].kind == kind && !is_key(table, column));
    let first_word = reader.columns.first().map(|(words, _)| words.start);
    let subject = reader.take_column(|_| true).zip(first_word);
    if !reader.is_explained() {
        return None;
    }
    let (group_by, interval) = group.map_or((None, None), |(column, interval)| {
        (Some(table.columns[column].name.clone()), interval)
    });
    let base = Query { conditions, group_by, interval, ..Query::default() };
    let reading = Reading { reader, cues, base, measure, subject };
    match extreme {
        Some(words) => reading.ranking(words, limit, group.map(|(column, _)| column)),
        None => reading.figures(),
    }
}

impl Reading<'_> {
    fn name(&self, column: usize) -> String {
        self.reader.table.columns[column].name.clone()
    }

    fn of(&self, operation: Operation, column: usize) -> Query {
        Query { operation, column: Some(self.name(column)), ..self.base.clone() }
    }

    fn aggregate(&self) -> Option<Operation> {
        let Cues { mean, median, sum, .. } = &self.cues;
        let all = [(mean, Operation::Mean), (median, Operation::Median), (sum, Operation::Sum)];
        all.into_iter().find_map(|(cue, operation)| cue.as_ref().map(|_| operation))
    }

    /// Over the column that is named, or else the one that goes without saying.
    fn aggregated(&self, operation: Operation) -> Option<Query> {
        let table = self.reader.table;
        let suits = |&column: &usize| {
            self.cues.count.is_none()
                && (operation != Operation::Sum || !is_per_unit(table, column))
        };
        Some(
            self.of(operation, self.measure.or(columns::usual(table, Kind::Number).filter(suits))?),
        )
    }

    fn repeats(&self, column: usize) -> bool {
        self.reader.table.values(column).count()
            < self.reader.table.cells(column).filter(|cell| !cell.is_empty()).count()
    }

    fn figures(&self) -> Option<Vec<Query>> {
        let query = match (self.aggregate(), &self.cues.count) {
            (None | Some(Operation::Sum), Some(words)) if self.measure.is_none() => {
                return self.counts(words);
            }
            _ if self.subject.is_some() => return None,
            (Some(operation), _) => self.aggregated(operation)?,
            // "How many units were sold?"
            (None, Some(_)) => self.aggregated(Operation::Sum)?,
            _ if self.cues.list.is_some() && !self.base.conditions.is_empty() => {
                Query { operation: Operation::List, group_by: None, ..self.base.clone() }
            }
            _ => return None,
        };
        Some(vec![query])
    }

    fn counts(&self, cue: &Range<usize>) -> Option<Vec<Query>> {
        let (table, mut rows) = (self.reader.table, self.base.clone());
        let noun = cue.end + usize::from(self.cues.is_distinct);
        match self.subject {
            Some((column, word))
                if word == noun && (self.cues.is_distinct || self.repeats(column)) =>
            {
                return Some(vec![self.of(Operation::Distinct, column)]);
            }
            // "How many are remote?", where Remote is Yes or No.
            Some((column, _)) => match table
                .values(column)
                .find(|cell| ["yes", "y", "true"].contains(&&*cell.to_lowercase()))
            {
                Some(yes) => rows.conditions.push(Condition {
                    column: self.name(column),
                    test: Test::Is,
                    values: vec![yes.into()],
                    not: false,
                }),
                None => rows = self.of(Operation::Count, column),
            },
            None => {}
        }
        // "How many widgets?" may be the rows that sold some, or how many they sold.
        let is_cell = |cell: &String| self.reader.has_at(noun, cell);
        let sold = columns::quantities(table).filter(|_| {
            rows.conditions.iter().flat_map(|one| &one.values).any(is_cell)
                && self.reader.is_plural(noun)
        });
        Some(sold.map(|column| self.of(Operation::Sum, column)).into_iter().chain([rows]).collect())
    }

    fn ranking(
        &self,
        cue: Range<usize>,
        limit: Option<usize>,
        group: Option<usize>,
    ) -> Option<Vec<Query>> {
        let Self { reader, cues, .. } = self;
        let (operation, order) = if cues.most.is_some() {
            (Operation::Most, Order::Highest)
        } else {
            (Operation::Least, Order::Lowest)
        };
        let by =
            group.filter(|_| reader.says("which, what month, what year, what quarter, what day"));
        let by =
            by.or(self.subject.map(|(column, _)| column).filter(|&column| self.repeats(column)));
        let ranked = |query: Query| {
            Some(Query {
                group_by: Some(self.name(by?)),
                order: Some(order),
                limit: limit.or(Some(1)),
                ..query
            })
        };
        let is_of_values = cues.is_of_dates || cues.is_of_prices;
        let aggregate = self.aggregate().or(reader
            .says(SPENDING)
            .then_some(Operation::Sum)
            .filter(|_| self.measure.is_none() && by.is_some()));
        // "Which depot has the most deliveries?"
        let counts_rows = cues.count.is_some() || reader.is_one_of(cue.start, "most fewest least");
        if counts_rows
            && self.measure.is_none()
            && !is_of_values
            && (aggregate.is_none() || reader.is_plural(cue.end))
        {
            return Some(vec![
                ranked(self.base.clone())
                    .filter(|_| cues.count.is_some() || reader.is_plural(cue.end))?,
            ]);
        }
        let kind = if cues.is_of_dates { Kind::Date } else { Kind::Number };
        let column = self.measure.or(columns::usual(reader.table, kind))?;
        let single = Query { limit, ..self.of(operation, column) };
        Some(match (by.filter(|_| !is_of_values), aggregate) {
            (Some(_), Some(aggregate)) => vec![ranked(self.aggregated(aggregate)?)?],
            // The largest total, or the largest single value?
            (Some(_), None) => {
                let total = ranked(self.of(Operation::Sum, column))
                    .filter(|_| !is_per_unit(reader.table, column));
                total
                    .into_iter()
                    .chain([Query { group_by: None, interval: None, ..single }])
                    .collect()
            }
            // "The average of the top five" is two steps.
            (None, Some(aggregate)) if aggregate != Operation::Sum || limit.is_some() => {
                return None;
            }
            (None, _) => vec![single],
        })
    }
}

/// "The top 3", "the three largest".
fn take_limit(reader: &mut Reader, extreme: &Range<usize>) -> Option<usize> {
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
            return Some((columns::usual(table, Kind::Date)?, Some(interval)));
        }
    }
    None
}

/// "The total for Leeds and York", or "in 2023 vs 2024", gives a figure for each.
fn sides(reader: &Reader, conditions: &[Condition]) -> Option<(usize, Option<Interval>)> {
    let table: &Table = reader.table;
    let several =
        conditions.iter().find(|it| it.test == Test::Is && !it.not && it.values.len() > 1)?;
    let column = table.find(&several.column).ok()?;
    let are_years = several.values.iter().all(|value| value.parse::<u32>().is_ok());
    match table.columns[column].kind {
        Kind::Date => reader
            .says("vs, versus")
            .then_some((column, Some(if are_years { Interval::Year } else { Interval::Month }))),
        _ => (!reader.says("or, together, combined, altogether")).then_some((column, None)),
    }
}
