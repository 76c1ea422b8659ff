use super::Filter;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SearchOptions {
    pub limit: usize,
    /// Unset: hybrid where there are vectors, else keyword.
    pub mode: Option<Mode>,
    pub filter: Filter,
    pub rerank: bool,
    /// Earlier turns, oldest first, from which a follow-up takes its subject with no LLM.
    pub history: Vec<Turn>,
    /// Other wordings of the query. Each is searched too, and the results are fused.
    pub variants: Vec<String>,
    /// A made-up answer, which the vector search uses beside the query.
    pub hypothetical: Option<String>,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            limit: 10,
            mode: None,
            filter: Filter::default(),
            rerank: false,
            history: Vec::new(),
            variants: Vec::new(),
            hypothetical: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Keyword,
    Semantic,
    Hybrid,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    User,
    Assistant,
}
