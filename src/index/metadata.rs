//! A caller's own values for a document.

use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, slice};

pub type Metadata = BTreeMap<String, MetadataValue>;

/// A date is text, in ISO 8601.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MetadataValue {
    Boolean(bool),
    Number(f64),
    Text(String),
    /// It holds no further lists.
    List(Vec<MetadataValue>),
}

impl MetadataValue {
    /// A list's entries, or the value alone.
    pub fn entries(&self) -> &[Self] {
        match self {
            Self::List(entries) => entries,
            one => slice::from_ref(one),
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.entries().iter().all(|entry| match entry {
            Self::Number(number) => number.is_finite(),
            other => !matches!(other, Self::List(_)),
        })
    }
}

/// The first format stores only text, so the other values lie among the further details.
pub fn split_metadata(all: Metadata) -> (BTreeMap<String, String>, Metadata) {
    let (mut texts, mut others) = (BTreeMap::new(), Metadata::new());
    for (key, value) in all {
        match value {
            MetadataValue::Text(text) => drop(texts.insert(key, text)),
            other => drop(others.insert(key, other)),
        }
    }
    (texts, others)
}
