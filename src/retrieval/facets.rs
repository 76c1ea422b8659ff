//! Counts documents by their types, folders, tags and years.

use crate::{index::StoredDocument, sort::Order, text::natural_key};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Facet {
    pub value: String,
    pub documents: u32,
}

/// Its format, the folders that it lies in, its tags and its year, each value once.
pub fn values_of(info: &StoredDocument) -> [Vec<&str>; 4] {
    let folders = info.source.match_indices('/').map(|(end, _)| &info.source[..end]);
    let tags = info.tags.iter().enumerate().filter(|(at, tag)| !info.tags[..*at].contains(tag));
    [
        vec![&info.format],
        folders.filter(|folder| !folder.is_empty()).collect(),
        tags.map(|(_, tag)| &**tag).collect(),
        info.date.iter().filter_map(|date| date.get(..4)).collect(),
    ]
}

/// How many documents have each value.
#[derive(Default)]
pub struct ByValue(pub BTreeMap<String, u32>);

impl ByValue {
    pub fn count(&mut self, value: &str, documents: u32) {
        match self.0.get_mut(value) {
            Some(count) => *count += documents,
            None => drop(self.0.insert(value.to_owned(), documents)),
        }
    }

    pub fn take_in(&mut self, other: &Self) {
        other.0.iter().for_each(|(value, documents)| self.count(value, *documents));
    }

    pub fn into_facets(self) -> Vec<Facet> {
        let facets = self.0.into_iter().map(|(value, documents)| Facet { value, documents });
        let mut facets = Vec::from_iter(facets);
        facets.order_by_key(|facet| natural_key(&facet.value));
        facets
    }
}
