//! What a result assumes about its table, a sentence each.

use super::{
    date::When,
    model::{Kind, Table},
    number::Quantity,
    query::Query,
};

pub fn rows_are(count: usize) -> String {
    if count == 1 { "1 row is".into() } else { format!("{} rows are", Quantity::whole(count)) }
}

/// `rows` are those that went into the result.
pub fn doubts(table: &Table, query: &Query, rows: &[usize]) -> Vec<String> {
    let mut notes = Vec::new();
    match table.totals {
        0 => {}
        1 => notes.push("The table's own total row is not counted.".into()),
        totals => notes.push(format!("The table's own {totals} total rows are not counted.")),
    }
    if table.stray_lines > 0 {
        let lines = table.stray_lines;
        notes.push(format!("Lines among the rows that could not be read as rows: {lines}."));
    }
    if table.ragged_rows() > 0 {
        let rows = rows_are(table.ragged_rows());
        notes.push(format!("{rows} wider than the header, and may have been misread."));
    }
    let tested = query.conditions.iter().map(|condition| &condition.column);
    let names: Vec<_> = tested.chain(&query.group_by).chain(&query.column).collect();
    let is_used = |&column: &usize| names.iter().any(|name| table.find(name) == Ok(column));
    for column in table.of_kind(Kind::Date).filter(is_used) {
        let (dates, name) = (table.dates(column), &table.columns[column].name);
        let order = if dates.is_day_first { "day/month/year" } else { "month/day/year" };
        if dates.is_order_assumed {
            notes.push(format!("{name} is read as {order}; no cell settles the order."));
        }
        let mut years = dates.cells.iter().flatten().map(|when| when.year());
        let has_several_years = years.next().is_some_and(|first| years.any(|year| year != first));
        let own = query.conditions.iter().filter(|it| table.find(&it.column) == Ok(column));
        let mut named =
            own.flat_map(|it| &it.values).filter_map(|it| When::parse(it, true)).peekable();
        if has_several_years && named.peek().is_some() && named.all(|when| !when.has_year()) {
            notes.push("No year was named, so every year in the table counts.".into());
        }
    }
    notes.extend(of_marks(table, query, rows));
    notes
}

/// How the rows that are hidden or struck out, and the amounts of merged cells, were counted.
fn of_marks(table: &Table, query: &Query, rows: &[usize]) -> Vec<String> {
    let mut notes = Vec::new();
    let counted = || rows.iter().map(|&row| &table.rows[row]);
    if table.struck > 0 {
        notes.push(format!("{} struck out, and not counted.", rows_are(table.struck)));
    }
    let hidden = counted().filter(|row| row.is_hidden).count();
    if hidden > 0 {
        notes.push(format!("{} hidden in the file, and counted.", rows_are(hidden)));
    }
    let column = query.column.as_deref().and_then(|name| table.find(name).ok());
    if let Some(column) = column.filter(|&at| table.columns[at].kind == Kind::Number) {
        let (first_rows, name) = (table.first_rows(column), &table.columns[column].name);
        let is_merged = |&row: &usize| {
            let own = &table.rows[row];
            own.is_shared(column)
                || first_rows.get(row + 1) == Some(&row)
                || (own.is_shared(column + 1) && own.cell(column + 1) == own.cell(column))
        };
        if rows.iter().any(is_merged) {
            notes.push(format!(
                "An amount of {name} that merged cells share counts once, in full, in each figure."
            ));
        }
    }
    notes
}
