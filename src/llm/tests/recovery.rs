use super::*;

fn error(status: u16, message: &str) -> Script {
    reply(status, json!({ "error": { "message": message } }))
}

#[test]
fn passing_failures_are_retried_with_backoff_up_to_a_bound() {
    let server =
        Server::playing([error(429, ""), fault(Fault::Dropped), error(529, ""), says("Hi")]);
    assert_eq!(server.ask(&endpoint("openai")).unwrap().text, "Hi");
    assert_eq!(*server.clock.sleeps.borrow(), [500.0, 1000.0, 2000.0]);

    let server = Server::playing([error(503, "")]);
    assert_eq!(server.ask(&endpoint("openai")).unwrap_err().code, "endpoint-failed");
    assert_eq!(server.chats().len(), 4);
}

#[test]
fn the_servers_wait_is_kept_unless_it_is_too_long() {
    let cases = [
        (("retry-after", "2"), vec![2000.0]),
        (("retry-after-ms", "70"), vec![70.0]),
        (("retry-after", "Thu, 01 Jan 1970 00:00:09 GMT"), vec![9000.0]),
        (("retry-after", "soon"), vec![500.0]),
        (("retry-after", "3600"), vec![]),
    ];
    for (header, waits) in cases {
        let server =
            Server::playing([Script { headers: vec![header], ..error(429, "") }, says("Hi")]);
        assert_eq!(server.ask(&endpoint("openai")).is_ok(), !waits.is_empty());
        assert_eq!(*server.clock.sleeps.borrow(), waits);
    }
}

