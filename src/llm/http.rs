//! One HTTP exchange with an endpoint, under its timeouts.

use super::{
    Fault, Request, Response, Transport, advice,
    endpoint::{Protocol, Target},
    error::LlmError,
    events::{self, Event},
    failure::Failure,
    frames::{Frame, Frames},
    reasoning::Splitter,
};
use crate::{
    Error,
    host::{Clock, within},
};
use futures::StreamExt;
use serde_json::Value;

/// A local server sends nothing, not even headers, until its model is loaded and has read the prompt.
const FIRST_BYTE_TIMEOUT: f64 = 300_000.0;
const IDLE_TIMEOUT: f64 = 120_000.0;
/// Once the answer is finished, only the token counts are still to come.
const TRAILER_TIMEOUT: f64 = 2_000.0;
const LOOKUP_TIMEOUT: f64 = 15_000.0;
const MAX_JSON_BYTES: usize = 16 << 20;
const MAX_ERROR_BYTES: usize = 64 << 10;
/// Beyond any model's limit: it ends a server that never stops.
const MAX_REPLY_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub struct Http<'a> {
    pub target: Target,
    pub transport: &'a dyn Transport,
    pub clock: &'a dyn Clock,
}

impl Http<'_> {
    /// A short request for facts about the server.
    pub async fn json(&self, url: String, body: Option<&Value>) -> Result<Value, Failure> {
        let limit = self.target.settings.timeout.unwrap_or(LOOKUP_TIMEOUT).min(LOOKUP_TIMEOUT);
        self.exchange(self.target.request(url, body), limit).await
    }

    /// A request for a model's work, whose reply comes whole.
    pub async fn post(&self, url: String, body: &Value) -> Result<Value, Failure> {
        let limit = self.target.settings.timeout.unwrap_or(FIRST_BYTE_TIMEOUT);
        self.exchange(self.target.request(url, Some(body)), limit).await
    }

    async fn exchange(&self, request: Request, limit: f64) -> Result<Value, Failure> {
        let exchange = async {
            let mut response = self.open(&request).await?;
            let (bytes, fault) = read_body(&mut response, MAX_JSON_BYTES).await;
            let failure = || fault.map_or_else(|| self.not_the_protocol(), |own| self.fault(own));
            serde_json::from_slice(&bytes).map_err(|_| failure())
        };
        within(self.clock, limit, exchange).await.ok_or_else(|| self.timed_out(limit))?
    }

    /// Streams a chat reply into `output`, which keeps what came before any failure.
    pub async fn chat(&self, body: &Value, output: &mut Splitter<'_>) -> Result<(), Failure> {
        let settings = &self.target.settings;
        let first = settings.timeout.unwrap_or(FIRST_BYTE_TIMEOUT);
        let request = self.target.request(self.target.chat_url(), Some(body));
        // Keep-alive comments do not move this on: a server could send them for ever.
        let mut last_output = self.clock.now();
        let opened = within(self.clock, first, self.open(&request)).await;
        let mut response = opened.ok_or_else(|| self.timed_out(first))??;

        let mut frames = Frames::default();
        let mut progress = Progress::default();
        while !progress.ended {
            let limit = match () {
                () if progress.finish.is_some() => TRAILER_TIMEOUT,
                () if output.has_output() => settings.idle_timeout.unwrap_or(IDLE_TIMEOUT),
                () => first,
            };
            let (left, size) = (last_output + limit - self.clock.now(), output.size());
            let next = if left > 0.0 {
                within(self.clock, left, response.body.next()).await
            } else {
                None
            };
            let batch = match next {
                Some(Some(Ok(bytes))) => frames.push(&bytes),
                None if progress.finish.is_none() => return Err(self.timed_out(limit)),
                _ => {
                    progress.ended = true;
                    frames.finish()
                }
            };
            for frame in batch {
                self.apply(frame, &mut progress, output)?;
            }
            if output.size() != size {
                last_output = self.clock.now();
            }
        }
        let reason = progress.finish.ok_or_else(|| self.fault(Fault::Dropped))?;
        output.reply.cut_short = cut_short(&reason);
        Ok(())
    }

    fn apply(
        &self,
        frame: Frame,
        progress: &mut Progress,
        output: &mut Splitter,
    ) -> Result<(), Failure> {
        let value = match frame {
            Frame::Json(value) if output.size() < MAX_REPLY_BYTES => value,
            Frame::Done => {
                progress.ended = true;
                return Ok(());
            }
            _ => return Err(self.not_the_protocol()),
        };
        let protocol = self.target.preset.protocol;
        for event in events::read(protocol, &value) {
            match event {
                Event::Text(text) => output.text(text),
                Event::Reasoning(text) => output.reasoning(text),
                Event::PromptTokens(count) => output.reply.prompt_tokens = Some(count),
                Event::AnswerTokens(count) => output.reply.answer_tokens = Some(count),
                Event::Failure(value) => return Err(Failure::of_event(&self.target, value)),
                Event::Finish("error") => {
                    return Err(Failure::of_event(&self.target, &Value::Null));
                }
                Event::Finish(reason) => {
                    progress.finish = Some(reason.into());
                    progress.ended |= protocol != Protocol::OpenAi;
                }
            }
        }
        Ok(())
    }

    async fn open(&self, request: &Request) -> Result<Response, Failure> {
        let mut response = self.transport.send(request).await.map_err(|fault| self.fault(fault))?;
        if (200..300).contains(&response.status) {
            return Ok(response);
        }
        let (body, _) = read_body(&mut response, MAX_ERROR_BYTES).await;
        let (body, origin) = (String::from_utf8_lossy(&body), self.transport.origin());
        let failure = Failure::of_reply(&self.target, response.status, &body, origin.as_deref());
        Err(Failure {
            wait: requested_wait(&response, self.clock.now()).or(failure.wait),
            ..failure
        })
    }

    fn fault(&self, fault: Fault) -> Failure {
        // Those are the only causes that a lost network can pass for.
        let may_be_offline = matches!(fault, Fault::Unreachable | Fault::MixedContent);
        if may_be_offline && self.transport.is_offline() && !self.target.is_on_this_device() {
            return Error::from(LlmError::Offline { name: &advice::name(&self.target) }).into();
        }
        Failure::of_fault(&self.target, fault, self.transport.origin().as_deref())
    }

    fn timed_out(&self, milliseconds: f64) -> Failure {
        let (name, seconds) = (&advice::name(&self.target), milliseconds / 1000.0);
        Error::from(LlmError::Timeout { name, seconds }).into()
    }

    pub fn not_the_protocol(&self) -> Failure {
        Error::from(LlmError::OtherProtocol { name: &advice::name(&self.target) }).into()
    }
}

