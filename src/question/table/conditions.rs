//! Which rows a question means.

use super::{
    columns::{self, is_key},
    cues::may_ask_for_figures,
    reader::Reader,
};
use crate::{
    sort::Order,
    table::{Condition, Kind, Quantity, Test, When, key},
};
use rustc_hash::FxHashMap;
use std::ops::Range;

const COMPARISONS: [(&str, Test); 7] = [
    ("at least, no less than, not less than, since, on or after, >=, ≥", Test::AtLeast),
    ("at most, no more than, not more than, up to, until, on or before, <=, ≤", Test::AtMost),
    (
        "over, above, more than, greater than, higher than, larger than, bigger than, later than, \
        exceeding, exceed, exceeds, after, >",
        Test::Over,
    ),
    (
        "under, below, less than, fewer than, lower than, smaller than, earlier than, before, <",
        Test::Under,
    ),
    ("between, from", Test::Between),
    ("exactly, equal to", Test::Is),
    ("to, through, till, by", Test::AtMost),
];
const NEGATIONS: &str = "not, but, excluding, except, except for, other than, apart from, outside, aren't, isn't, weren't";
/// "5 March 2024", "2 million euros".
const VALUE_WORDS: usize = 3;

/// `None` if a value could be of several columns, or if the conditions are not all to be met.
pub fn read(reader: &mut Reader) -> Option<Vec<Condition>> {
    let mut found = Vec::new();
    texts(reader, &mut found)?;
    reader.find_parts_of_columns(may_ask_for_figures);
    for (phrases, test) in COMPARISONS {
        for cue in reader.find(phrases) {
            found.extend(comparison(reader, cue, test));
        }
    }
    for words in reader.runs().into_iter().filter(|words| words.len() <= VALUE_WORDS) {
        if let Some(one) = equality(reader, words) {
            add(&mut found, one);
        }
    }
    for cue in reader.find("no, without, missing, empty, blank, lack, lacks") {
        let next = cue.end + usize::from(reader.is_one_of(cue.end, "a an"));
        if let Some(column) = reader.take_column_beside(cue.start..next, |_| true) {
            found.push(condition(reader, cue, column, Test::Empty, Vec::new()));
        }
    }
    for one in found.iter_mut().filter(|one| one.test == Test::Is) {
        let all = one.values.clone();
        one.values.iter_mut().for_each(|value| share_year(value, &all));
    }
    // Not so "Leeds or Travel", and "Leeds in 2023 and York in 2024".
    let alternatives: Vec<usize> = found
        .iter()
        .filter(|one| one.test == Test::Is && one.values.len() > 1)
        .map(|one| one.values.len() - 1)
        .collect();
    let joints = reader.find("or").len();
    (joints <= alternatives.iter().sum() && alternatives.len() <= joints.max(1)).then_some(found)
}

/// Gives a month or a day the year that the others state.
pub fn share_year(value: &mut String, others: &[String]) {
    let year =
        others.iter().filter_map(|other| When::parse(other, true)).find(|when| when.has_year());
    if let Some(other) =
        year.filter(|_| When::parse(value, true).is_some_and(|own| !own.has_year()))
    {
        *value += &format!(" {}", other.year());
    }
}

/// Explains the words, and any negation that leads to them.
fn condition(
    reader: &mut Reader,
    words: Range<usize>,
    column: usize,
    test: Test,
    values: Vec<String>,
) -> Condition {
    let leads_here = |cue: &Range<usize>| {
        cue.end <= words.start
            && (cue.end..words.start)
                .all(|at| reader.is_one_of(at, "in at from for the to of by on been"))
    };
    let negation = reader.find(NEGATIONS).into_iter().find(leads_here);
    let not = negation.is_some();
    negation.into_iter().chain([words]).for_each(|words| reader.explain(words));
    Condition { column: reader.table.columns[column].name.clone(), test, values, not }
}

/// "Leeds or York" is one condition, and so is "not Leeds or York".
fn add(found: &mut Vec<Condition>, new: Condition) {
    let is_alike = |old: &&mut Condition| {
        (&old.column, old.test) == (&new.column, new.test) && (old.not || !new.not)
    };
    match found.iter_mut().find(is_alike) {
        Some(old) => old.values.extend(new.values),
        None => found.push(new),
    }
}

fn is_value(reader: &Reader, words: Range<usize>, kind: Kind) -> bool {
    if !reader.is_free(words.clone())
        || reader.is_slight(words.end - 1..words.end)
        || reader.is_slight(words.start..words.start + 1)
    {
        return false;
    }
    let text = reader.text(words.clone());
    match kind {
        // "May" and "march" are verbs too.
        Kind::Date if words.len() == 1 && reader.is_one_of(words.start, "may march mar") => reader
            .is_one_of(
                words.start.wrapping_sub(1),
                "in for during since before after until between from and or to of about",
            ),
        Kind::Date => When::parse(&text, true).or(When::parse(&text, false)).is_some(),
        _ => Quantity::parse(&text, '.').is_some_and(|number| {
            words.len() == 1
                || number.unit.is_empty()
                || number.unit == "%"
                || number.is_money()
                || reader.is_unit(&number.unit)
        }),
    }
}

fn value_from(reader: &Reader, start: usize, kind: Kind) -> Option<Range<usize>> {
    (1..=VALUE_WORDS)
        .rev()
        .map(|length| start..start + length)
        .find(|words| is_value(reader, words.clone(), kind))
}

