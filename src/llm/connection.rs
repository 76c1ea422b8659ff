//! What a settings form needs: the endpoint's models, and whether it works.

use super::{
    Client, Endpoint, Message, ModelInfo, Prompt, Purpose, Speaker, Transport, endpoint::Target,
    error::TIMEOUT, http::Http,
};
use crate::{Error, Result, host::Clock};
use serde::Serialize;

/// Room to think. Some servers answer a cap that thought has used up with an error.
const TEST_ANSWER_TOKENS: usize = 1024;

/// What was found by listing the models and asking the chosen one for a word.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct ConnectionReport {
    pub ok: bool,
    /// Empty if the server lists none.
    pub models: Vec<ModelInfo>,
    /// The window that answers will be packed for, where the server or the endpoint tells it.
    pub context_length: Option<usize>,
    /// The message names the cause and what to do about it. docs/errors.md lists the codes.
    pub error: Option<Error>,
}

pub async fn list_models(
    endpoint: &Endpoint,
    transport: &dyn Transport,
    clock: &dyn Clock,
) -> Result<Vec<ModelInfo>> {
    let http = Http { target: Target::resolve(endpoint)?, transport, clock };
    http.models().await.map_err(|failure| failure.error)
}

/// Lists the models and, if one is chosen, asks it for a word: a list alone proves little, since
/// some servers list without a key and others have no list.
pub async fn test_connection(
    endpoint: &Endpoint,
    transport: &dyn Transport,
    clock: &dyn Clock,
) -> ConnectionReport {
    let (models, mut error) = match list_models(endpoint, transport, clock).await {
        Ok(models) => (models, None),
        Err(error) => (Vec::new(), Some(error)),
    };
    let mut context_length = None;
    let is_silent = error.as_ref().is_some_and(|error| error.code == TIMEOUT);
    let once = Endpoint { retries: Some(0), ..endpoint.clone() };
    if !is_silent && let Ok(client) = Client::new(&once, transport, clock) {
        let window = client.window().await;
        context_length = window.is_known.then_some(window.tokens);
        let greeting = vec![Message::new(Speaker::User, "Reply with the word OK.")];
        let prompt = client.prompt(Purpose::Answer, greeting).await;
        let prompt = Prompt {
            max_answer_tokens: prompt.max_answer_tokens.min(TEST_ANSWER_TOKENS),
            ..prompt
        };
        let reply = client.complete_once(&prompt, &|_| {}).await;
        // A model that only thinks has still shown that it is there.
        error = reply
            .map_or_else(Some, |reply| reply.cut_short)
            .filter(|error| !matches!(&*error.code, "length-limit" | "empty-answer"));
    }
    ConnectionReport { ok: error.is_none(), models, context_length, error }
}
