//! Resolves an answer's `[n]` markers and checks each claim against what it cites. What it finds
//! are hints; docs/citations.md gives their error rates.
//!
//! The weights in `support` were fitted on the data there. The other limits are judgements.

mod checks;
mod claims;
mod markers;
mod numbers;
mod offsets;
mod overlap;
mod passage;
mod review;
mod support;
mod swaps;

pub use checks::check;
pub use markers::retain_markers;
pub(crate) use {
    checks::review, numbers::numbers, overlap::names, review::Reworded, support::FITTED_EMBEDDER,
};

use crate::context::Source;
use serde::{Deserialize, Serialize};

/// Plain data, like all of an answer, so it can be stored as JSON. Ranges count UTF-16 units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CitedText {
    /// Markdown; but plain text in `quotations`, where only `markers` tell what is a citation.
    pub text: String,
    /// The sources that are cited and exist, by id.
    pub citations: Vec<Citation>,
    pub markers: Vec<Marker>,
    pub checks: Vec<Check>,
    /// In quotations, the ranges of `text` that seem to be the answer itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "ts", ts(as = "Option<Vec<(u32, u32)>>", optional))]
    pub highlights: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Citation {
    #[serde(flatten)]
    pub source: Source,
    /// For the best supported of the claims that cite it. A marker has that of its own claim.
    pub support: Option<Support>,
}

/// The sentence of a passage that best supports a claim, with its range in the document's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Support {
    pub text: String,
    pub start: u32,
    pub end: u32,
}

/// One cited number, with the range of its brackets in the answer's text. `[1, 3]` gives two
/// markers with the same range. Code holds no markers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Marker {
    pub id: u32,
    pub start: u32,
    pub end: u32,
    /// False if no source has this id.
    pub known: bool,
    pub support: Option<Support>,
}

/// A hint that a range of the answer's text deserves a look. It is no proof of a mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Check {
    pub kind: CheckKind,
    pub message: String,
    pub start: u32,
    pub end: u32,
    /// The ids that the claim cites.
    pub ids: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum CheckKind {
    UnknownSource,
    Uncited,
    Quotation,
    Number,
    Unsupported,
}

impl Support {
    /// For a byte range of the source's body.
    pub fn new(source: &Source, range: std::ops::Range<usize>) -> Self {
        let located = source.locate(range.clone());
        Self { text: source.body()[range].into(), start: located.start, end: located.end }
    }
}

#[cfg(test)]
mod tests;