#[derive(Default)]
struct Progress {
    finish: Option<String>,
    ended: bool,
}

/// Gemini adds its own reason, as in `content_filter: RECITATION`, or gives that alone.
fn cut_short(reason: &str) -> Option<Error> {
    let lower = reason.to_lowercase();
    let cause = match lower.split(':').next().unwrap_or_default().trim() {
        "length" | "max_tokens" | "model_length" | "model_context_window_exceeded" => {
            LlmError::LengthLimit
        }
        "content_filter"
        | "refusal"
        | "safety"
        | "recitation"
        | "blocklist"
        | "spii"
        | "prohibited_content"
        | "language"
        | "guardrail_intervened" => LlmError::ContentFilter,
        "other"
        | "abort"
        | "function_call_filter"
        | "malformed_function_call"
        | "insufficient_system_resource" => LlmError::Interrupted,
        _ => return None,
    };
    let is_recitation = lower.contains("recitation");
    Some(if is_recitation { LlmError::Recitation } else { cause }.into())
}

/// Also gives the fault that cut it short.
async fn read_body(response: &mut Response, limit: usize) -> (Vec<u8>, Option<Fault>) {
    let mut body = Vec::new();
    while body.len() < limit
        && let Some(next) = response.body.next().await
    {
        match next {
            Ok(bytes) => body.extend(bytes),
            Err(fault) => return (body, Some(fault)),
        }
    }
    (body, None)
}

fn requested_wait(response: &Response, now: f64) -> Option<f64> {
    let header =
        |wanted| response.headers.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
    let number = |name| header(name)?.trim().parse::<f64>().ok().filter(|wait| wait.is_finite());
    let until_date = || {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(std::time::UNIX_EPOCH).ok()?.as_millis() as f64 - now)
    };
    let stated = number("retry-after-ms").or_else(|| Some(number("retry-after")? * 1000.0));
    Some(stated.or_else(until_date)?.max(0.0))
}
