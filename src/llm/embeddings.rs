//! Embeds texts at an endpoint, in OpenAI's protocol or Ollama's.

use super::{
    Endpoint, OVERFLOW, Transport, advice,
    endpoint::{Protocol, Target},
    error::LlmError,
    failure::Failure,
    http::Http,
};
use crate::{
    Result,
    host::{Clock, Purpose},
};
use serde_json::{Value, json};

/// Within every provider's limits for one request.
const MAX_TEXTS: usize = 32;
const MAX_BYTES: usize = 64 << 10;
/// No model's window is so small, so a shorter text is not what overflows.
const LEAST_SPLIT_BYTES: usize = 128;
/// Someone waits for a question's vector, and keywords can answer without it.
const QUERY_TIMEOUT: f64 = 30_000.0;
const QUERY_RETRIES: u32 = 1;

const SEARCH_PROMPT: &str = "Represent this sentence for searching relevant passages: ";
/// What some families were trained to find before a query and before a passage. Servers leave these
/// to the caller. Stored vectors depend on an entry, so none may change.
const PREFIXES: [(&str, [&str; 2]); 7] = [
    ("nomic-embed-text", ["search_query: ", "search_document: "]),
    ("e5-small", ["query: ", "passage: "]),
    ("e5-base", ["query: ", "passage: "]),
    ("e5-large", ["query: ", "passage: "]),
    ("arctic-embed2", ["query: ", ""]),
    ("arctic-embed", [SEARCH_PROMPT, ""]),
    ("mxbai-embed", [SEARCH_PROMPT, ""]),
];

/// One vector for each text. `prefix` stands in for the one that the model's name suggests.
pub async fn embed(
    endpoint: &Endpoint,
    purpose: Purpose,
    prefix: Option<&str>,
    texts: &[String],
    transport: &dyn Transport,
    clock: &dyn Clock,
) -> Result<Vec<Vec<f32>>> {
    let mut target = Target::resolve(endpoint)?;
    target.require_model()?;
    let (path, other) = match target.preset.protocol {
        Protocol::OpenAi => ("/embeddings", "/embeddings"),
        Protocol::Ollama => ("/api/embed", "/api/embeddings"),
        Protocol::Anthropic => {
            return Err(LlmError::NoEmbeddings { name: &advice::name(&target), http: "" }.into());
        }
    };
    target.base = target.base.trim_end_matches(path).trim_end_matches(other).to_owned();
    if purpose == Purpose::Query {
        target.settings.timeout.get_or_insert(QUERY_TIMEOUT);
        target.settings.retries.get_or_insert(QUERY_RETRIES);
    }
    let name = target.model.to_lowercase();
    let known = PREFIXES.iter().find(|(family, _)| name.contains(family));
    let usual = known.map_or("", |(_, own)| own[usize::from(purpose == Purpose::Passage)]);
    let (url, http) = ([&target.base, path].concat(), Http { target, transport, clock });
    let client = EmbeddingClient { http, url, prefix: prefix.unwrap_or(usual) };

    let (mut rest, mut vectors) = (texts, Vec::new());
    while !rest.is_empty() {
        let mut bytes = 0;
        let fits = |text: &&String| {
            bytes += text.len();
            bytes <= MAX_BYTES
        };
        let count = rest.iter().take(MAX_TEXTS).take_while(fits).count().max(1);
        let batch = rest.split_off(..count).unwrap_or_default();
        vectors.extend(client.embed(&Vec::from_iter(batch.iter().map(String::as_str))).await?);
    }
    Ok(vectors)
}

struct EmbeddingClient<'a> {
    http: Http<'a>,
    url: String,
    prefix: &'a str,
}

impl EmbeddingClient<'_> {
    /// What is too much for the server is halved. A text's vector is then the sum of its halves'.
    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let error = match self.send(texts).await {
            Err(error) if error.code == OVERFLOW => error,
            outcome => return outcome,
        };
        match *texts {
            [text] if text.len() < LEAST_SPLIT_BYTES => Err(error),
            [text] => {
                let middle = text.floor_char_boundary(text.len() / 2);
                let gap = text[..middle].rfind(' ').filter(|&gap| gap > middle / 2);
                let halves: [&str; 2] = text.split_at(gap.unwrap_or(middle)).into();
                let both = Box::pin(self.embed(&halves)).await?;
                Ok(vec![both[0].iter().zip(&both[1]).map(|(a, b)| (a + b) / 2.0).collect()])
            }
            _ => {
                let (first, second) = texts.split_at(texts.len() / 2);
                Ok([Box::pin(self.embed(first)).await?, Box::pin(self.embed(second)).await?]
                    .concat())
            }
        }
    }

    async fn send(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let Http { target, clock, .. } = &self.http;
        let input = Vec::from_iter(texts.iter().map(|text| [self.prefix, text].concat()));
        let mut body = json!({ "model": target.model, "input": input });
        if target.preset.protocol == Protocol::Ollama {
            // It would otherwise drop the end of a long text, and not say so.
            body["truncate"] = false.into();
        }
        let mut retries = 0;
        loop {
            let reply = self.http.post(self.url.clone(), &body).await;
            let failure = match reply.and_then(|reply| self.vectors_in(&reply, texts.len())) {
                Ok(vectors) => return Ok(vectors),
                Err(failure) => failure,
            };
            let Some(wait) = failure.wait_before_retry(target, retries, clock.now()) else {
                return Err(failure.error);
            };
            retries += 1;
            clock.sleep(wait).await;
        }
    }

    fn vectors_in(&self, reply: &Value, count: usize) -> Result<Vec<Vec<f32>>, Failure> {
        if !reply["error"].is_null() {
            return Err(Failure::of_event(&self.http.target, reply));
        }
        let read = || {
            let mut vectors = vec![None; count];
            for (at, entry) in
                reply.get("data").or(reply.get("embeddings"))?.as_array()?.iter().enumerate()
            {
                let values = entry.get("embedding").unwrap_or(entry).as_array()?.iter();
                let values: Option<Vec<f32>> =
                    values.map(|value| Some(value.as_f64()? as f32)).collect();
                *vectors.get_mut(entry["index"].as_u64().map_or(at, |own| own as usize))? = values;
            }
            vectors.into_iter().collect::<Option<_>>()
        };
        read().ok_or_else(|| self.http.not_the_protocol())
    }
}
