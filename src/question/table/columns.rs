//! What a column's header says of it.

use crate::{
    question::words::{has_phrase, spaced, words},
    table::{Kind, Table},
};

/// The names of the column that "how much" means, where there are several of numbers.
const MONEY: &str = "amount, total, cost, price, value, revenue, sales, spend";

fn header_has(table: &Table, column: usize, phrases: &str) -> bool {
    has_phrase(&spaced(&words(&table.columns[column].header)), phrases)
}

/// Years and reference numbers are not measures.
pub fn is_key(table: &Table, column: usize) -> bool {
    table.has_years(column)
        || header_has(table, column, "id, no, ref, code, zip, index, phone")
            && !header_has(table, column, "no of")
}

/// Prices and rates add up to nothing that anyone means.
pub fn is_per_unit(table: &Table, column: usize) -> bool {
    header_has(table, column, "price, rate, unit, each, per") && !header_has(table, column, "total")
}

pub fn quantities(table: &Table) -> Option<usize> {
    table.of_kind(Kind::Number).find(|&column| header_has(table, column, "quantity, qty, units"))
}

/// The only column of its kind, or the only one of money.
pub fn usual(table: &Table, kind: Kind) -> Option<usize> {
    let mut columns: Vec<usize> =
        table.of_kind(kind).filter(|&column| !is_key(table, column)).collect();
    if columns.len() > 1 {
        columns.retain(|&column| header_has(table, column, MONEY));
    }
    if columns.len() > 1 {
        columns.retain(|&column| !is_per_unit(table, column));
    }
    columns.first().copied().filter(|_| columns.len() == 1)
}
