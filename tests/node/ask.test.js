import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library, listModels, providers, tableToCsv, testConnection } from "citelet";
import { answerOf, LEASES, NOTICE } from "../support/answers.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { citeFirstSource, startEndpoint } from "../support/endpoint.js";

const KEY = "sk-test-0123456789";

async function serve(t, options) {
  const server = await startEndpoint(options);
  t.after(server.close);
  return Object.assign(server, { endpoint: { url: server.url, model: server.model } });
}

async function openLibrary(t, records = LEASES) {
  const library = await Library.open(await scratchFolder(t), { keywordOnly: true });
  await library.add(records);
  return library;
}

test("library.ask", async (t) => {
  const library = await openLibrary(t);
  const ask = (options, question = NOTICE) => answerOf(library.ask(question, options));

  await t.test("every preset lists, connects and streams, a byte at a time", async (t) => {
    const recordings = { openai: "llama-openai.sse", anthropic: "llama-anthropic.sse" };
    const server = await serve(t, { apiKey: KEY });
    for (const { id, protocol } of providers) {
      const url = protocol === "ollama" ? server.origin : server.url;
      const endpoint = { provider: id, url, model: server.model, apiKey: KEY };
      server.reply = "OK";
      assert.equal((await testConnection(endpoint)).ok, true, id);
      const name = recordings[protocol] ?? "ollama-chat.ndjson";
      const bytes = await readFile(new URL(`../fixtures/llm/${name}`, import.meta.url));
      server.reply = { raw: [...bytes].map((byte) => Buffer.of(byte)) };
      const answer = await ask({ endpoint });
      assert.equal(answer.text, "The capital of France is Paris", id);
      assert.equal(server.chats.at(-1).protocol, protocol);
      assert.ok(!JSON.stringify(answer).includes(KEY));
    }
    const models = await listModels({ url: server.url, apiKey: KEY });
    assert.deepEqual(models, [{ id: "scripted", contextLength: 8192 }]);
  });

  await t.test("a citation's support is a range of the document's text", async (t) => {
    const reply = ({ sources }) =>
      `It is 60 days of notice [${sources.find(({ file }) => file === "signed.txt").id}].`;
    const server = await serve(t, { reply });
    const { citations, checks, trace } = await ask({ endpoint: server.endpoint });
    const { source, support } = citations[0];
    assert.equal(source, "signed.txt");
    assert.equal(LEASES[1].text.slice(support.start, support.end), support.text);
    assert.match(support.text, /^The notice period .* 60 days\.$/);
    assert.deepEqual(checks, []);
    assert.match(server.chats[0].prompt, /file="draft.txt"[^>]* date="2025-01-05">\n.*30 days/);
    const { prompt } = trace.stages.find(({ name }) => name === "generate").detail;
    assert.deepEqual(prompt.messages, server.chats[0].body.messages);
  });

  await t.test("the preview comes first, and a refused prompt is not sent", async (t) => {
    const { endpoint, chats, url } = await serve(t);
    const seen = [];
    const answer = await ask({ endpoint, approve: async (prompt) => !seen.push(prompt) });
    assert.deepEqual([answer.status, chats], ["refused", []]);
    assert.equal(seen[0].url, `${url}/chat/completions`);
  });

  await t.test("the signal, and leaving the loop, close the connection", async (t) => {
    const { endpoint, chats } = await serve(t, { reply: { text: ["Half [1]"], end: "hang" } });
    const control = new AbortController();
    const events = library.ask(NOTICE, { endpoint, signal: control.signal });
    const answer = await answerOf(events, ({ type }) => type === "text" && control.abort());
    assert.deepEqual([answer.status, answer.text], ["stopped", "Half [1]"]);
    for await (const { type } of library.ask(NOTICE, { endpoint })) if (type === "text") break;
    await Promise.all(chats.map((chat) => chat.closed));
    assert.equal((await ask({ endpoint, signal: control.signal })).status, "stopped");
    assert.equal(chats.length, 2);
  });

  await t.test("passing failures are retried, and silence times out", async (t) => {
    const scripts = [
      { status: 429, headers: { "retry-after": "0" } },
      { end: "break" },
      "Yes [1].",
    ];
    const server = await serve(t, { reply: () => scripts.shift() });
    assert.equal((await ask({ endpoint: server.endpoint })).text, "Yes [1].");
    server.reply = { end: "hang" };
    const endpoint = { ...server.endpoint, timeout: 300 };
    await assert.rejects(ask({ endpoint }), { code: "endpoint-timeout" });
    server.reply = { raw: Array(500).fill(": keep-alive\n\n"), delay: 20 };
    await assert.rejects(ask({ endpoint }), { code: "endpoint-timeout" });
  });

  await t.test("the key follows no redirect, and is in no error", async (t) => {
    const elsewhere = await serve(t);
    const headers = { location: `${elsewhere.url}/messages` };
    const server = await serve(t, { apiKey: KEY, reply: { status: 307, headers } });
    const endpoint = { ...server.endpoint, provider: "anthropic", apiKey: KEY };
    await assert.rejects(ask({ endpoint }), { code: "endpoint-redirect" });
    assert.deepEqual(elsewhere.requests, []);
    await assert.rejects(ask({ endpoint: { ...endpoint, apiKey: "sk-wrong" } }), {
      code: "endpoint-key",
      message: /provided: \[key\]$/,
    });
    await assert.rejects(
      ask({ endpoint: { ...endpoint, timeout: KEY } }),
      ({ code, message }) => code === "invalid-endpoint" && !message.includes(KEY),
    );
  });

  await t.test("a generator of one's own streams, overflows, fails and is stopped", async () => {
    async function* generate({ tokens }) {
      if (sizes.push(tokens) === 1) throw Object.assign(new Error(), { code: "context-overflow" });
      yield* ["thinking [2]</th", "ink>Answer [1]"];
    }
    const sizes = [];
    const history = [
      { role: "user", content: "Tell me of the lease. ".repeat(50) },
      { role: "assistant", content: "It is a lease." },
    ];
    const answer = await ask({ endpoint: { generate }, history, rewrite: false });
    assert.deepEqual([answer.text, answer.reasoning], ["Answer [1]", "thinking [2]"]);
    assert.ok(sizes[1] < sizes[0]);
    await assert.rejects(ask({ endpoint: { generate: () => 7 } }), { code: "invalid-endpoint" });

    const control = new AbortController();
    let given;
    const hang = (_, { signal }) => new Promise(() => control.abort((given = signal)));
    const stopped = await ask({ endpoint: { generate: hang }, signal: control.signal });
    assert.deepEqual([stopped.status, given.aborted], ["stopped", true]);
  });

  await t.test("a table spans libraries, survives JSON, resumes and is exported", async (t) => {
    const other = await openLibrary(t, [
      { id: "=sum.txt", text: 'The "notice" period is a week.' },
    ]);
    const reply = (chat) =>
      chat.prompt.includes("week") ? { status: 400 } : citeFirstSource(chat);
    const server = await serve(t, { reply });
    const options = { endpoint: server.endpoint, also: [other], strategy: "per-document" };
    const first = await ask(options);
    assert.deepEqual([first.status, first.table.rows.length], ["incomplete", LEASES.length + 1]);

    server.reply = citeFirstSource;
    const second = await ask({ ...options, resume: JSON.parse(JSON.stringify(first.table)) });
    assert.deepEqual([second.status, second.usage.requests], ["complete", 2]);
    assert.equal(second.citations.length, LEASES.length + 1);
    assert.match(tableToCsv(second.table), /^"'=sum.txt",.*"answered","The ""notice"" period/m);
    await other.close();
  });

  await t.test(
    "a follow-up keeps its subject with no model, and a new topic drops it",
    async () => {
      const history = [
        { role: "user", content: "What is Brightwater Ltd?" },
        { role: "assistant", content: "It is a letting company." },
      ];
      const followUp = await ask({ history }, "What are its advantages?");
      assert.equal(followUp.citations[0].source, "brightwater.txt");
      const newTopic = await ask({ history }, "What do penguins eat?");
      assert.deepEqual(
        newTopic.citations.map(({ source }) => source),
        ["zoo.txt"],
      );
    },
  );

  await t.test("notes are estimated, written once, and searched", async (t) => {
    const { endpoint, chats } = await serve(t, { reply: "From the aviary handbook." });
    const options = { endpoint, filter: { sources: ["zoo.txt"] } };
    assert.deepEqual([(await library.estimateNotes(options)).requests, chats], [1, []]);
    const progress = [];
    const result = await library.writeNotes({ ...options, onProgress: (p) => progress.push(p) });
    assert.deepEqual([result.written, progress], [1, [{ source: "zoo.txt", done: 1, total: 1 }]]);
    assert.equal((await library.search("aviary")).hits[0].source, "zoo.txt");
    assert.equal((await library.writeNotes(options)).usage.requests, 0);
  });
  await library.close();
});

test("citelet ask", async (t) => {
  const report = Array.from({ length: 60 }, (_, n) => `## Week ${n}\n\nOutput was ${n}07 tonnes.`);
  const files = Object.fromEntries(LEASES.map(({ id, text }) => [id, text]));
  const folder = await scratchFolder(t, { ...files, "report.md": report.join("\n\n") });
  const index = join(await scratchFolder(t), "index");
  await citelet(["index", folder, "--out", index, "--keyword-only"]);
  const ask = (question, server, ...flags) => {
    const endpoint = server ? ["--endpoint", server.url, "--model", server.model] : [];
    const args = ["ask", index, question, "--no-rerank", ...endpoint, ...flags];
    return citelet(args, { env: { CITELET_API_KEY: KEY } });
  };

  await t.test("quotes with no endpoint", async () => {
    const { json } = await ask("What do penguins eat?");
    assert.deepEqual([json.answer, json.found], ["“Penguins eat fish and krill.” [1]", true]);
    assert.equal(json.citations[0].source, "zoo.txt");
  });

  await t.test("lists only valid citations, and keeps the key to its header", async (t) => {
    const server = await serve(t, { apiKey: KEY, reply: "See `items[2]` [1]. Or [9]." });
    const { status, json, stderr } = await ask(NOTICE, server);
    assert.deepEqual([status, json.citations.map(({ id }) => id)], [0, [1]]);
    assert.ok(json.checks.some(({ kind }) => kind === "unknown-source"));
    assert.ok(!(JSON.stringify(json) + stderr).includes(KEY));
  });

  await t.test("sends nothing where there is no evidence", async (t) => {
    const server = await serve(t);
    const { status, json } = await ask("Who composed Rigoletto?", server);
    assert.deepEqual([status, json.found, json.citations, server.requests], [0, false, [], []]);
  });

  await t.test("summarises all of a document that exceeds the window", async (t) => {
    const server = await serve(t, { contextLength: 1024 });
    const { json } = await ask("Summarise report.md", server);
    const sent = server.chats.map(({ prompt }) => prompt).join();
    assert.ok(report.every((_, n) => sent.includes(` ${n}07 tonnes`)) && !sent.includes("notice"));
    assert.ok(server.chats.length > 2 && json.citations.length > 1);
  });

  await t.test("keeps a broken answer, and advises on a stopped server", async (t) => {
    const server = await serve(t, { reply: { text: "Half of it [1]", end: "break" } });
    const broken = await ask(NOTICE, server);
    assert.deepEqual([broken.status, broken.json.answer], [2, "Half of it [1]"]);
    assert.equal(broken.json.incomplete.code, "stream-broken");
    await server.close();
    const { status, json } = await ask(NOTICE, server, "--provider", "ollama");
    assert.deepEqual([status, json.error.code], [1, "endpoint-unreachable"]);
    assert.match(json.error.message, /ollama serve/);
  });
});

test("with the real models, ask reranks, quotes both versions, and knows when to be silent", async (t) => {
  const folder = await scratchFolder(t);
  const library = await Library.open(folder, { workers: 1 });
  await library.add(LEASES);
  await library.idle();
  await library.close();

  const { json } = await citelet(["ask", folder, "How much notice must the tenant give?"]);
  assert.equal(json.evidence.basis, "reranker");
  assert.ok(
    ["30 days", "60 days"].every((days) => json.answer.includes(days)),
    json.answer,
  );

  const { url, model, requests, chats } = await serve(t);
  const args = ["ask", folder, "Who composed Rigoletto?", "--endpoint", url, "--model", model];
  assert.deepEqual([(await citelet(args)).json.found, requests], [false, []]);
  await citelet([...args, "--force"]);
  assert.equal(chats.length, 1);
});