#[test]
fn lasting_failures_get_advice_and_no_retry() {
    let quota = json!({ "error": { "type": "insufficient_quota", "message": "Pay up" } });
    let gemini = json!([{ "error": { "message": "API key not valid" } }]);
    let cases = [
        ("ollama", fault(Fault::Unreachable), "endpoint-unreachable", "ollama serve"),
        ("ollama", fault(Fault::Cors), "endpoint-cors", "OLLAMA_ORIGINS=https://page.test"),
        ("ollama", reply(403, ""), "endpoint-forbidden", "OLLAMA_ORIGINS"),
        (
            "ollama",
            reply(404, r#"{"error":"model 'm' not found"}"#),
            "endpoint-model",
            "ollama pull m",
        ),
        ("lmstudio", fault(Fault::Cors), "endpoint-cors", "Enable CORS"),
        ("vllm", reply(404, "<html>Nope</html>"), "endpoint-not-found", "/v1"),
        ("vllm", reply(307, ""), "endpoint-redirect", "redirects"),
        ("openai", reply(429, quota), "endpoint-quota", "Pay up"),
        ("openrouter", error(402, ""), "endpoint-quota", "billing"),
        ("gemini", reply(400, gemini), "endpoint-key", "It said: API key not valid"),
        (
            "mistral",
            reply(422, r#"{"message":{"detail":"odd"}}"#),
            "endpoint-rejected",
            "said: odd",
        ),
    ];
    for (provider, script, code, advice) in cases {
        let server = Server::playing([script]);
        let error = server.ask(&endpoint(provider)).unwrap_err();
        assert!(error.code == code && error.message.contains(advice), "{error}");
        assert_eq!(server.chats().len(), 1);
    }
}

#[test]
fn an_echoed_key_is_in_no_error() {
    let url = Some("http://llm.test/v1?key=query-secret".into());
    let echo = format!("{} {KEY} query-secret", "x".repeat(285));
    let in_stream = reply(200, format!("data: {}\n\n", json!({ "error": echo })));
    for script in [error(401, &echo), reply(500, &echo), in_stream, fault(Fault::Cors)] {
        let endpoint = Endpoint { url: url.clone(), ..endpoint("openai") };
        let message = Server::playing([script]).ask(&endpoint).unwrap_err().message;
        assert!(!message.contains("sk-") && !message.contains("secret"), "{message}");
    }
}

#[test]
fn a_refused_field_is_replaced() {
    let server = Server::playing([
        error(400, "Unknown name \"stream_options\""),
        error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        says("Hi"),
    ]);
    server.ask(&endpoint("openai-compatible")).unwrap();
    let body = server.last_body();
    assert!(body["stream_options"].is_null() && body["max_tokens"].is_null());
    assert_eq!(body["max_completion_tokens"], 2048);
}

#[test]
fn every_wording_of_an_overflow_lowers_the_limits() {
    let cases = [
        (reply(400, include_str!("../../../tests/fixtures/llm/llama-overflow.json")), Some(2048)),
        (reply(400, include_str!("../../../tests/fixtures/llm/ollama-overflow.json")), None),
        (error(400, "prompt is too long: 5000 tokens > 3000 maximum"), Some(3000)),
        (error(400, "This model's maximum context length is 4096 tokens."), Some(4096)),
        (error(400, "Your input exceeds the context window of this model"), None),
        (error(400, "The input token count (5000) exceeds the maximum"), None),
        (error(400, "Please reduce the length of the messages"), None),
        (reply(413, ""), None),
    ];
    for (script, window) in cases {
        let server = Server::playing([script]);
        let client = server.client(&endpoint("vllm"));
        assert_eq!(complete(&client, &"a ".repeat(5000)).unwrap_err().code, OVERFLOW);
        let limits = block_on(client.limits());
        assert!(limits.prompt < 3100 && limits.prompt + limits.answer <= limits.window);
        assert!(window.is_none_or(|window| window == limits.window));
        assert_eq!(server.chats().len(), 1);
    }
}

fn ending(text: &str, reason: &str) -> Script {
    reply(200, delta(text) + &STOP.replace("stop", reason))
}

#[test]
fn a_wait_is_read_from_the_body_too() {
    let details =
        json!([{ "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s" }]);
    let cases = [
        (
            reply(429, json!([{ "error": { "message": "Slow down", "details": details } }])),
            37_000.0,
        ),
        (error(429, "Limit 6000. Please try again in 7.66s. Need more tokens?"), 7660.0),
        (error(429, "Please try again in 0m2.5s."), 2500.0),
        (error(429, "Please try again in 250ms."), 250.0),
        (error(429, "Please try again in a while."), 500.0),
    ];
    for (refusal, wait) in cases {
        let server = Server::playing([refusal, says("Hi")]);
        server.ask(&endpoint("gemini")).unwrap();
        assert_eq!(*server.clock.sleeps.borrow(), [wait]);
    }
}

#[test]
fn a_finish_that_is_no_natural_end_is_reported() {
    for (reason, code) in [
        ("content_filter: RECITATION", Some("content-filter")),
        ("SAFETY", Some("content-filter")),
        ("MAX_TOKENS", Some("length-limit")),
        ("function_call_filter: MALFORMED_FUNCTION_CALL", Some("stream-broken")),
        ("STOP", None),
    ] {
        let reply = Server::playing([ending("Half", reason)]).ask(&endpoint("gemini")).unwrap();
        assert_eq!(reply.cut_short.as_ref().map(|error| &*error.code), code, "{reason}");
    }
}

#[test]
fn a_model_that_only_thought_gets_more_room_once() {
    let roomy = Endpoint { context_length: Some(100_000), ..endpoint("gemini") };
    for thought in ["<thought>Hm", ""] {
        let server = Server::playing([ending(thought, "length"), says("<thought>So</thought>Hi")]);
        assert_eq!(server.ask(&roomy).unwrap().text, "Hi");
        assert_eq!(server.last_body()["max_tokens"], 16_384);
    }
    for (cap, requests) in [(None, 2), (Some(100), 1)] {
        let server = Server::playing([ending("<think>Hm", "length")]);
        let reply = server.ask(&Endpoint { max_answer_tokens: cap, ..roomy.clone() }).unwrap();
        assert_eq!(
            (&*reply.cut_short.unwrap().code, server.chats().len()),
            ("length-limit", requests)
        );
    }
    let server = Server::playing([says("Hi")]);
    server.ask(&Endpoint { model: Some("gemini-2.5-pro".into()), ..roomy }).unwrap();
    assert_eq!(server.last_body()["max_tokens"], 16_384);
}

#[test]
fn a_model_of_the_responses_api_gets_its_own_advice() {
    let said = "This model is only supported in v1/responses and not in v1/chat/completions.";
    let error = Server::playing([error(404, said)]).ask(&endpoint("openai")).unwrap_err();
    assert!(error.code == "endpoint-model" && error.message.contains("Chat Completions"));
}
