//! What a model says, as it comes and as a whole.

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Reasoning(String),
    /// The text so far was reasoning, and comes again as such.
    Retract,
    Retry {
        error: Error,
        wait: f64,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    /// Why the text ends early, if it does.
    pub cut_short: Option<Error>,
    pub prompt_tokens: Option<usize>,
    pub answer_tokens: Option<usize>,
}
