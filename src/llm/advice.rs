//! What to tell the user about each cause of failure, for their provider.

use super::{
    Fault, OVERFLOW,
    endpoint::{Provider, Target},
};
use crate::Error;

/// The subject of a message.
pub fn name(target: &Target) -> String {
    match target.preset.id {
        Provider::Compatible => format!("The endpoint at {}", target.base),
        _ => format!("{} at {}", target.preset.name, target.base),
    }
}

/// Whose advice fits: an unnamed server is known by its usual port.
fn likely_provider(target: &Target) -> Provider {
    match target.preset.id {
        Provider::Compatible if target.root().ends_with(":11434") => Provider::Ollama,
        Provider::Compatible if target.root().ends_with(":1234") => Provider::LmStudio,
        named => named,
    }
}

pub fn for_fault(target: &Target, fault: Fault, origin: Option<&str>) -> Error {
    let (code, cause, remedy) = match fault {
        Fault::Unreachable => {
            ("endpoint-unreachable", "cannot be reached", how_to_start(target, origin))
        }
        Fault::Cors => (
            "endpoint-cors",
            "is running, but does not let this page read its replies (CORS)",
            how_to_allow(target, origin.unwrap_or("this page's origin")),
        ),
        Fault::MixedContent => (
            "endpoint-mixed-content",
            "cannot be reached, and browsers may stop an https page from calling it over http",
            "Check that it is running. Then give it an https address, or open this page from \
             localhost, as `citelet serve` does."
                .into(),
        ),
        Fault::Policy => (
            "endpoint-blocked",
            "is not allowed by this page's content security policy",
            "Add its origin to `connect-src`.".into(),
        ),
        Fault::LocalNetwork => (
            "endpoint-blocked",
            "is on the local network, to which this site was denied access",
            "Allow local network access in the browser's settings for this site.".into(),
        ),
        Fault::Certificate => (
            "endpoint-unreachable",
            "made no secure connection",
            "Check its certificate, and whether its URL should begin with http://.".into(),
        ),
        Fault::Redirect => (
            "endpoint-redirect",
            "redirects elsewhere, and neither key nor prompt is sent on",
            "Enter the URL that it redirects to, if you trust it.".into(),
        ),
        Fault::Dropped => (
            "stream-broken",
            "closed the connection before the answer was finished",
            "Try again.".into(),
        ),
    };
    Error::new(code, format!("{} {cause}. {remedy}", name(target)))
}

fn how_to_start(target: &Target, origin: Option<&str>) -> String {
    let start = match likely_provider(target) {
        Provider::Ollama => "Start the Ollama app, or run `ollama serve`.",
        Provider::LmStudio => {
            "Start the server in LM Studio's Developer tab, or run `lms server start --cors`."
        }
        Provider::LlamaCpp => "Start `llama-server`, and check its port.",
        Provider::Vllm => "Start `vllm serve`, and check its port.",
        Provider::Compatible => "Check that the server is running, and that the URL is right.",
        _ => return "Check the URL, your connection, and any proxy or content blocker.".into(),
    };
    if origin.is_some_and(|origin| origin.starts_with("https:")) && target.base.starts_with("http:")
    {
        return format!(
            "{start} If it is running, allow local network access for this site. Safari never \
             lets an https page call http: open the page from localhost there."
        );
    }
    start.into()
}

fn how_to_allow(target: &Target, origin: &str) -> String {
    match likely_provider(target) {
        Provider::Ollama => format!("Set OLLAMA_ORIGINS={origin} for Ollama, and restart it."),
        Provider::LmStudio => {
            "Turn on \"Enable CORS\" in its server settings, or run `lms server start --cors`."
                .into()
        }
        Provider::Vllm => format!("Add {origin} to its `--allowed-origins`."),
        Provider::Anthropic => "Check that your organisation allows requests from browsers. For \
            Ollama, choose the Ollama provider: it refuses Anthropic's headers."
            .into(),
        Provider::Compatible | Provider::LlamaCpp => format!(
            "Have the server or its proxy allow the origin {origin}, with the Content-Type and \
             Authorization headers."
        ),
        _ => "Check the API key and the URL: this provider hides some error replies from browsers."
            .into(),
    }
}

/// What happened, and what to do, for a code that a reply was sorted into.
pub fn for_code(target: &Target, code: &str, origin: Option<&str>) -> (&'static str, String) {
    let model = &target.model;
    match (code, likely_provider(target)) {
        ("endpoint-key", _) if !target.has_key() => ("needs an API key", "Enter one.".into()),
        ("endpoint-key", _) => (
            "refused the API key",
            "Check that it is whole, current, and for this provider.".into(),
        ),
        ("endpoint-quota", _) => {
            ("says that the account is out of credit", "Check its billing and limits.".into())
        }
        (OVERFLOW, _) => (
            "says that the prompt exceeds the model's window",
            "Load the model with a longer context, or ask a shorter question.".into(),
        ),
        ("endpoint-forbidden", Provider::Ollama) if origin.is_some() => {
            ("refused this page", how_to_allow(target, origin.unwrap_or_default()))
        }
        ("endpoint-forbidden", _) => (
            "refused access",
            "Check the API key, and that it may use this model from here.".into(),
        ),
        ("endpoint-model", Provider::Ollama) => {
            ("does not have the model", format!("Run `ollama pull {model}`, or choose another."))
        }
        ("endpoint-model", Provider::Azure) => (
            "does not have the deployment",
            format!("Check that \"{model}\" is a deployment's name, not a model's."),
        ),
        ("endpoint-model", _) => {
            ("does not have the model", format!("Check the name \"{model}\" against its list."))
        }
        ("endpoint-not-found", _) => (
            "has no such API at this address",
            "Check the provider and the base URL, which for most servers ends in /v1.".into(),
        ),
        ("endpoint-rate-limit", _) => {
            ("is limiting requests", "Wait a little, then try again.".into())
        }
        ("endpoint-failed", _) => ("failed or is overloaded", "Try again later.".into()),
        _ => ("rejected the request", "Check the model and its settings.".into()),
    }
}
