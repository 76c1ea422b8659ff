use crate::{
    Error,
    cite::CitedText,
    context::Source,
    retrieval::{Evidence, Hit, Notice},
    table::Computation,
    trace::Trace,
};
use serde::{Deserialize, Serialize};

/// `retrieve` answers from the best passages of a search. `whole` reads all that is in scope, or
/// the document named. `per-document` asks each document and fills a table. `per-passage` asks each
/// passage, for small windows. In `research` the model searches and reads in a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AnyStrategy"))]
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
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "JobEvent", optional_fields))]
pub enum Event {
    Strategy {
        #[cfg_attr(feature = "ts", ts(type = "Exclude<AnyStrategy, 'auto'>"))]
        strategy: Strategy,
    },
    /// What is under way. `reading` counts documents, parts or passages.
    Progress {
        activity: Activity,
        done: Option<usize>,
        total: Option<usize>,
    },
    Hits {
        hits: Vec<Hit>,
        evidence: Evidence,
    },
    /// What `[n]` refers to in the text that follows. Replaces any earlier list.
    Sources {
        sources: Vec<Source>,
    },
    /// More of the answer.
    Text {
        text: String,
    },
    Reasoning {
        text: String,
    },
    /// Clear the answer's text so far: it was reasoning, and comes again as such.
    Retract,
    Row {
        row: Box<Row>,
    },
    Step {
        step: ResearchStep,
    },
    /// A request failed, and is sent again after so many milliseconds.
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
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Activity {
    Rewriting,
    Searching,
    Reading,
    Writing,
    Checking,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Answer {
    #[serde(flatten)]
    pub cited: CitedText,
    #[cfg_attr(feature = "ts", ts(type = "Exclude<AnyStrategy, 'auto'>"))]
    pub strategy: Strategy,
    /// `incomplete`: the stream broke, the length limit was reached, or rows failed; see `error`.
    /// `stopped`: by the signal. `refused`: by `approve`.
    pub status: Status,
    pub error: Option<Error>,
    /// False if the documents do not cover the question. `text` then says so, unless `force` is
    /// set.
    pub found: bool,
    /// Absent where nothing was searched.
    pub evidence: Option<Evidence>,
    pub reasoning: String,
    /// All that the model was shown, cited or not.
    pub sources: Vec<Source>,
    /// Where the search found no evidence, the passages that came nearest.
    pub nearest: Vec<Source>,
    pub coverage: Coverage,
    /// Other strategies that suit this question. To take one up, ask again with it.
    pub offers: Vec<Offer>,
    pub table: Option<Table>,
    /// The query and its result, where the answer was computed from a table in a document.
    pub computation: Option<Computation>,
    /// Where the answer is a comparison of two documents, which they are.
    pub compared: Option<Compared>,
    pub steps: Vec<ResearchStep>,
    pub notices: Vec<Notice>,
    pub usage: Usage,
    pub trace: Trace,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Compared {
    pub before: DocumentName,
    pub after: DocumentName,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DocumentName {
    pub library: String,
    pub source: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AnswerStatus"))]
pub enum Status {
    #[default]
    Complete,
    Incomplete,
    Stopped,
    Refused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Coverage {
    /// Documents in scope.
    pub documents: usize,
    /// Of those, how many had a passage put before the model, or quoted.
    pub consulted: usize,
    pub cited: usize,
    /// Pages in scope that gave no text.
    pub unreadable_pages: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Offer {
    #[cfg_attr(feature = "ts", ts(type = "'whole' | 'per-document'"))]
    pub strategy: Strategy,
    pub documents: usize,
    pub requests: usize,
    /// About how many tokens would be sent.
    pub tokens: usize,
}

/// Over all requests. Tokens are as the server counted them, else estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Usage {
    pub requests: usize,
    pub prompt_tokens: usize,
    pub answer_tokens: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Table {
    pub question: String,
    /// One for each document in scope, by path.
    pub rows: Vec<Row>,
}

/// What one document says. Its ids are those of the whole answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Row {
    #[serde(flatten)]
    pub cited: CitedText,
    pub library: String,
    pub source: String,
    pub title: String,
    /// The document's hash when it was read.
    pub hash: String,
    /// `silent`: the passages do not address the question. `resume` redoes `failed` and `pending`.
    pub state: RowState,
    /// True if no model was asked. `text` is then a quotation, and no Markdown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub quoted: bool,
    pub error: Option<Error>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum RowState {
    #[default]
    Pending,
    Answered,
    Silent,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ResearchStep {
    /// `read` opens the passages around a source.
    #[cfg_attr(feature = "ts", ts(type = "'search' | 'read'"))]
    pub action: &'static str,
    /// The query, or the path of the document read.
    pub input: String,
    /// The ids of the sources that it added.
    pub found: Vec<u32>,
}

/// In estimated tokens. The five parts add up to no more than `window`.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TokenBudget {
    pub window: usize,
    pub instructions: usize,
    pub history: usize,
    pub question: usize,
    pub passages: usize,
    /// Kept free for the answer.
    pub answer: usize,
    /// The most that `passages` could have been.
    pub limit: usize,
}
