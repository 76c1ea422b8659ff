//! A transport that plays scripted replies, and a clock on which no time is spent.

mod embeddings;
mod recovery;
mod requests;
mod streams;

use super::*;
use crate::{Result, host::Clock};
use async_trait::async_trait;
use futures::{StreamExt, executor::block_on, stream};
use serde_json::{Value, json};
use std::{cell::RefCell, collections::VecDeque};

pub const KEY: &str = "sk-test/0123456789";

#[derive(Default)]
pub struct FakeClock {
    pub sleeps: RefCell<Vec<f64>>,
}

#[async_trait(?Send)]
impl Clock for FakeClock {
    fn now(&self) -> f64 {
        0.0
    }

    async fn sleep(&self, milliseconds: f64) {
        self.sleeps.borrow_mut().push(milliseconds);
    }
}

#[derive(Clone, Default)]
struct Script {
    status: u16,
    headers: Vec<(&'static str, &'static str)>,
    writes: Vec<Vec<u8>>,
    hangs: bool,
    fault: Option<Fault>,
}

fn reply(status: u16, body: impl ToString) -> Script {
    Script { status, writes: vec![body.to_string().into()], ..Script::default() }
}

fn fault(fault: Fault) -> Script {
    Script { fault: Some(fault), ..Script::default() }
}

fn delta(text: &str) -> String {
    format!("data: {}\n\n", json!({ "choices": [{ "delta": { "content": text } }] }))
}

const STOP: &str =
    "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n";

fn says(text: &str) -> Script {
    reply(200, delta(text) + STOP)
}

#[derive(Default)]
struct Server {
    /// Replies to chat requests, in turn. The last one repeats.
    chats: RefCell<VecDeque<Script>>,
    /// Replies to other requests, by how their URL ends.
    facts: Vec<(&'static str, Value)>,
    requests: RefCell<Vec<Request>>,
    clock: FakeClock,
}

fn is_chat(request: &Request) -> bool {
    request
        .body
        .as_ref()
        .is_some_and(|body| body.contains("\"messages\"") || body.contains("\"input\""))
}

#[async_trait(?Send)]
impl Transport for Server {
    async fn send(&self, request: &Request) -> Result<Response, Fault> {
        self.requests.borrow_mut().push(request.clone());
        let mut chats = self.chats.borrow_mut();
        let script = match self.facts.iter().find(|(end, _)| request.url.ends_with(end)) {
            Some((_, fact)) => reply(200, fact),
            None if !is_chat(request) => reply(404, ""),
            None if chats.len() > 1 => chats.pop_front().unwrap(),
            None => chats[0].clone(),
        };
        script.fault.map_or(Ok(()), Err)?;
        let end = if script.hangs { stream::pending().boxed() } else { stream::empty().boxed() };
        Ok(Response {
            status: script.status,
            headers: script
                .headers
                .iter()
                .map(|&(name, value)| (name.into(), value.into()))
                .collect(),
            body: stream::iter(script.writes).map(Ok).chain(end).boxed_local(),
        })
    }

    fn origin(&self) -> Option<String> {
        Some("https://page.test".into())
    }
}

impl Server {
    fn playing(chats: impl IntoIterator<Item = Script>) -> Self {
        Self { chats: RefCell::new(chats.into_iter().collect()), ..Self::default() }
    }

    fn client(&self, endpoint: &Endpoint) -> Client<'_> {
        Client::new(endpoint, self, &self.clock).unwrap()
    }

    fn ask(&self, endpoint: &Endpoint) -> Result<Reply> {
        complete(&self.client(endpoint), "Hello?")
    }

    fn chats(&self) -> Vec<Request> {
        self.requests.borrow().iter().filter(|request| is_chat(request)).cloned().collect()
    }

    fn last_body(&self) -> Value {
        serde_json::from_str(self.chats().last().unwrap().body.as_ref().unwrap()).unwrap()
    }
}

/// Also checks that the pieces passed on add up to the reply.
fn complete(client: &Client, question: &str) -> Result<Reply> {
    let messages =
        vec![Message::new(Speaker::System, "Be brief."), Message::new(Speaker::User, question)];
    let shown = RefCell::new((String::new(), String::new()));
    let listener = |piece| match piece {
        Piece::Text(text) => shown.borrow_mut().0 += &text,
        Piece::Reasoning(text) => shown.borrow_mut().1 += &text,
        Piece::Retract => shown.borrow_mut().0.clear(),
        Piece::Retry { .. } => {}
    };
    let reply = block_on(async {
        client.complete(&client.prompt(Purpose::Answer, messages).await, &listener).await
    })?;
    assert_eq!(shown.into_inner(), (reply.text.clone(), reply.reasoning.clone()));
    Ok(reply)
}

fn endpoint(provider: &str) -> Endpoint {
    Endpoint {
        provider: Some(provider.into()),
        url: Some("http://llm.test".into()),
        model: Some("m".into()),
        api_key: Some(KEY.into()),
        ..Endpoint::default()
    }
}
