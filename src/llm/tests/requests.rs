use super::*;

fn sent(endpoint: &Endpoint) -> (Request, Value) {
    let server = Server::playing([reply(401, "")]);
    server.ask(endpoint).unwrap_err();
    (server.chats().remove(0), server.last_body())
}

#[test]
fn each_provider_gets_its_own_path_key_header_and_fields() {
    let (old, new) = ("max_tokens", "max_completion_tokens");
    let providers: [(_, _, _, &[_]); 12] = [
        ("openai-compatible", "/v1/chat/completions", "authorization", &[old, "stream_options"]),
        ("openai", "/v1/chat/completions", "authorization", &[new, "stream_options"]),
        ("azure", "/openai/v1/chat/completions", "api-key", &[new, "stream_options"]),
        ("openrouter", "/api/v1/chat/completions", "authorization", &[new, "plugins"]),
        ("groq", "/openai/v1/chat/completions", "authorization", &[new]),
        ("mistral", "/v1/chat/completions", "authorization", &[old]),
        ("gemini", "/v1beta/openai/chat/completions", "authorization", &[old]),
        ("lmstudio", "/v1/chat/completions", "authorization", &[old, "stream_options"]),
        ("vllm", "/v1/chat/completions", "authorization", &[old, "stream_options"]),
        ("llama.cpp", "/v1/chat/completions", "authorization", &[old, "stream_options"]),
        ("anthropic", "/v1/messages", "x-api-key", &[old, "system"]),
        ("ollama", "/api/chat", "authorization", &["options", "shift", "truncate"]),
    ];
    for (provider, path, key_header, extras) in providers {
        let (request, body) = sent(&endpoint(provider));
        assert_eq!(request.url, format!("http://llm.test{path}"));
        let mut fields: Vec<_> = body.as_object().unwrap().keys().collect();
        fields.retain(|field| !["model", "messages", "stream"].contains(&field.as_str()));
        fields.sort();
        assert_eq!(fields, extras, "{provider}");
        let (name, value) = request.headers.last().unwrap();
        assert!(*name == key_header && value.ends_with(KEY), "{provider}");
        assert_eq!(request.headers.len(), if provider == "anthropic" { 4 } else { 2 });
    }
}

#[test]
fn without_a_key_no_key_header_is_sent() {
    let (request, _) = sent(&Endpoint { api_key: Some(" ".into()), ..endpoint("llamacpp") });
    assert_eq!(request.headers, [("content-type", "application/json".into())]);
}

#[test]
fn urls_are_taken_as_people_paste_them() {
    let azure = "https://a.test/openai/deployments/d/chat/completions?api-version=1";
    let cases = [
        ("vllm", " http://a.test:1/v1/ ", "http://a.test:1/v1/chat/completions"),
        ("vllm", "HTTP://a.test/chat/completions", "http://a.test/chat/completions"),
        ("ollama", "http://a.test/v1", "http://a.test/api/chat"),
        ("ollama", "http://a.test/llm/api/chat", "http://a.test/llm/api/chat"),
        ("azure", azure, azure),
    ];
    for (provider, url, expected) in cases {
        assert_eq!(sent(&Endpoint { url: Some(url.into()), ..endpoint(provider) }).0.url, expected);
    }
}

#[test]
fn bad_settings_are_refused_without_showing_secrets() {
    let at = |url: &str| Endpoint { url: Some(url.into()), ..endpoint("azure") };
    let endpoints = [
        at(""),
        at("a.test:8080"),
        at("ftp://a.test"),
        at("http://a.test:99999"),
        at("http://me:secret@a.test"),
        endpoint("nobody"),
        Endpoint { model: None, ..endpoint("vllm") },
        Endpoint { api_key: Some("secret\nx".into()), ..endpoint("vllm") },
        Endpoint { timeout: Some(-1.0), ..endpoint("vllm") },
    ];
    let server = Server::default();
    for endpoint in endpoints {
        let error = Client::new(&endpoint, &server, &server.clock).err().unwrap();
        assert!(error.code == "invalid-endpoint" && !error.message.contains("secret"), "{error}");
    }
}

