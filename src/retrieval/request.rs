use super::{Filter, error::QueryError};
use crate::Result;
use serde::{Deserialize, Serialize};

/// How many candidates each search hands on.
pub const DEPTH: usize = 100;
/// Chosen on the data sets in docs/retrieval.md, as were the other default weights.
pub const DOCUMENT_WEIGHT: f32 = 0.2;
const MAX_LIMIT: usize = 10_000;

/// docs/retrieval.md explains each setting, and what was measured to choose its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "CoreSearchOptions", optional_fields))]
pub struct SearchOptions {
    pub limit: usize,
    /// If set, `limit` counts documents, and each gives up to this many hits, in a row.
    pub per_document: Option<usize>,
    /// How many hits to pass over, or with `per_document` how many documents.
    pub offset: usize,
    /// With this or `facets`, the hits are a page of all that matches, and `totals` counts that.
    pub sort: Option<Sort>,
    /// Narrows the matches once they are found, so that the counts of `totals` hold.
    pub facets: Option<FacetChoice>,
    /// Unset: hybrid where there are vectors, else keyword.
    pub mode: Option<Mode>,
    pub filter: Filter,
    /// Let the last word match as a prefix, for search as you type.
    pub prefix: bool,
    pub typos: bool,
    /// Compare the query with every vector, even where there are codes or a graph.
    pub exact: bool,
    /// While vectors are missing, the milliseconds for embedding the best keyword hits at once. 0
    /// switches that off, as does `prefix`.
    pub embed_budget: f64,
    /// Whether a published library's word vectors stand in for its model. Unset: until that is loaded.
    pub word_vectors: Option<bool>,
    pub fusion: Fusion,
    /// The keyword search's share in fusion, from 0 to 1.
    pub keyword_weight: f32,
    /// A sparse model's weight in fusion, where keywords and vectors have 1 together.
    pub impact_weight: f32,
    pub rrf_constant: f32,
    /// How far the best passages pull the query's vector; 0 switches feedback off.
    pub feedback: f32,
    /// The share of a passage's score that comes from its whole document; 0 switches it off.
    pub document_weight: f32,
    /// How much more a word counts in a document's title. By default 0; site search uses 0.5.
    pub title_weight: f32,
    pub rerank: bool,
    pub rerank_depth: usize,
    /// The reranker's share in the final score, from 0 to 1.
    pub rerank_weight: f32,
    /// Milliseconds after which no further passages are reranked.
    pub rerank_budget: Option<f64>,
    /// How many passages the trace lists for each stage, if more than `limit`.
    pub trace_depth: usize,
    /// Earlier turns, oldest first, from which a follow-up takes its subject with no LLM.
    pub history: Vec<Turn>,
    /// Other wordings of the query. Each is searched too, and the results are fused.
    pub variants: Vec<String>,
    /// A made-up answer, which the vector search uses beside the query.
    pub hypothetical: Option<String>,
    /// A query of another language in English, from which the places that it names are read.
    pub translation: Option<String>,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            limit: 10,
            per_document: None,
            offset: 0,
            sort: None,
            facets: None,
            mode: None,
            filter: Filter::default(),
            prefix: false,
            typos: true,
            exact: false,
            embed_budget: 2000.0,
            word_vectors: None,
            fusion: Fusion::Blend,
            keyword_weight: 0.4,
            impact_weight: 0.5,
            rrf_constant: 60.0,
            feedback: 0.6,
            document_weight: DOCUMENT_WEIGHT,
            title_weight: 0.0,
            rerank: false,
            rerank_depth: 10,
            rerank_weight: 0.5,
            rerank_budget: None,
            trace_depth: 20,
            history: Vec::new(),
            variants: Vec::new(),
            hypothetical: None,
            translation: None,
        }
    }
}

impl SearchOptions {
    pub(crate) fn lists_matches(&self) -> bool {
        self.sort.is_some() || self.facets.is_some()
    }

    pub fn validate(&self) -> Result<()> {
        let ranked_offset = if self.lists_matches() { 0 } else { self.offset };
        let bounds = [
            ("limit", self.limit as f32, MAX_LIMIT as f32),
            ("offset", ranked_offset as f32, MAX_LIMIT as f32),
            ("embedBudget", self.embed_budget as f32, 1e9),
            ("keywordWeight", self.keyword_weight, 1.0),
            ("impactWeight", self.impact_weight, 100.0),
            ("rrfConstant", self.rrf_constant, 1e6),
            ("feedback", self.feedback, 10.0),
            ("documentWeight", self.document_weight, 1.0),
            ("titleWeight", self.title_weight, 10.0),
            ("rerankDepth", self.rerank_depth as f32, 1000.0),
            ("rerankWeight", self.rerank_weight, 1.0),
        ];
        match bounds.into_iter().find(|(_, value, most)| !(0.0..=*most).contains(value)) {
            Some((name, _, most)) => Err(QueryError::OutOfRange { name, most }.into()),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Fusion {
    /// A weighted sum of scores, each scaled over its own list.
    Blend,
    /// Reciprocal rank fusion.
    Rrf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Mode {
    Keyword,
    Semantic,
    Hybrid,
}

/// Dates are those of the documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Sort {
    Relevance,
    Newest,
    Oldest,
}

/// A document must have one value of each list that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "CoreFacetChoice"))]
pub struct FacetChoice {
    pub formats: Vec<String>,
    pub folders: Vec<String>,
    pub tags: Vec<String>,
    pub years: Vec<String>,
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Turn {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Role {
    User,
    Assistant,
}
