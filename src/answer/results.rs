use crate::{
    Error,
    cite::CitedText,
    context::Source,
    retrieval::{Evidence, Hit, Notice},
    trace::Trace,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Only ever asked for.
    #[default]
    Auto,
    Retrieve,
    Whole,
    PerDocument,
    PerPassage,
    Research,
    Quotations,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Event {
    Strategy {
        strategy: Strategy,
    },
    Progress {
        activity: Activity,
        done: Option<usize>,
        total: Option<usize>,
    },
    Hits {
        hits: Vec<Hit>,
        evidence: Evidence,
    },
    Sources {
        sources: Vec<Source>,
    },
    Text {
        text: String,
    },
    Reasoning {
        text: String,
    },
    Retract,
    Row {
        row: Box<Row>,
    },
    Step {
        step: ResearchStep,
    },
    Retry {
        error: Error,
        wait: f64,
    },
    /// Progress in writing notes.
    Noted {
        source: String,
        done: usize,
        total: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    Rewriting,
    Searching,
    Reading,
    Writing,
    Checking,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub cited: CitedText,
    pub strategy: Strategy,
    pub status: Status,
    pub error: Option<Error>,
    pub found: bool,
    pub evidence: Option<Evidence>,
    pub reasoning: String,
    pub sources: Vec<Source>,
    pub coverage: Coverage,
    pub offers: Vec<Offer>,
    pub table: Option<Table>,
    pub steps: Vec<ResearchStep>,
    pub notices: Vec<Notice>,
    pub usage: Usage,
    pub trace: Trace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Complete,
    Incomplete,
    Stopped,
    Refused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    pub documents: usize,
    pub consulted: usize,
    pub cited: usize,
    pub unreadable_pages: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Offer {
    pub strategy: Strategy,
    pub documents: usize,
    pub requests: usize,
    pub tokens: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub requests: usize,
    pub prompt_tokens: usize,
    pub answer_tokens: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub question: String,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    #[serde(flatten)]
    pub cited: CitedText,
    pub library: String,
    pub source: String,
    pub title: String,
    pub hash: String,
    pub state: RowState,
    pub error: Option<Error>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RowState {
    #[default]
    Pending,
    Answered,
    Silent,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ResearchStep {
    /// `search` or `read`.
    pub action: &'static str,
    pub input: String,
    pub found: Vec<u32>,
}
