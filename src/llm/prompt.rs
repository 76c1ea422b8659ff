use crate::context::estimate_tokens;
use serde::Serialize;

/// What a chat template adds around each message.
const TOKENS_PER_MESSAGE: usize = 6;

/// One request to a model, exactly as worded.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Prompt {
    pub purpose: Purpose,
    /// The URL that it goes to. Absent for a custom generator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    pub messages: Vec<Message>,
    /// An estimate of the messages' size, on the high side.
    pub tokens: usize,
    pub max_answer_tokens: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Purpose {
    Answer,
    Rewrite,
    Variants,
    Hypothetical,
    Read,
    Merge,
    Research,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Message {
    pub role: Speaker,
    pub content: String,
    /// The prompt up to here will be sent again, so a server may cache it.
    #[serde(skip)]
    pub ends_prefix: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Speaker {
    System,
    User,
    Assistant,
}

impl Message {
    pub fn new(role: Speaker, content: impl Into<String>) -> Self {
        Self { role, content: content.into(), ends_prefix: false }
    }

    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.content) + TOKENS_PER_MESSAGE
    }

    pub fn total_tokens(messages: &[Self]) -> usize {
        messages.iter().map(Self::tokens).sum()
    }
}
