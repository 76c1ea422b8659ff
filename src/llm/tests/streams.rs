use super::*;

/// The outcome, which must be the same wherever the bytes are split, and one byte at a time.
fn read(provider: &str, stream: &str) -> Result<Reply> {
    let endpoint = Endpoint { retries: Some(0), context_length: Some(4096), ..endpoint(provider) };
    let server = Server::default();
    let client = server.client(&endpoint);
    let play = |writes| {
        server.chats.replace([Script { status: 200, writes, ..Script::default() }].into());
        complete(&client, "Hello?")
    };
    let bytes = stream.as_bytes();
    let outcome = play(bytes.chunks(1).map(<[u8]>::to_vec).collect());
    for at in 0..bytes.len() {
        assert_eq!(
            play(vec![bytes[..at].to_vec(), bytes[at..].to_vec()]),
            outcome,
            "split at {at}"
        );
    }
    outcome
}

fn events(values: &[Value]) -> String {
    values.iter().map(|value| format!("data: {value}\n\n")).collect()
}

fn cut_by(reply: &Reply) -> &str {
    reply.cut_short.as_ref().map_or("", |error| &error.code)
}

#[test]
fn streams_recorded_from_real_servers() {
    let recordings = [
        ("llamacpp", include_str!("../../../tests/fixtures/llm/llama-openai.sse"), 37),
        ("anthropic", include_str!("../../../tests/fixtures/llm/llama-anthropic.sse"), 37),
        ("vllm", include_str!("../../../tests/fixtures/llm/ollama-openai.sse"), 16),
        ("anthropic", include_str!("../../../tests/fixtures/llm/ollama-anthropic.sse"), 16),
        ("ollama", include_str!("../../../tests/fixtures/llm/ollama-chat.ndjson"), 16),
    ];
    for (provider, stream, prompt_tokens) in recordings {
        let reply = read(provider, stream).unwrap();
        assert_eq!(reply.text, "The capital of France is Paris");
        assert_eq!(cut_by(&reply), "length-limit");
        assert_eq!((reply.prompt_tokens, reply.answer_tokens), (Some(prompt_tokens), Some(6)));
    }
}

#[test]
fn each_providers_framing_and_reasoning() {
    let with = |delta: Value| events(&[json!({ "choices": [{ "delta": delta }] })]);
    let (text, thought) = (delta("Père 新幹線 𝄞"), with(json!({ "reasoning": "hm" })));
    let filters = events(&[
        json!({ "choices": [] }),
        json!({ "choices": [{ "content_filter_results": {} }] }),
    ]);
    let parts = json!({ "content": [
        { "type": "thinking", "thinking": [{ "type": "text", "text": "hm" }] },
        { "type": "text", "text": "Père 新幹線 𝄞" },
    ] });
    let whole = json!({ "choices": [{
        "message": { "content": "Père 新幹線 𝄞", "reasoning": "hm" }, "finish_reason": "stop",
    }] });
    let block = |delta: Value| json!({ "type": "content_block_delta", "delta": delta });
    let anthropic = events(&[
        json!({ "type": "ping" }),
        block(json!({ "type": "thinking_delta", "thinking": "hm" })),
        block(json!({ "type": "signature_delta", "signature": "abc" })),
        block(json!({ "type": "text_delta", "text": "Père 新幹線 𝄞" })),
        json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" } }),
    ]);
    let ollama = r#"{"message":{"thinking":"hm","content":""}}
        {"message":{"content":"Père 新幹線 𝄞"},"done":true}"#;
    let streams = [
        ("openai", format!("{}{thought}{text}{STOP}", with(json!({ "content": null })))),
        ("azure", format!("{filters}{thought}{text}{STOP}")),
        ("openrouter", format!(": OPENROUTER PROCESSING\n\n{thought}: ping\n\n{text}{STOP}")),
        ("groq", format!("{}{text}{STOP}", delta("<think>hm</think>\n\n"))),
        ("mistral", format!("{}{STOP}", with(parts))),
        ("gemini", format!("\u{feff}{thought}{text}{STOP}").replace('\n', "\r\n")),
        ("lmstudio", format!("{}{text}{STOP}", with(json!({ "reasoning_content": "hm" })))),
        ("vllm", format!("{thought}{text}{STOP}").replace("data: ", "data:").replace('\n', "\r")),
        ("llamacpp", format!("{thought}{text}{STOP}").replace(":[", ":\ndata: [")),
        ("openai-compatible", format!("{whole:#}")),
        ("anthropic", anthropic),
        ("ollama", ollama.into()),
    ];
    for (provider, stream) in streams {
        let reply = read(provider, &stream).unwrap();
        assert_eq!(
            (&*reply.text, &*reply.reasoning, cut_by(&reply)),
            ("Père 新幹線 𝄞", "hm", ""),
            "{provider}"
        );
    }
}

