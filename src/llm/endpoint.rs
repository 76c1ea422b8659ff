//! An endpoint as the user gave it, and as checked and completed from its provider's preset.

use super::{Request, error::LlmError};
use crate::Result;
use serde::Deserialize;

// Not `Debug` or `Serialize`, so that the key cannot reach a log or a trace.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Endpoint {
    /// By default `openai-compatible`.
    #[cfg_attr(feature = "ts", ts(as = "Option<Provider>"))]
    pub provider: Option<String>,
    /// The base URL, such as `http://localhost:1234/v1`. By default the provider's.
    pub url: Option<String>,
    /// Needed except for listing the models. For Azure, the deployment's name.
    pub model: Option<String>,
    /// Sent to `url` alone. Citelet never stores it, nor puts it in a trace or an error.
    pub api_key: Option<String>,
    /// The model's window, in tokens. By default it is asked of the server, else assumed.
    pub context_length: Option<usize>,
    /// The longest answer, hidden reasoning included.
    pub max_answer_tokens: Option<usize>,
    /// Not sent unless given, since many models refuse it.
    pub temperature: Option<f64>,
    /// Milliseconds to wait for the first byte. By default 300,000: a local model loads first.
    pub timeout: Option<f64>,
    /// Milliseconds that a stream may then stay silent. By default 120,000.
    pub idle_timeout: Option<f64>,
    /// How often a request that fails for a passing reason is sent again. By default 3.
    pub retries: Option<u32>,
}

