//! What one JSON value of a reply means, in each protocol.

use super::endpoint::Protocol;
use serde_json::Value;

#[derive(Debug, PartialEq)]
pub enum Event<'a> {
    Text(&'a str),
    Reasoning(&'a str),
    PromptTokens(usize),
    AnswerTokens(usize),
    /// With the server's word for why.
    Finish(&'a str),
    /// With the value that describes the error.
    Failure(&'a Value),
}

pub fn count(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|count| usize::try_from(count).ok())
}

pub fn read(protocol: Protocol, value: &Value) -> Vec<Event<'_>> {
    // Gemini wraps its errors in an array.
    let value = value.get(0).unwrap_or(value);
    let errors = [value, &value["x_groq"], &value["choices"][0]];
    if let Some(failed) = errors.into_iter().find(|holder| !holder["error"].is_null()) {
        return vec![Event::Failure(failed)];
    }
    if value["object"] == "error" {
        return vec![Event::Failure(value)];
    }
    let mut events = Vec::new();
    match protocol {
        Protocol::OpenAi => read_openai(value, &mut events),
        Protocol::Anthropic => read_anthropic(value, &mut events),
        Protocol::Ollama => read_ollama(value, &mut events),
    }
    events.retain(|event| {
        !matches!(event, Event::Text("") | Event::Reasoning("") | Event::Finish(""))
    });
    events
}

fn read_openai<'a>(value: &'a Value, events: &mut Vec<Event<'a>>) {
    let choice = &value["choices"][0];
    // A server that ignores `stream` sends one whole message.
    let delta = choice.get("delta").unwrap_or(&choice["message"]);
    let reasoning = delta["reasoning_content"].as_str().filter(|text| !text.is_empty());
    events.extend(reasoning.or(delta["reasoning"].as_str()).map(Event::Reasoning));
    read_content(&delta["content"], events);
    events.extend(delta["refusal"].as_str().map(Event::Text));
    for usage in [&value["usage"], &value["x_groq"]["usage"]] {
        events.extend(count(&usage["prompt_tokens"]).map(Event::PromptTokens));
        events.extend(count(&usage["completion_tokens"]).map(Event::AnswerTokens));
    }
    events.extend(choice["finish_reason"].as_str().map(Event::Finish));
}

fn read_anthropic<'a>(value: &'a Value, events: &mut Vec<Event<'a>>) {
    for content in ["content", "content_block", "delta"] {
        read_content(&value[content], events);
    }
    for usage in [&value["message"]["usage"], &value["usage"]] {
        let parts = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
        let total =
            parts.iter().filter_map(|part| count(&usage[part])).reduce(usize::saturating_add);
        events.extend(total.map(Event::PromptTokens));
        events.extend(count(&usage["output_tokens"]).map(Event::AnswerTokens));
    }
    let reason = value["delta"]["stop_reason"].as_str().or(value["stop_reason"].as_str());
    events.extend(reason.map(Event::Finish));
}

fn read_ollama<'a>(value: &'a Value, events: &mut Vec<Event<'a>>) {
    events.extend(value["message"]["thinking"].as_str().map(Event::Reasoning));
    events.extend(value["message"]["content"].as_str().map(Event::Text));
    events.extend(count(&value["prompt_eval_count"]).map(Event::PromptTokens));
    events.extend(count(&value["eval_count"]).map(Event::AnswerTokens));
    if value["done"] == true {
        events.push(Event::Finish(value["done_reason"].as_str().unwrap_or("stop")));
    }
}

/// A string, a part with text or thinking, or a list of those.
fn read_content<'a>(content: &'a Value, events: &mut Vec<Event<'a>>) {
    match content {
        Value::String(text) => events.push(Event::Text(text)),
        Value::Array(parts) => parts.iter().for_each(|part| read_content(part, events)),
        part => {
            let thoughts = part["thinking"].as_array().into_iter().flatten();
            let thoughts = thoughts.map(|thought| &thought["text"]).chain([&part["thinking"]]);
            events.extend(thoughts.filter_map(Value::as_str).map(Event::Reasoning));
            events.extend(part["text"].as_str().map(Event::Text));
        }
    }
}