#[test]
fn the_window_is_learned_where_the_server_tells() {
    let listed = |entry: Value| vec![("/models", json!({ "data": [entry] }))];
    let loaded = json!({ "models": [{ "key": "m", "max_context_length": 99999,
        "loaded_instances": [{ "id": "m", "config": { "context_length": 3000 } }] }] });
    let shown = json!({ "model_info": { "llama.context_length": 32768 } });
    let running = json!({ "models": [{ "name": "m:latest", "context_length": 3000 }] });
    let cases = [
        ("openrouter", listed(json!({ "id": "m", "context_length": 3000 }))),
        ("groq", listed(json!({ "id": "m", "context_window": 3000 }))),
        ("mistral", listed(json!({ "id": "m", "max_context_length": 3000 }))),
        ("vllm", listed(json!({ "id": "m", "max_model_len": 3000 }))),
        ("anthropic", listed(json!({ "id": "m", "max_input_tokens": 3000, "max_tokens": null }))),
        ("llamacpp", listed(json!({ "id": "x", "meta": { "n_ctx": 3000, "n_ctx_train": 8192 } }))),
        ("lmstudio", [vec![("/api/v1/models", loaded)], listed(json!({ "id": "m" }))].concat()),
        ("ollama", vec![("/api/show", shown), ("/api/ps", running)]),
        ("ollama", vec![("/api/show", json!({ "model_info": { "x.context_length": 3000 } }))]),
    ];
    for (provider, facts) in cases {
        let server = Server { facts, ..Server::default() };
        let limits = block_on(server.client(&endpoint(provider)).limits());
        assert_eq!(limits, Limits { window: 3000, prompt: 2250, answer: 750 }, "{provider}");
    }
}

#[test]
fn ollama_behind_a_compatible_url_is_told_not_to_truncate() {
    let facts = vec![
        ("/v1/models", json!({ "data": [{ "id": "m:latest", "owned_by": "library" }] })),
        ("/api/show", json!({ "model_info": {}, "parameters": "stop  \"x\"\nnum_ctx   2048" })),
    ];
    let server = Server { facts, ..Server::playing([reply(401, "")]) };
    server.ask(&Endpoint { temperature: Some(0.0), ..endpoint("openai-compatible") }).unwrap_err();
    assert_eq!(server.chats()[0].url, "http://llm.test/api/chat");
    let body = server.last_body();
    assert_eq!(body["truncate"], false);
    assert_eq!(body["options"], json!({ "num_ctx": 2048, "num_predict": 512, "temperature": 0.0 }));
}

#[test]
fn anthropics_list_is_read_to_its_last_page() {
    let facts = vec![
        ("/models", json!({ "data": [{ "id": "a" }], "has_more": true, "last_id": "a&" })),
        ("?after_id=a%26", json!({ "data": [{ "id": "b" }], "has_more": false, "last_id": "b" })),
    ];
    let server = Server { facts, ..Server::default() };
    let models = block_on(list_models(&endpoint("anthropic"), &server, &server.clock)).unwrap();
    assert_eq!(models.iter().map(|model| &model.id).collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn the_connection_test_goes_by_the_chat_not_the_list() {
    let test =
        |server: Server| block_on(test_connection(&endpoint("vllm"), &server, &server.clock));
    assert!(test(Server::playing([says("OK")])).ok);
    let facts = vec![("/models", json!({ "data": [{ "id": "m", "max_model_len": 4096 }] }))];
    let report = test(Server { facts, ..Server::playing([reply(401, "")]) });
    assert_eq!((report.ok, report.models.len(), report.context_length), (false, 1, Some(4096)));
    assert_eq!(report.error.unwrap().code, "endpoint-key");
}
