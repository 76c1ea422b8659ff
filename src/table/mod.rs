//! A small, safe query over a stored table. It knows nothing of questions or libraries.
//!
//! The sizes and shares in this folder are judgements, not fits to data.

mod computation;
mod date;
mod describe;
mod doubts;
mod evaluate;
mod filter;
mod marks;
mod model;
mod notation;
mod number;
mod query;
mod read;
mod row;
#[cfg(test)]
mod tests;
mod totals;
mod words;

pub use computation::{Computation, Figure, QueryAuthor, TableResult};
pub(crate) use marks::{HIDDEN, is_struck};
pub use query::{Condition, Interval, Operation, Order, Query, Test};
pub(crate) use {
    date::When,
    evaluate::{Line, Outcome, evaluate},
    model::{Kind, Table, kind_of},
    number::Quantity,
    read::tables,
    row::Row,
    words::{has_words, key},
};
