//! The query: data that names columns and values, with no expressions to run.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// Unknown fields are refused: a condition that was dropped would give a wrong total.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TableQuery", optional_fields))]
pub struct Query {
    pub operation: Operation,
    /// What the operation works on. `count` and `list` need none.
    pub column: Option<String>,
    /// A row counts if it meets them all.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// Gives one figure for each value of this column.
    pub group_by: Option<String>,
    /// For a `groupBy` column of dates.
    pub interval: Option<Interval>,
    /// Sorts the groups by their figures.
    pub order: Option<Order>,
    /// How many groups or rows to give. Those that tie with the last are given too.
    pub limit: Option<usize>,
}

/// `distinct` counts different values. With no `groupBy`, `least` and `most` give whole rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TableOperation"))]
pub enum Operation {
    #[default]
    Count,
    Distinct,
    Sum,
    #[serde(alias = "average", alias = "avg")]
    Mean,
    Median,
    #[serde(alias = "min")]
    Least,
    #[serde(alias = "max")]
    Most,
    List,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TableCondition"))]
pub struct Condition {
    pub column: String,
    pub test: Test,
    /// Alternatives for `is` and `contains`, and the two ends for `between`. A date can be a day, a
    /// month, a quarter or a year.
    #[serde(default, alias = "value", deserialize_with = "texts")]
    #[cfg_attr(feature = "ts", ts(type = "string[]"))]
    pub values: Vec<String>,
    /// Takes the rows that fail the test.
    #[serde(default)]
    pub not: bool,
}

/// For dates, `over` is after and `under` is before. `between` includes its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TableTest"))]
pub enum Test {
    Is,
    Contains,
    Over,
    AtLeast,
    Under,
    AtMost,
    Between,
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TableInterval"))]
pub enum Interval {
    Day,
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TableOrder"))]
pub enum Order {
    Highest,
    Lowest,
}

/// Models write `500` for `"500"`, and a lone value for a list of one.
fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().map(text).collect(),
        value => vec![text(&value)],
    })
}