/// "Over 500", "between March and June".
fn comparison(reader: &mut Reader, cue: Range<usize>, test: Test) -> Option<Condition> {
    let table = reader.table;
    let is_of_time =
        reader.is_one_of(cue.start, "since until after before later earlier on between from");
    let kinds = if is_of_time { [Kind::Date, Kind::Number] } else { [Kind::Number, Kind::Date] };
    let is_of_dates = reader.is_one_of(cue.start, "to through till by");
    // "A total over 9,000" tests a result.
    let is_of_result = [1, 2].into_iter().any(|back| {
        let at = cue.start.wrapping_sub(back);
        reader.free_word(at).is_some()
            && reader.is_one_of(at, "total sum average mean")
            && (back == 1 || reader.is_one_of(at + 1, "of is"))
    });
    let suits = |&kind: &Kind| {
        table.of_kind(kind).next().is_some()
            && (kind == Kind::Date || !(is_of_dates || is_of_result))
    };
    kinds.into_iter().filter(suits).find_map(|kind| {
        let mut values =
            vec![value_from(reader, cue.end, kind).filter(|_| reader.is_free(cue.clone()))?];
        if test == Test::Between {
            let joint =
                Some(values[0].end).filter(|&at| reader.is_one_of(at, "and to through until -"))?;
            values.push(value_from(reader, joint + 1, kind)?);
        }
        let words = cue.start..values.last()?.end;
        // So does "more than 13 orders".
        if kind == Kind::Number
            && reader.free_word(words.end).is_some()
            && reader.is_plural(words.end)
        {
            return None;
        }
        let mut values: Vec<String> = values.into_iter().map(|value| reader.text(value)).collect();
        let suits = |column: usize| table.columns[column].kind == kind;
        let years = table.of_kind(Kind::Number).find(|&column| table.has_years(column));
        let years = years.filter(|_| {
            kind == Kind::Number && is_of_time && When::parse(&values[0], true).is_some()
        });
        // In "the total Amount over 500" the column is also the measure, so it stays named.
        let named = reader.columns.iter().filter(|(_, column)| suits(*column)).count();
        let measure =
            reader.columns.iter().map(|(_, column)| *column).find(|&column| suits(column));
        let is_measure = named == 1
            && !reader.says(
                "how many, number of, count, list, show, which rows, with, where, whose, have, has",
            );
        let beside = if is_measure && kind == Kind::Number {
            None
        } else {
            reader.take_column_beside(words.clone(), suits)
        };
        let column = years
            .or(beside)
            .or(measure.filter(|_| named == 1 && is_measure))
            .or_else(|| columns::usual(table, kind))?;
        // "Between March and June 2024", "between November and February 2024".
        if let [first, last] = &mut values[..]
            && let Some((from, to)) = When::parse(first, true).zip(When::parse(last, true))
            && kind == Kind::Date
            && !from.has_year()
            && to.has_year()
        {
            let is_earlier_year = from.first > to.last % 10_000;
            *first += &format!(" {}", to.year() - u32::from(is_earlier_year));
        }
        Some(condition(reader, words, column, test, values))
    })
}

/// The runs of words that are cells.
fn texts(reader: &mut Reader, found: &mut Vec<Condition>) -> Option<()> {
    let (table, runs) = (reader.table, reader.runs());
    let mut cells: FxHashMap<String, Vec<(usize, &str)>> =
        runs.iter().map(|words| (key(&reader.text(words.clone())), Vec::new())).collect();
    for column in table.of_kind(Kind::Text) {
        for cell in table.values(column) {
            cells.entry(key(cell)).and_modify(|known| known.push((column, cell)));
        }
    }
    let mut named = Vec::new();
    for words in runs {
        let own = &cells[&key(&reader.text(words.clone()))];
        let is_in = |column: usize| own.iter().any(|(other, _)| *other == column);
        if own.is_empty()
            || !reader.is_free(words.clone())
            || !reader.text(words.clone()).contains(char::is_alphanumeric)
        {
            continue;
        }
        let column = match reader.take_column_beside(words.clone(), is_in) {
            Some(column) => column,
            None if reader.is_slight(words.clone())
                || reader.is_one_of(words.start, "total average count") && words.len() == 1 =>
            {
                continue;
            }
            None => {
                Some(own[0].0).filter(|&first| own.iter().all(|(column, _)| *column == first))?
            }
        };
        let cell = own.iter().find(|(other, _)| *other == column)?.1;
        named.push((words.start, condition(reader, words, column, Test::Is, vec![cell.into()])));
    }
    named.order_by_key(|(start, _)| *start);
    named.into_iter().for_each(|(_, one)| add(found, one));
    Some(())
}

/// "In March 2024", "order 1042", "where Units is 3".
fn equality(reader: &mut Reader, words: Range<usize>) -> Option<Condition> {
    let table = reader.table;
    let of_kind = |kind| move |column: usize| table.columns[column].kind == kind;
    let is_limit = reader.is_one_of(words.start.wrapping_sub(1), "top bottom");
    let is_number = !is_limit && is_value(reader, words.clone(), Kind::Number);
    let is_date = is_value(reader, words.clone(), Kind::Date);
    let is_stated = reader.is_one_of(words.start.wrapping_sub(1), "is equals = of") && !is_date;
    let suits = |column| of_kind(Kind::Number)(column) && (is_stated || is_key(table, column));
    let column = match is_number.then(|| reader.take_column_beside(words.clone(), suits)).flatten()
    {
        Some(column) => column,
        None if is_date => (reader.take_column_beside(words.clone(), of_kind(Kind::Date)))
            .or_else(|| {
                table.of_kind(Kind::Number).find(|&column| is_number && table.has_years(column))
            })
            .or_else(|| columns::usual(table, Kind::Date))?,
        None => return None,
    };
    let value = reader.text(words.clone());
    Some(condition(reader, words, column, Test::Is, vec![value]))
}
