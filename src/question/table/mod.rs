//! Plain wordings of a query over a table. A wording is taken only if every word of it is accounted
//! for, since a condition that was passed over would give a wrong figure with no warning.

mod columns;
mod conditions;
mod cues;
mod operation;
mod reader;
#[cfg(test)]
mod tests;

pub use cues::{may_ask_for_figures, may_ask_for_rule, needs_all_rows};

use super::words::{spaced, starts_with_phrase, words};
use crate::table::{Query, Table};
use reader::Reader;

/// None if the question says more than the table explains, and two if it has two readings.
/// `thread` is the question, and then any variations of it. `names` is what else the table may be
/// called by: its file, its sheet and its title.
pub fn queries(thread: &[&str], table: &Table, names: &str) -> Vec<Query> {
    let mut readers = thread.iter().map(|question| Reader::new(question, table, names));
    let first = readers.next().and_then(operation::read);
    first.and_then(|first| readers.try_fold(first, vary)).unwrap_or_default()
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
        // After "in March 2024", "April" is that year's.
        let mut new = new.clone();
        for (one, old) in new.iter_mut().filter_map(|one| {
            conditions.iter().find(|old| old.column == one.column).map(|old| (one, old))
        }) {
            one.values.iter_mut().for_each(|value| conditions::share_year(value, &old.values));
        }
        conditions.retain(|old| new.iter().all(|one| one.column != old.column));
        conditions.extend(new);
    }
    reader.is_explained().then_some(queries)
}
