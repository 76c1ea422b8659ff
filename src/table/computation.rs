//! What an answer tells of its queries.

use super::query::Query;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Computation {
    /// Whether the query came from the question's wording, or a model wrote it.
    pub by: QueryAuthor,
    /// Usually one. There are more where several tables fit, or the question has two readings.
    pub results: Vec<TableResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum QueryAuthor {
    Wording,
    Model,
}

/// One query over one table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct TableResult {
    pub library: String,
    pub source: String,
    pub sheet: Option<String>,
    /// The page on which the table starts.
    pub page: Option<u32>,
    pub query: Query,
    /// The query in plain words, such as "Total Amount where Depot is Leeds".
    pub description: String,
    /// One, or one for each group or row shown. Empty if no row matches.
    pub figures: Vec<Figure>,
    /// The table's rows, without its header and its own totals.
    pub rows: usize,
    /// How many of them went into the result.
    pub rows_counted: usize,
    /// What was left out or assumed, a sentence each.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Figure {
    /// The group's name, or the row as labelled values. Empty for a lone figure.
    pub label: String,
    /// The exact figure with its unit, such as `$1,365.00`. Empty for a listed row.
    pub text: String,
    /// Absent for a date or a listed row.
    pub value: Option<f64>,
}
