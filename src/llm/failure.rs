//! Sorts what went wrong into causes. Servers share no error codes, so this reads their wording.

use super::{Fault, advice, endpoint::Target, error::LlmError, events::count};
use crate::Error;
use serde_json::Value;

const OVERFLOW_WORDINGS: &[&str] = &[
    "context length",
    "context_length",
    "context window",
    "context size",
    "exceed_context",
    "context limit",
    "prompt is too long",
    "input is too long",
    "input token count",
    "reduce the length",
    "maximum model length",
    "request too large",
    "too large to process",
    "maximum input length",
    "tokens per request",
];
const NO_EMBEDDINGS_WORDINGS: &[&str] = &["not support embeddings", "pooling type"];
const QUOTA_WORDINGS: &[&str] = &[
    "insufficient_quota",
    "enforced_spend_limit_reached",
    "credit balance",
    "insufficient credits",
];
const MISSING_WORDINGS: &[&str] =
    &["not found", "not_found", "notfound", "not exist", "invalid model", "not a valid"];
const RESPONSES_WORDINGS: &[&str] = &["v1/responses", "responses api", "responses endpoint"];
const DEFAULT_RETRIES: u32 = 3;
const MAX_RETRIES: u32 = 10;
/// A server that asks for a longer wait gets no retry: the user should know at once.
const MAX_WAIT: f64 = 60_000.0;
const MAX_DETAIL_CHARACTERS: usize = 300;

#[derive(Debug)]
pub struct Failure {
    pub error: Error,
    /// The most retries that could help.
    pub retries: u32,
    /// The milliseconds that the server asked us to wait.
    pub wait: Option<f64>,
    /// What the server said, without the key.
    pub complaint: String,
    /// After an overflow: the window, where the server states it.
    pub window: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, retries: 0, wait: None, complaint: String::new(), window: None }
    }
}

impl Failure {
    /// In milliseconds. `None` if the request, which has had so many retries, is to get no more.
    pub fn wait_before_retry(&self, target: &Target, retries: u32, now: f64) -> Option<f64> {
        let allowed = target.settings.retries.unwrap_or(DEFAULT_RETRIES).min(MAX_RETRIES);
        let wait = self.wait.unwrap_or_else(|| backoff(retries, now));
        (retries < allowed.min(self.retries) && wait <= MAX_WAIT).then_some(wait)
    }

    pub fn of_fault(target: &Target, fault: Fault, origin: Option<&str>) -> Self {
        let retries = match fault {
            Fault::Dropped => u32::MAX,
            // Hosted providers leave the CORS headers off some replies to passing errors.
            Fault::Unreachable | Fault::Cors if target.preset.needs_key => 1,
            _ => 0,
        };
        Self { retries, ..advice::for_fault(target, fault, origin).into() }
    }

    /// An error inside a stream that began well. Its own code, if any, stands for the status.
    pub fn of_event(target: &Target, value: &Value) -> Self {
        let is_invalid = value["error"]["type"] == "invalid_request_error";
        let code = value["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = code.filter(|code| (400..600).contains(code));
        let status = status.unwrap_or(if is_invalid { 400 } else { 500 });
        Self::classify(target, status, "", value, None)
    }

    pub fn of_reply(target: &Target, status: u16, body: &str, origin: Option<&str>) -> Self {
        let is_page = body.trim_start().starts_with('<');
        let value =
            serde_json::from_str(body).unwrap_or_else(|_| if is_page { "" } else { body }.into());
        Self::classify(target, status, &format!(" (HTTP {status})"), &value, origin)
    }

    fn classify(
        target: &Target,
        status: u16,
        http: &str,
        body: &Value,
        origin: Option<&str>,
    ) -> Self {
        let complaint = target.redact(&body.to_string());
        let wording = complaint.to_lowercase();
        let says = |fragments: &[&str]| fragments.iter().any(|fragment| wording.contains(fragment));
        let names_model = says(&["model", "deployment"]) && says(MISSING_WORDINGS);
        let name = &advice::name(target);
        let bad_key = if target.has_key() {
            LlmError::WrongKey { name, http }
        } else {
            LlmError::NeedsKey { name, http }
        };
        let cause = match status {
            300..=399 => return Self::of_fault(target, Fault::Redirect, origin),
            401 => bad_key,
            _ if status == 402 || says(QUOTA_WORDINGS) => LlmError::Quota { name, http },
            _ if status == 413 || says(OVERFLOW_WORDINGS) => LlmError::Overflow { name, http },
            _ if says(NO_EMBEDDINGS_WORDINGS) => LlmError::NoEmbeddings { name, http },
            400 if says(&["api key", "api_key"]) => bad_key,
            400 | 404 if says(RESPONSES_WORDINGS) => LlmError::OnlyResponses { name, http },
            403 => advice::for_forbidden(target, name, http, origin),
            400 | 404 | 422 if names_model => advice::for_missing_model(target, name, http),
            404 | 405 => LlmError::NoApi { name, http },
            429 => LlmError::RateLimit { name, http },
            408 | 409 | 500.. => LlmError::Overloaded { name, http },
            _ => LlmError::Rejected { name, http },
        };
        let may_pass = matches!(cause, LlmError::RateLimit { .. } | LlmError::Overloaded { .. });
        let mut error = Error::from(cause);
        let detail = target.redact(&message_in(body));
        let detail: String = detail.split_whitespace().collect::<Vec<_>>().join(" ");
        let detail: String = detail.chars().take(MAX_DETAIL_CHARACTERS).collect();
        if !detail.is_empty() {
            error.message += &format!(" It said: {detail}");
        }
        let window = count(&body["error"]["n_ctx"]).or_else(|| window_in(&wording));
        let (wait, retries) = (wait_in(&wording), if may_pass { u32::MAX } else { 0 });
        Self { error, retries, wait, complaint, window }
    }
}

fn message_in(body: &Value) -> String {
    match body {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.len() == 1 => message_in(&items[0]),
        _ => ["error", "message", "detail"]
            .iter()
            .find_map(|field| body.get(field))
            .map_or_else(|| body.to_string(), message_in),
    }
}

fn window_in(wording: &str) -> Option<usize> {
    ["maximum context length is ", " tokens > ", "context length of only "]
        .iter()
        .find_map(|lead| wording.split_once(lead)?.1.split(' ').next()?.parse().ok())
}

/// Gemini's `"retryDelay":"37s"`, or Groq's "try again in 1m2.5s", in milliseconds.
fn wait_in(wording: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 4] = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6)];
    let leads = ["\"retrydelay\":\"", "try again in ", "retry in ", "retry after "];
    leads.iter().find_map(|lead| {
        let (mut rest, mut total) = (wording.split_once(lead)?.1, None);
        loop {
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let number = rest[..rest.len() - after.len()].parse::<f64>();
            let after = after.trim_start();
            let unit = UNITS.iter().find(|(unit, _)| after.starts_with(unit));
            let (Ok(number), Some((unit, scale))) = (number, unit) else { return total };
            total = Some(total.unwrap_or(0.0) + (number * scale).round());
            rest = &after[unit.len()..];
        }
    })
}

/// From 0.5 s to 8 s. The clock's fraction takes up to a quarter off, to spread parallel retries.
fn backoff(retries: u32, now: f64) -> f64 {
    let full = (500.0 * f64::from(1 << retries)).min(8000.0);
    (full * (1.0 - (now * 0.618).fract() / 4.0)).round()
}
