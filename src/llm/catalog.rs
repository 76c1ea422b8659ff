//! What a server tells of its models, above all the window that a prompt must fit.

use super::{
    endpoint::{Protocol, Provider},
    events::count,
    failure::Failure,
    http::Http,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

/// For a server that does not tell. If that is too much, the overflow is repacked.
pub const ASSUMED_WINDOW: usize = 8192;
/// For the hosted providers that do not tell: what their current models have at least.
const HOSTED_WINDOW: usize = 128_000;
const MAX_PAGES: usize = 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const WINDOW_FIELDS: [&str; 5] =
    ["context_length", "context_window", "max_context_length", "max_model_len", "max_input_tokens"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "EndpointModel", optional_fields))]
pub struct ModelInfo {
    pub id: String,
    pub context_length: Option<usize>,
    #[serde(skip)]
    max_answer_tokens: Option<usize>,
    #[serde(skip)]
    is_ollamas: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub tokens: usize,
    /// False if it is only assumed.
    pub is_known: bool,
    pub max_answer_tokens: Option<usize>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn describe(entry: &Value) -> Option<ModelInfo> {
    let id = entry["id"].as_str().or(entry["name"].as_str())?;

    let mut lengths =
        [&entry["meta"]["n_ctx"]].into_iter().chain(WINDOW_FIELDS.map(|field| &entry[field]));
    let caps = [
        &entry["max_tokens"],
        &entry["max_completion_tokens"],
        &entry["top_provider"]["max_completion_tokens"],
    ];
    let positive = |value| count(value).filter(|&count| count > 0);
    Some(ModelInfo {
        id: id.into(),
        context_length: lengths.find_map(positive),
        max_answer_tokens: caps.into_iter().find_map(positive),
        is_ollamas: entry["owned_by"] == "library",
    })
}

impl Http<'_> {
    pub async fn models(&self) -> Result<Vec<ModelInfo>, Failure> {
        let base = &self.target.base;
        let (first, field) = match self.target.preset.protocol {
            Protocol::Ollama => (format!("{base}/api/tags"), "models"),
            _ => (format!("{base}/models"), "data"),
        };
        let mut models = Vec::new();
        let mut url = first.clone();
        for _ in 0..MAX_PAGES {
            let page = self.json(url, None).await?;
            let list = page.get(field).or(page.is_array().then_some(&page));
            models.extend(items(list.ok_or_else(|| self.not_the_protocol())?).filter_map(describe));
            let Some(last) = page["last_id"].as_str().filter(|_| page["has_more"] == true) else {
                break;
            };
            url = format!("{first}?after_id={}", utf8_percent_encode(last, ESCAPED));
        }
        match self.target.preset.id {
            Provider::Gemini => {
                models.iter_mut().for_each(|model| model.id = model.id.replacen("models/", "", 1));
            }
            Provider::LmStudio => self.add_loaded_lengths(&mut models).await,
            _ => {}
        }
        Ok(models)
    }

    /// LM Studio loads a model with a window far below its ceiling, and tells it in its own API.
    async fn add_loaded_lengths(&self, models: &mut [ModelInfo]) {
        let url = format!("{}/api/v1/models", self.target.root());
        let Ok(listing) = self.json(url, None).await else { return };
        for entry in items(&listing["models"]) {
            for instance in items(&entry["loaded_instances"]) {
                let length = instance.get("config").unwrap_or(instance);
                let is_it = |model: &&mut ModelInfo| {
                    instance["id"] == *model.id || entry["key"] == *model.id
                };
                for model in models.iter_mut().filter(is_it) {
                    model.context_length = count(&length["context_length"]);
                }
            }
        }
    }

    /// Never fails: the chat request that follows reports a broken endpoint better. Switches to
    /// Ollama's own API on finding Ollama, whose `/v1` cuts long prompts silently.
    pub async fn learn_window(&mut self) -> Window {
        let provider = self.target.preset.id;
        let given = self.target.settings.context_length;
        let mut listed = None;
        let told = match provider {
            Provider::OpenAi | Provider::Azure | Provider::Gemini => None,
            Provider::Ollama => self.ollama_window().await,
            _ if given.is_some() && provider != Provider::Compatible => None,
            _ => {
                let models = self.models().await.unwrap_or_default();
                // llama.cpp serves its one model under any name.
                let only = models.first().filter(|_| models.len() == 1);
                listed =
                    models.iter().find(|model| model.id == self.target.model).or(only).cloned();
                let seems_ollama = models.iter().any(|model| model.is_ollamas)
                    || self.target.root().ends_with(":11434");
                let native = if seems_ollama { self.switch_to_ollama().await } else { None };
                native.or(listed.as_ref().and_then(|model| model.context_length))
            }
        };
        // Ollama cannot go beyond the model's ceiling, which `ollama_window` has applied.
        let known =
            if self.target.preset.id == Provider::Ollama { told.or(given) } else { given.or(told) };
        let assumed = match provider {
            Provider::LmStudio => 4096,
            _ if self.target.preset.needs_key => HOSTED_WINDOW,
            _ => ASSUMED_WINDOW,
        };
        Window {
            tokens: known.unwrap_or(assumed),
            is_known: known.is_some(),
            max_answer_tokens: listed.and_then(|model| model.max_answer_tokens),
        }
    }

    async fn switch_to_ollama(&mut self) -> Option<usize> {
        let native = Self { target: self.target.as_ollama(), ..self.clone() };
        let window = native.ollama_window().await?;
        *self = native;
        Some(window)
    }

    /// The user's choice, else what is loaded (a change would reload the model), else the
    /// model's own setting, else a size that most machines can hold.
    async fn ollama_window(&self) -> Option<usize> {
        let (base, model) = (&self.target.base, &self.target.model);
        let shown =
            self.json(format!("{base}/api/show"), Some(&json!({ "model": model }))).await.ok()?;
        let mut facts = shown["model_info"].as_object()?.iter();
        let ceiling = facts.find(|(name, _)| name.ends_with(".context_length"));
        let ceiling = ceiling.and_then(|(_, length)| count(length)).unwrap_or(usize::MAX);
        let running = self.json(format!("{base}/api/ps"), None).await.unwrap_or_default();
        let loaded = items(&running["models"])
            .find(|entry| entry["name"] == **model || entry["name"] == format!("{model}:latest"))
            .and_then(|entry| count(&entry["context_length"]));
        let mut parameters = shown["parameters"].as_str().unwrap_or_default().lines();
        let own = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
        let wanted = self.target.settings.context_length.or(loaded).or(own);
        Some(wanted.unwrap_or(ASSUMED_WINDOW).min(ceiling))
    }
}
