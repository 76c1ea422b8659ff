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

/// As JSON, with each number as its bits. It must come back as it was given, and a parser that
/// rounds exactly would add much to every download.
pub(super) mod stored {
    use super::{Metadata, MetadataValue};
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_json::{Map, Value};

    fn to_json(value: &MetadataValue) -> Value {
        match value {
            MetadataValue::Boolean(flag) => (*flag).into(),
            MetadataValue::Number(number) => number.to_bits().into(),
            MetadataValue::Text(text) => (**text).into(),
            MetadataValue::List(entries) => entries.iter().map(to_json).collect(),
        }
    }

    fn from_json(value: Value) -> Option<MetadataValue> {
        Some(match value {
            Value::Bool(flag) => MetadataValue::Boolean(flag),
            Value::Number(bits) => MetadataValue::Number(f64::from_bits(bits.as_u64()?)),
            Value::String(text) => MetadataValue::Text(text),
            Value::Array(all) => {
                MetadataValue::List(all.into_iter().filter_map(from_json).collect())
            }
            Value::Null | Value::Object(_) => return None,
        })
    }

    pub fn serialize<S: Serializer>(all: &Metadata, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(all.iter().map(|(key, value)| (key, to_json(value))))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Metadata, D::Error> {
        let mut all = Metadata::new();
        for (key, value) in Map::deserialize(from)? {
            all.extend(from_json(value).filter(MetadataValue::is_valid).map(|own| (key, own)));
        }
        Ok(all)
    }
}