#[test]
fn think_tags_are_found_across_events_and_without_an_opening() {
    let cases = [
        ("thinking [3]</think>Answer [1]", "Answer [1]", "thinking [3]"),
        ("\n<think>a < b</think>\n\nIt is <b>so</b> <thi", "It is <b>so</b> <thi", "a < b"),
        ("Models end with `</think>`.", "Models end with `</think>`.", ""),
        ("```\n<think>x</think>\n```", "```\n<think>x</think>\n```", ""),
    ];
    for (content, text, reasoning) in cases {
        for at in 0..content.len() {
            let stream = delta(&content[..at]) + &delta(&content[at..]) + STOP;
            let reply = Server::playing([reply(200, stream)]).ask(&endpoint("openai")).unwrap();
            assert_eq!((&*reply.text, &*reply.reasoning), (text, reasoning));
        }
    }
}

#[test]
fn a_stream_that_breaks_keeps_its_text() {
    let endings = [
        ("", "stream-broken"),
        ("data: {\"choices\":[{\"del", "stream-broken"),
        ("data: [DONE]\n\n", "stream-broken"),
        ("data: {oops}\n\n", "endpoint-protocol"),
        ("data: {\"error\":{\"message\":\"boom\"}}\n\n", "endpoint-failed"),
        ("event: error\ndata: boom\n\n", "endpoint-failed"),
        ("error: {\"message\":\"boom\"}\n\ndata: [DONE]\n\n", "endpoint-failed"),
        ("data: {\"x_groq\":{\"error\":\"boom\"}}\n\n", "endpoint-failed"),
        ("data: {\"choices\":[{\"finish_reason\":\"error\"}]}\n\n", "endpoint-failed"),
        ("data: {\"choices\":[{\"finish_reason\":\"content_filter\"}]}\n\n", "content-filter"),
    ];
    for (ending, code) in endings {
        let reply = read("openai", &(delta("Half") + ending)).unwrap();
        assert_eq!((&*reply.text, cut_by(&reply)), ("Half", code), "{ending}");
        assert_eq!(reply.cut_short.unwrap().message.contains("boom"), ending.contains("boom"));
    }
    let reply =
        read("ollama", "{\"message\":{\"content\":\"Half\"}}\n{\"error\":\"boom\"}\n").unwrap();
    assert_eq!((&*reply.text, cut_by(&reply)), ("Half", "endpoint-failed"));
}

#[test]
fn a_reply_with_no_answer_is_an_error() {
    let code = |stream: &str| read("openai", stream).unwrap_err().code;
    assert_eq!(code(STOP), "empty-answer");
    assert_eq!(code(&STOP.replace("stop", "length")), "length-limit");
    assert_eq!(code("<!doctype html>\n<title>Sign in</title>"), "endpoint-protocol");
    assert_eq!(code("{\"error\":\"the input exceeds the context length\"}"), OVERFLOW);
}

#[test]
fn silence_times_out_unless_the_answer_is_finished() {
    let hang = |body: &str| {
        let server = Server::playing([Script { hangs: true, ..reply(200, body) }]);
        (server.ask(&endpoint("openai")), server.clock.sleeps.take())
    };
    let (outcome, waits) = hang("");
    assert_eq!((&*outcome.unwrap_err().code, waits), ("endpoint-timeout", vec![300_000.0]));
    let (outcome, waits) = hang(&delta("Half"));
    assert_eq!((cut_by(&outcome.unwrap()), waits), ("endpoint-timeout", vec![120_000.0]));
    let (outcome, _) = hang(&(delta("All") + &STOP.replace("data: [DONE]", "")));
    assert_eq!(cut_by(&outcome.unwrap()), "");
}
