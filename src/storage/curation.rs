//! What a library's owner has said about its queries. It is part of the manifest.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "CoreCuration"))]
pub struct Curation {
    /// Groups of words or phrases. Each member of a group also finds the others.
    pub synonyms: Vec<Vec<String>>,
    pub pins: Vec<PinnedResult>,
}

/// A document that comes first for a query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PinnedResult {
    pub query: String,
    pub source: String,
}

impl Curation {
    pub fn is_empty(&self) -> bool {
        self.synonyms.is_empty() && self.pins.is_empty()
    }
}
