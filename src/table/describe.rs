//! A query in plain words, so that whoever asked can see whether it is what they meant.

use super::{
    date::When,
    model::{Kind, Table},
    query::{Condition, Interval, Operation, Order, Query, Test},
};

pub fn describe(query: &Query, table: &Table) -> String {
    let column = query.column.as_deref().unwrap_or_default();
    let is_date = has_dates(table, column);
    let mut text = match query.operation {
        Operation::Count if column.is_empty() => "Number of rows".into(),
        Operation::Count => format!("Number of rows with a value for {column}"),
        Operation::List => "Rows".into(),
        Operation::Distinct => format!("Number of different values of {column}"),
        Operation::Sum if column.to_lowercase().starts_with("total") => format!("Sum of {column}"),
        Operation::Sum => format!("Total {column}"),
        Operation::Mean => format!("Average {column}"),
        Operation::Median => format!("Median {column}"),
        Operation::Least => format!("{} {column}", if is_date { "Earliest" } else { "Lowest" }),
        Operation::Most => format!("{} {column}", if is_date { "Latest" } else { "Highest" }),
    };
    if let Some(group) = &query.group_by {
        let interval = match query.interval.filter(|_| has_dates(table, group)) {
            None | Some(Interval::Day) => "",
            Some(Interval::Month) => "month of ",
            Some(Interval::Quarter) => "quarter of ",
            Some(Interval::Year) => "year of ",
        };
        text += &format!(" by {interval}{group}");
    }
    for (index, it) in query.conditions.iter().enumerate() {
        text += &format!(" {} {}", if index == 0 { "where" } else { "and" }, condition(it, table));
    }
    let end = if query.order == Some(Order::Lowest) { "lowest" } else { "highest" };
    match (&query.group_by, query.limit) {
        (Some(_), Some(1)) => format!("{text}, the {end}"),
        (Some(_), Some(limit)) => format!("{text}, the {limit} {end}"),
        (None, Some(limit @ 2..))
            if matches!(query.operation, Operation::Least | Operation::Most) =>
        {
            format!("{text}, the first {limit}")
        }
        _ => text,
    }
}

fn has_dates(table: &Table, name: &str) -> bool {
    table.find(name).is_ok_and(|column| table.columns[column].kind == Kind::Date)
}

fn condition(Condition { column, test, values, not }: &Condition, table: &Table) -> String {
    let is_date = has_dates(table, column) && *test != Test::Contains;
    let when = |value: &String| {
        // A date that can be read in two ways stays as it was typed.
        let when = When::parse(value, true).filter(|_| is_date);
        when.filter(|&when| When::parse(value, false).is_none_or(|other| other == when))
    };
    let is_day = values.first().and_then(when).is_none_or(|when| when.first == when.last);
    let spelt = |value: &String| when(value).map_or(value.clone(), |when| when.to_string());
    let values: Vec<String> = values.iter().map(spelt).collect();
    let (any, is) = (values.join(" or "), if *not { "is not" } else { "is" });
    let within = if is_day { "on" } else { "in" };
    match (test, is_date) {
        (Test::Contains, _) if *not => format!("{column} does not contain {any}"),
        (Test::Contains, _) => format!("{column} contains {any}"),
        (Test::Empty, _) => format!("{column} {is} empty"),
        (Test::Between, _) => format!("{column} {is} from {}", values.join(" to ")),
        (Test::Is, false) => format!("{column} {is} {any}"),
        (Test::Is, true) => format!("{column} {is} {within} {any}"),
        (Test::Over, false) => format!("{column} {is} over {any}"),
        (Test::Over, true) => format!("{column} {is} after {any}"),
        (Test::Under, false) => format!("{column} {is} under {any}"),
        (Test::Under, true) => format!("{column} {is} before {any}"),
        (Test::AtLeast, false) => format!("{column} {is} at least {any}"),
        (Test::AtLeast, true) => format!("{column} {is} {within} or after {any}"),
        (Test::AtMost, false) => format!("{column} {is} at most {any}"),
        (Test::AtMost, true) => format!("{column} {is} {within} or before {any}"),
    }
}