/// An entry of `providers.json`, with what a form for it needs.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "Provider"))]
pub struct Preset {
    pub id: Provider,
    pub name: String,
    pub protocol: Protocol,
    /// The usual base URL. Empty where the user must give one.
    pub url: String,
    pub needs_key: bool,
    /// Usually runs on the user's own machine.
    pub local: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ProviderId"))]
pub enum Provider {
    #[serde(rename = "openai-compatible")]
    Compatible,
    OpenAi,
    Azure,
    OpenRouter,
    Groq,
    Mistral,
    Gemini,
    LmStudio,
    Vllm,
    LlamaCpp,
    Anthropic,
    Ollama,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Protocol {
    OpenAi,
    Anthropic,
    Ollama,
}

const PRESETS: &str = include_str!("providers.json");

fn presets() -> Vec<Preset> {
    serde_json::from_str(PRESETS).expect("providers.json is tested")
}

#[derive(Clone)]
pub struct Target {
    pub preset: Preset,
    /// With no query and no slash at the end, and safe to show.
    pub base: String,
    /// Such as Azure's `api-version`. Never shown, since some gateways take a key there.
    query: String,
    key: Option<String>,
    pub model: String,
    pub settings: Endpoint,
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl Target {
    pub fn resolve(endpoint: &Endpoint) -> Result<Self> {
        let preset = choose_preset(endpoint)?;
        let (base, query) = split_url(given(&endpoint.url).unwrap_or(&preset.url), &preset)?;
        let key = given(&endpoint.api_key).map(str::to_owned);
        if key.as_ref().is_some_and(|key| !key.chars().all(|c| matches!(c, ' '..='~'))) {
            return Err(LlmError::BadKey.into());
        }
        let mut waits = [endpoint.timeout, endpoint.idle_timeout].into_iter().flatten();
        if waits.any(|wait| wait.is_nan() || wait <= 0.0)
            || [endpoint.context_length, endpoint.max_answer_tokens].contains(&Some(0))
        {
            return Err(LlmError::BadLimits.into());
        }
        let model = given(&endpoint.model).unwrap_or_default().to_owned();
        Ok(Self { preset, base, query, key, model, settings: endpoint.clone() })
    }

    pub fn require_model(&self) -> Result<()> {
        if self.model.is_empty() {
            return Err(LlmError::NoModel.into());
        }
        Ok(())
    }

    /// The same server through Ollama's own API.
    pub fn as_ollama(&self) -> Self {
        let preset = presets().into_iter().find(|preset| preset.id == Provider::Ollama);
        Self {
            preset: preset.expect("Ollama has a preset"),
            base: self.root().into(),
            ..self.clone()
        }
    }

    /// Where a server's own API is, beside its OpenAI-compatible one.
    pub fn root(&self) -> &str {
        self.base.strip_suffix("/v1").unwrap_or(&self.base)
    }

    pub fn chat_url(&self) -> String {
        let path = match self.preset.protocol {
            Protocol::OpenAi => "chat/completions",
            Protocol::Anthropic => "messages",
            Protocol::Ollama => "api/chat",
        };
        format!("{}/{path}", self.base)
    }

    pub fn is_on_this_device(&self) -> bool {
        let host = self.base.split('/').nth(2).unwrap_or_default();
        let name = host.split(':').next().unwrap_or_default();
        name == "localhost" || name.starts_with("127.") || host.starts_with("[::1]")
    }

    /// Whether the model's name is that of one which thinks before it answers, as a rule.
    pub fn may_think(&self) -> bool {
        const FAMILIES: [&str; 11] = [
            "gpt-5",
            "gpt-oss",
            "gemini-2.5",
            "gemini-3",
            "qwen3",
            "qwq",
            "deepseek-r1",
            "magistral",
            "grok-4",
            "think",
            "reason",
        ];
        let model = self.model.to_lowercase();
        let name = model.rsplit('/').next().unwrap_or_default();
        ["o1", "o3", "o4"].iter().any(|series| name.starts_with(series))
            || FAMILIES.iter().any(|family| name.contains(family))
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// With no header beyond the needed ones, since each must pass the server's CORS rules.
    pub fn request(&self, mut url: String, body: Option<&serde_json::Value>) -> Request {
        if !self.query.is_empty() {
            url = format!("{url}{}{}", if url.contains('?') { '&' } else { '?' }, self.query);
        }
        let mut headers = Vec::new();
        if body.is_some() {
            headers.push(("content-type", "application/json".into()));
        }
        if self.preset.protocol == Protocol::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".into()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
        }
        headers.extend(self.key.clone().map(|key| match self.preset.id {
            Provider::Anthropic => ("x-api-key", key),
            Provider::Azure => ("api-key", key),
            _ => ("authorization", format!("Bearer {key}")),
        }));
        Request { url, headers, body: body.map(ToString::to_string) }
    }

    /// Servers quote what they were sent.
    pub fn redact(&self, text: &str) -> String {
        let values = self.query.split('&').filter_map(|pair| pair.split_once('='));
        let values = values.filter(|(name, value)| *name != "api-version" && value.len() > 7);
        let secrets = self.key.as_deref().into_iter().chain(values.map(|(_, value)| value));
        secrets.fold(text.to_owned(), |text, secret| {
            text.replace(secret, "[key]").replace(&secret.replace('/', "\\/"), "[key]")
        })
    }
}

fn choose_preset(endpoint: &Endpoint) -> Result<Preset> {
    let name = given(&endpoint.provider).unwrap_or("openai-compatible");
    let spelled = name.to_lowercase().replace(['.', ' '], "");
    let known = presets();
    let named = serde_json::from_value::<Provider>(spelled.into()).map_err(|_| {
        let entries: Vec<serde_json::Value> = serde_json::from_str(PRESETS).unwrap_or_default();
        let ids: Vec<_> = entries.iter().filter_map(|entry| entry["id"].as_str()).collect();
        LlmError::NoProvider { name, known: ids.join(", ") }
    })?;
    // A hosted provider's own URL gets that provider's dialect, named or not.
    let url = given(&endpoint.url).unwrap_or_default();
    let is_at_url = |preset: &&Preset| {
        preset.needs_key && !preset.url.is_empty() && url.starts_with(&preset.url)
    };
    let by_url = known.iter().find(is_at_url).filter(|_| named == Provider::Compatible);
    let preset = by_url.or_else(|| known.iter().find(|preset| preset.id == named));
    Ok(preset.expect("every provider has a preset").clone())
}

/// Takes a URL as people paste it: with the chat path, a last slash, or no `/v1`.
fn split_url(url: &str, preset: &Preset) -> Result<(String, String)> {
    let url = url.split('#').next().unwrap_or(url);
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let scheme = scheme.to_ascii_lowercase();
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    if host.contains('@') {
        return Err(LlmError::UrlHasLogin.into());
    }
    let port = host.rsplit_once(':').map(|(_, port)| port).filter(|port| !port.ends_with(']'));
    if !matches!(&*scheme, "http" | "https")
        || host.is_empty()
        || address.contains(|c: char| c.is_whitespace() || c == '\\')
        || port.is_some_and(|port| port.parse::<u16>().is_err())
    {
        let example = match preset.id {
            Provider::Azure => "https://NAME.openai.azure.com/openai/v1",
            Provider::Compatible => "http://localhost:8080/v1",
            _ => &preset.url,
        };
        return Err(LlmError::BadUrl { example }.into());
    }
    let endings: &[&str] = match preset.protocol {
        Protocol::OpenAi => &["/chat/completions"],
        Protocol::Anthropic => &["/messages"],
        Protocol::Ollama => &["/chat/completions", "/v1", "/api/chat", "/api"],
    };
    let path = path.trim_end_matches('/');
    let base = endings.iter().fold(path, |path, ending| path.strip_suffix(ending).unwrap_or(path));
    let usual = match preset.id {
        Provider::Azure => "/openai/v1".into(),
        Provider::Compatible => "/v1".into(),
        _ => preset.url.split('/').skip(3).flat_map(|part| ["/", part]).collect::<String>(),
    };
    let base = if path.is_empty() { &usual } else { base };
    Ok((format!("{scheme}://{host}{base}"), query.into()))
}
