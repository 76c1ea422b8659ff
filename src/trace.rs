//! The record of one query, read by the app's inspector, by `--json` and by the evaluator.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Trace {
    pub stages: Vec<Stage>,
}

/// A stage's input is its `detail` and the ranking of the stages before it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Stage {
    /// A search has `follow-up`, `keyword`, `vector`, `fusion`, `feedback`, `document`, `rerank`
    /// and `evidence`. An answer adds its own.
    pub name: String,
    pub milliseconds: f64,
    /// Why the stage did nothing, if so.
    pub skipped: Option<String>,
    /// Settings and findings, such as the query as searched or the token budget.
    #[cfg_attr(feature = "ts", ts(type = "Record<string, unknown>", optional))]
    pub detail: serde_json::Value,
    /// The passages that left the stage, best first.
    pub ranking: Vec<Ranked>,
    pub dropped: Vec<Dropped>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Ranked {
    /// The chunk's id, as in a hit.
    pub id: String,
    pub source: String,
    pub score: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Dropped {
    pub id: String,
    pub source: String,
    pub reason: String,
}

impl Stage {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Trace {
    pub fn stage(&self, name: &str) -> Option<&Stage> {
        self.stages.iter().rfind(|stage| stage.name == name)
    }
}
