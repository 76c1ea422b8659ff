//! Which rows meet a query's conditions.

use super::{
    date::When,
    model::{Kind, Table},
    number::{Quantity, decimal_mark},
    query::{Condition, Test},
    words::{has_words, is_blank, key},
};
use crate::text::fold;
use rustc_hash::FxHashSet;

/// Each value costs a pass over the table.
const MAX_VALUES: usize = 50;

/// For each row, whether it passes; `None` where its cell cannot be read.
type Verdicts = Vec<Option<bool>>;

pub struct Selection {
    pub rows: Vec<usize>,
    /// Rows that fail no condition, but have a cell that one of them cannot read.
    pub undecided: usize,
}

pub fn select(table: &Table, conditions: &[Condition]) -> Result<Selection, String> {
    if conditions.iter().map(|it| it.values.len().max(1)).sum::<usize>() > MAX_VALUES {
        return Err(format!("The conditions have more than {MAX_VALUES} values."));
    }
    let mut all: Verdicts = vec![Some(true); table.rows.len()];
    for condition in conditions {
        for (so_far, verdict) in all.iter_mut().zip(verdicts(table, condition)?) {
            *so_far = match (*so_far, verdict.map(|passes| passes != condition.not)) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (so_far, verdict) => so_far.and(verdict),
            };
        }
    }
    let rows = (0..all.len()).filter(|&row| all[row] == Some(true)).collect();
    Ok(Selection { rows, undecided: all.iter().filter(|verdict| verdict.is_none()).count() })
}

fn verdicts(table: &Table, condition: &Condition) -> Result<Verdicts, String> {
    let Condition { column: name, test, values, .. } = condition;
    let column = table.find(name)?;
    let is_complete = match test {
        Test::Empty => true,
        Test::Is | Test::Contains => !values.is_empty(),
        Test::Between => values.len() == 2,
        _ => values.len() == 1,
    };
    if !is_complete {
        return Err(format!("The condition on “{name}” has the wrong number of values."));
    }
    match (test, table.columns[column].kind) {
        (Test::Empty, _) => Ok(table.cells(column).map(|cell| Some(is_blank(cell))).collect()),
        (Test::Contains, _) | (Test::Is, Kind::Text) => by_text(table, column, condition),
        (_, Kind::Number) => by_number(table, column, condition),
        (_, Kind::Date) => by_date(table, column, condition),
        (_, Kind::Text) => Err(format!("“{name}” holds neither numbers nor dates.")),
    }
}

/// A value that is in no cell is more likely a slip than a question whose answer is none.
fn by_text(table: &Table, column: usize, condition: &Condition) -> Result<Verdicts, String> {
    let cells: Vec<_> = table.values(column).map(|cell| (cell, fold(cell), key(cell))).collect();
    let mut passing = FxHashSet::default();
    for value in &condition.values {
        let (folded, words) = (fold(value.trim()), key(value));
        let matching = |is_strict: bool| {
            let found =
                cells.iter().filter(|(_, own, own_words)| match (condition.test, is_strict) {
                    (Test::Is, true) => *own == folded,
                    (Test::Is, false) => *own_words == words,
                    (_, true) => has_words(own_words, &words),
                    (_, false) => !folded.is_empty() && own.contains(&folded),
                });
            Some(found.map(|cell| cell.0).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let found = matching(true).or_else(|| matching(false));
        passing.extend(found.ok_or(format!("No cell of “{}” has “{value}”.", condition.column))?);
    }
    Ok(table.cells(column).map(|cell| Some(passing.contains(cell))).collect())
}

fn by_number(table: &Table, column: usize, condition: &Condition) -> Result<Verdicts, String> {
    let cells = table.numbers(column);
    let header = fold(&table.columns[column].header);
    // Beside "1.250,50 €", "5.000" is five thousand.
    let has_commas = decimal_mark(table.sample(column)) == Some(',');
    let mark_for = |value: &str| if has_commas && value.contains('.') { ',' } else { '.' };
    let bound = |value: &String| {
        let number =
            Quantity::parse(value, mark_for(value)).ok_or(format!("“{value}” is not a number."))?;
        let fits = |cell: &Quantity| match (&*cell.unit, &*number.unit) {
            (_, "") => true,
            ("", "%") => header.contains('%') || header.contains("percent"),
            ("", unit) => number.is_money() || has_words(&key(&header), &key(unit)),
            (own, unit) => own.trim_end_matches('s') == unit.trim_end_matches('s'),
        };
        let is_comparable = cells.iter().flatten().all(fits);
        is_comparable
            .then_some((number.value, number.value))
            .ok_or(format!("“{}” is not in the unit of “{value}”.", condition.column))
    };
    let bounds = condition.values.iter().map(bound).collect::<Result<Vec<_>, _>>()?;
    let verdict =
        |cell: &Option<Quantity>| Some(passes(cell.as_ref()?.value, condition.test, &bounds));
    Ok(cells.iter().map(verdict).collect())
}

fn by_date(table: &Table, column: usize, condition: &Condition) -> Result<Verdicts, String> {
    let dates = table.dates(column);
    let years: FxHashSet<u32> = dates.cells.iter().flatten().map(|when| when.year()).collect();
    let mut bounds = Vec::new();
    for value in &condition.values {
        let when =
            When::parse(value, dates.is_day_first).ok_or(format!("“{value}” is not a date."))?;
        if when.has_year() {
            bounds.push((when.first, when.last));
        } else if years.len() == 1 || condition.test == Test::Is {
            bounds.extend(
                years.iter().map(|year| (year * 10_000 + when.first, year * 10_000 + when.last)),
            );
        } else {
            return Err(format!("“{value}” names no year, and the table has several."));
        }
    }
    let verdict = |cell: &Option<When>| Some(passes((*cell)?.first, condition.test, &bounds));
    Ok(dates.cells.iter().map(verdict).collect())
}

/// Each bound is a stretch, by its first and last values.
fn passes<T: Ord + Copy>(value: T, test: Test, bounds: &[(T, T)]) -> bool {
    match (test, bounds) {
        (Test::Over, &[(_, last)]) => value > last,
        (Test::AtLeast, &[(first, _)]) => value >= first,
        (Test::Under, &[(first, _)]) => value < first,
        (Test::AtMost, &[(_, last)]) => value <= last,
        (Test::Between, &[a, b]) => (a.0.min(b.0)..=a.1.max(b.1)).contains(&value),
        _ => bounds.iter().any(|&(first, last)| (first..=last).contains(&value)),
    }
}
