//! The body of a chat request in each protocol.

use super::{
    Message, Prompt, Speaker,
    endpoint::{Protocol, Provider, Target},
};
use serde_json::{Value, json};

/// The fields on which OpenAI-compatible servers disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    cap: &'static str,
    asks_for_usage: bool,
}

const OLD_CAP: &str = "max_tokens";
const NEW_CAP: &str = "max_completion_tokens";

impl Dialect {
    pub fn of(provider: Provider) -> Self {
        use Provider::*;
        let prefers_new = matches!(provider, OpenAi | Azure | Groq | OpenRouter);
        Self {
            cap: if prefers_new { NEW_CAP } else { OLD_CAP },
            asks_for_usage: !matches!(provider, Mistral | Gemini | Groq | OpenRouter),
        }
    }

    /// The dialect to try after a server has refused a field by name.
    pub fn after_refusal(self, complaint: &str) -> Option<Self> {
        if self.asks_for_usage && complaint.contains("stream_options") {
            return Some(Self { asks_for_usage: false, ..self });
        }
        let cap = if self.cap == OLD_CAP { NEW_CAP } else { OLD_CAP };
        complaint.contains(NEW_CAP).then_some(Self { cap, ..self })
    }
}

/// `window` is what Ollama is told to load. It must stay the same, or the model is loaded again.
pub fn chat_body(target: &Target, prompt: &Prompt, dialect: Dialect, window: usize) -> Value {
    let mut body = json!({ "model": target.model, "stream": true, "messages": prompt.messages });
    let cap = prompt.max_answer_tokens;
    let mut sampling = &mut body;
    match target.preset.protocol {
        Protocol::OpenAi => {
            sampling[dialect.cap] = cap.into();
            if dialect.asks_for_usage {
                sampling["stream_options"] = json!({ "include_usage": true });
            }
            if target.preset.id == Provider::OpenRouter {
                // Else it drops the middle of a long prompt without a word.
                sampling["plugins"] = json!([{ "id": "context-compression", "enabled": false }]);
            }
        }
        Protocol::Anthropic => {
            let (system, turns): (Vec<_>, Vec<_>) =
                prompt.messages.iter().partition(|message| message.role == Speaker::System);
            if let Some(system) = system.first() {
                sampling["system"] = system.content.as_str().into();
            }
            sampling["messages"] = turns.into_iter().map(anthropic_message).collect();
            sampling[OLD_CAP] = cap.into();
        }
        Protocol::Ollama => {
            // Else it drops the front of a long prompt, instructions first, and answers anyway.
            sampling["truncate"] = false.into();
            sampling["shift"] = false.into();
            sampling["options"] = json!({ "num_ctx": window, "num_predict": cap });
            sampling = &mut sampling["options"];
        }
    }
    if let Some(temperature) = target.settings.temperature {
        sampling["temperature"] = temperature.into();
    }
    body
}

fn anthropic_message(message: &Message) -> Value {
    if !message.ends_prefix {
        return json!(message);
    }
    let cache = json!({ "type": "ephemeral" });
    let text = json!({ "type": "text", "text": message.content, "cache_control": cache });
    json!({ "role": message.role, "content": [text] })
}
