//! What to tell the user about each cause of failure, for their provider.

use super::{
    Fault,
    endpoint::{Provider, Target},
    error::LlmError,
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
    let name = &name(target);
    Error::from(match fault {
        Fault::Unreachable => LlmError::Unreachable { name, remedy: how_to_start(target, origin) },
        Fault::Cors => LlmError::Cors {
            name,
            remedy: how_to_allow(target, origin.unwrap_or("this page's origin")),
        },
        Fault::MixedContent => LlmError::MixedContent { name },
        Fault::Policy => LlmError::Policy { name },
        Fault::LocalNetwork => LlmError::LocalNetwork { name },
        Fault::Certificate => LlmError::Certificate { name },
        Fault::Redirect => LlmError::Redirect { name },
        Fault::Dropped => LlmError::Dropped { name },
    })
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
        _ => "Check the API key, the URL and your connection: this provider hides some error replies \
            from browsers."
            .into(),
    }
}

pub fn for_forbidden<'a>(
    target: &Target,
    name: &'a str,
    http: &'a str,
    origin: Option<&str>,
) -> LlmError<'a> {
    match origin.filter(|_| likely_provider(target) == Provider::Ollama) {
        Some(origin) => LlmError::PageRefused { name, http, remedy: how_to_allow(target, origin) },
        None => LlmError::Forbidden { name, http },
    }
}

pub fn for_missing_model<'a>(target: &Target, name: &'a str, http: &'a str) -> LlmError<'a> {
    let model = &target.model;
    let (what, remedy) = match likely_provider(target) {
        Provider::Ollama => ("model", format!("Run `ollama pull {model}`, or choose another.")),
        Provider::Azure => {
            ("deployment", format!("Check that \"{model}\" is a deployment's name, not a model's."))
        }
        _ => ("model", format!("Check the name \"{model}\" against its list.")),
    };
    LlmError::Lacks { name, what, http, remedy }
}
