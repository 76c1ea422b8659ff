use super::*;
use crate::host::Purpose::{self, Passage, Query};

fn vectors(all: &[f32]) -> Script {
    let entry = |(index, x)| json!({ "index": index, "embedding": [x, 1.0] });
    // The protocol does not promise their order.
    reply(200, json!({ "data": Vec::from_iter(all.iter().enumerate().rev().map(entry)) }))
}

impl Server {
    fn embed(&self, endpoint: &Endpoint, purpose: Purpose, texts: &[&str]) -> Result<Vec<f32>> {
        let texts = Vec::from_iter(texts.iter().map(ToString::to_string));
        let all = block_on(embed(endpoint, purpose, None, &texts, self, &self.clock))?;
        Ok(all.iter().map(|vector| vector[0]).collect())
    }
}

#[test]
fn texts_go_in_batches_and_come_back_in_order_after_a_retry() {
    let numbers = Vec::from_iter((0..34).map(|n| n as f32));
    let busy = Script { headers: vec![("retry-after", "2")], ..reply(429, "Slow down.") };
    let server = Server::playing([vectors(&numbers[..32]), busy, vectors(&numbers[32..])]);
    assert_eq!(server.embed(&endpoint("openai-compatible"), Passage, &["a"; 34]).unwrap(), numbers);
    assert!(server.clock.sleeps.borrow().contains(&2000.0));
    assert_eq!(server.last_body(), json!({ "model": "m", "input": ["a", "a"] }));
    assert_eq!(server.chats()[0].url, "http://llm.test/v1/embeddings");
}

#[test]
fn ollama_gets_the_models_prefix_and_may_not_cut_a_text() {
    let server = Server::playing([reply(200, json!({ "embeddings": [[3.0, 1.0]] }))]);
    let (url, model) = ("http://llm.test/api/embed".into(), "nomic-embed-text:latest".into());
    let nomic = Endpoint { url: Some(url), model: Some(model), ..endpoint("ollama") };
    for (purpose, sent) in [(Query, "search_query: a"), (Passage, "search_document: a")] {
        assert_eq!(server.embed(&nomic, purpose, &["a"]).unwrap(), [3.0]);
        let body = server.last_body();
        assert_eq!((&body["input"], &body["truncate"]), (&json!([sent]), &json!(false)));
    }
    assert_eq!(server.chats()[0].url, "http://llm.test/api/embed");
}

#[test]
fn a_text_beyond_the_window_is_embedded_in_halves() {
    let over =
        || reply(500, r#"{"error":{"message":"input (600 tokens) is too large to process"}}"#);
    let server = Server::playing([over(), vectors(&[7.0]), over(), vectors(&[2.0, 4.0])]);
    let long = "word ".repeat(100);
    assert_eq!(server.embed(&endpoint("llamacpp"), Passage, &["a", &long]).unwrap(), [7.0, 3.0]);
    let halves: Vec<String> = serde_json::from_value(server.last_body()["input"].take()).unwrap();
    assert_eq!(halves.concat(), long);

    let stubborn = Server::playing([over()]);
    assert_eq!(
        stubborn.embed(&endpoint("llamacpp"), Passage, &[&long]).unwrap_err().code,
        OVERFLOW
    );
}

#[test]
fn each_failure_has_its_cause_and_no_key() {
    for (provider, script, code, requests) in [
        ("llamacpp", reply(501, "This server does not support embeddings."), "endpoint-model", 1),
        ("ollama", reply(404, r#"{"error":"model \"m\" not found"}"#), "endpoint-model", 1),
        ("openai", reply(401, format!("Incorrect API key {KEY}")), "endpoint-key", 1),
        ("openai", vectors(&[1.0]), "endpoint-protocol", 1),
        ("openai", vectors(&[1.0, 2.0, 3.0]), "endpoint-protocol", 1),
        ("openai", reply(200, "<html>Log in</html>"), "endpoint-protocol", 1),
        ("openai", reply(503, ""), "endpoint-failed", 4),
        ("anthropic", vectors(&[1.0, 2.0]), "endpoint-model", 0),
    ] {
        let server = Server::playing([script]);
        let error = server.embed(&endpoint(provider), Passage, &["a", "b"]).unwrap_err();
        assert_eq!((&*error.code, server.chats().len()), (code, requests), "{}", error.message);
        assert!(!error.message.contains(KEY));
    }
}
