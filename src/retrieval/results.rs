use super::Facet;
use crate::{
    Error, Place,
    index::{StoredChunk, in_context},
    trace::Trace,
};
use serde::{Deserialize, Serialize};

/// A chunk with all that a citation of it needs. Offsets count UTF-16 units, as in JavaScript.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Hit {
    /// Derived from the document's path, the chunk's content and its occurrence.
    pub id: String,
    pub library: String,
    pub source: String,
    pub title: String,
    pub url: Option<String>,
    pub date: Option<String>,
    pub headings: Vec<String>,
    #[serde(flatten)]
    pub place: Place,
    /// The chunk's number in its document, from 0. Neighbours differ by one.
    pub position: u32,
    /// `text` from `lead` on is the document's text from `start` to `end`. Neighbours may overlap.
    pub text: String,
    /// The length of a table header repeated at the start of `text`, with its line break.
    pub lead: u32,
    pub start: u32,
    pub end: u32,
    /// What an LLM wrote to place the chunk in its document.
    pub note: Option<String>,
    /// The ranges of `text` that match the query.
    pub highlights: Vec<(u32, u32)>,
    pub score: f32,
    /// The softmax of the scores, over the hits returned.
    pub weight: f32,
    /// Its document's, in the results of a search.
    #[cfg(not(site_module))]
    #[serde(skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    #[cfg_attr(feature = "ts", ts(optional, type = "{ [key in string]: any }"))]
    pub metadata: super::Metadata,
}

impl Hit {
    pub(crate) fn new(chunk: StoredChunk, library: &str, position: u32) -> Self {
        let StoredChunk { source, title, url, date, headings, place, text, note, .. } = chunk;
        Self {
            id: StoredChunk::id_text(chunk.id),
            library: library.to_owned(),
            source,
            title,
            url,
            date,
            headings,
            place,
            position,
            text,
            lead: chunk.lead,
            start: chunk.start,
            end: chunk.end,
            note,
            ..Self::default()
        }
    }

    /// The passage as the models read it, after its title and headings, and without links' addresses.
    pub fn text_in_context(&self) -> String {
        let fields = in_context(&self.title, &self.headings, self.note.as_deref(), &self.text);
        fields.map(crate::text::links::without_addresses).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Retrieval {
    pub hits: Vec<Hit>,
    pub evidence: Evidence,
    pub corrections: Vec<Correction>,
    pub notices: Vec<Notice>,
    /// Only with the option `sort` or `facets`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub totals: Option<Totals>,
}

/// Of all pages. A facet counts documents, as if nothing of its own were chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Totals {
    pub documents: u32,
    pub passages: u32,
    pub formats: Vec<Facet>,
    pub folders: Vec<Facet>,
    pub tags: Vec<Facet>,
    pub years: Vec<Facet>,
    /// The documents of this page's hits, in order.
    pub listed: Vec<Listed>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Listed {
    pub library: String,
    pub source: String,
    pub format: String,
    /// How many of its passages match.
    pub passages: u32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SearchResult {
    #[serde(flatten)]
    pub retrieval: Retrieval,
    pub trace: Trace,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Evidence {
    pub verdict: Verdict,
    /// The weightiest of the signals behind the verdict. `score` is its value.
    #[cfg_attr(feature = "ts", ts(type = "'reranker' | 'similarity' | 'keywords'"))]
    pub basis: String,
    pub score: f32,
    /// From 0 to 1: how likely the passages are to bear on the question, by all the signals.
    #[serde(default)]
    pub confidence: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Verdict {
    #[default]
    None,
    Weak,
    Strong,
}

/// A query word that no document has, and the word searched in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Correction {
    pub typed: String,
    pub searched: String,
}

/// Something the user should know about a result, such as that only keywords were searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Notice {
    pub code: String,
    pub message: String,
}

impl Notice {
    pub(crate) fn of(cause: impl Into<Error>) -> Self {
        let Error { code, message } = cause.into();
        Self { code: code.into(), message }
    }

    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into() }
    }
}
