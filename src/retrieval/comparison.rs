//! What a filter asks of one value of a document's metadata.

use super::dates::order_in_time;
use crate::index::MetadataValue;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, cmp::Ordering};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MetadataCondition {
    /// A list is met by any of its entries.
    Equals(MetadataValue),
    Within(Bounds),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bounds {
    pub gt: Option<MetadataValue>,
    pub gte: Option<MetadataValue>,
    pub lt: Option<MetadataValue>,
    pub lte: Option<MetadataValue>,
}

impl MetadataCondition {
    /// A list meets it if one entry does.
    pub(super) fn is_met_by(&self, value: &MetadataValue) -> bool {
        value.entries().iter().any(|own| match self {
            Self::Equals(wanted) => wanted.entries().iter().any(|wanted| equals(own, wanted)),
            Self::Within(Bounds { gt, gte, lt, lte }) => {
                let keeps = |bound: &Option<MetadataValue>, test: fn(Ordering) -> bool| {
                    bound.as_ref().is_none_or(|bound| order(own, bound).is_some_and(test))
                };
                keeps(gt, Ordering::is_gt)
                    && keeps(gte, Ordering::is_ge)
                    && keeps(lt, Ordering::is_lt)
                    && keeps(lte, Ordering::is_le)
            }
        })
    }
}

/// Values meet as text, since the first release stored numbers so, and a shell has nothing else.
fn text_of(value: &MetadataValue) -> Cow<'_, str> {
    match value {
        MetadataValue::Text(text) => text.into(),
        MetadataValue::Number(number) => number.to_string().into(),
        MetadataValue::Boolean(flag) => flag.to_string().into(),
        MetadataValue::List(_) => "".into(),
    }
}

fn equals(own: &MetadataValue, wanted: &MetadataValue) -> bool {
    match (own, wanted) {
        // The code "007" is not the code "7".
        (MetadataValue::Text(own), MetadataValue::Text(wanted)) => {
            own == wanted || order_in_time(own, wanted) == Some(Ordering::Equal)
        }
        _ => order(own, wanted) == Some(Ordering::Equal),
    }
}

/// `None` for values of different kinds, so that "unknown" is not later than every date.
fn order(own: &MetadataValue, bound: &MetadataValue) -> Option<Ordering> {
    let (own, bound) = (text_of(own), text_of(bound));
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let is_words = |text: &str| number(text).is_none() && order_in_time(text, text).is_none();
    match (number(&own), number(&bound)) {
        (Some(own), Some(bound)) => own.partial_cmp(&bound),
        _ if is_words(&own) && is_words(&bound) => Some(own.cmp(&bound)),
        _ => order_in_time(&own, &bound),
    }
}
