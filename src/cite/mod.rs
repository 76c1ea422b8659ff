//! Resolves an answer's `[n]` markers and checks each claim against what it cites. It goes by
//! wording alone, so what it finds are hints; docs/answers.md gives their error rates.

mod checks;
mod claims;
mod markers;
mod numbers;
mod passage;

pub use checks::check;
pub use markers::retain_markers;

use crate::context::Source;
use serde::{Deserialize, Serialize};

/// Ranges count UTF-16 units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CitedText {
    pub text: String,
    /// The sources that are cited and exist, by id.
    pub citations: Vec<Citation>,
    pub markers: Vec<Marker>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Citation {
    #[serde(flatten)]
    pub source: Source,
    pub support: Option<Support>,
}

/// A sentence, with its range in the document's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Support {
    pub text: String,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub id: u32,
    pub start: u32,
    pub end: u32,
    pub known: bool,
    pub support: Option<Support>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub kind: CheckKind,
    pub message: String,
    pub start: u32,
    pub end: u32,
    pub ids: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
