// Embeddings from an endpoint: a scripted one, and a real llama.cpp.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { SLOW } from "../support/faults/scenarios.js";
import { startLocalLlm } from "../support/local-llm.js";
import { cosine } from "../support/models.js";

const FILES = { "leave.txt": "Staff get annual leave.", "pets.txt": "Dogs are welcome." };
const DOCUMENTS = Object.entries(FILES).map(([id, text]) => ({ id, text }));

async function serve(t, options) {
  const endpoint = await startEndpoint(options);
  t.after(endpoint.close);
  return endpoint;
}

async function open(t, embeddingEndpoint) {
  const library = await Library.open(await scratchFolder(t), { embeddingEndpoint });
  t.after(() => library.close());
  await library.add(DOCUMENTS);
  return library;
}

test("the command embeds at an endpoint, and the library names neither it nor its key", async (t) => {
  const endpoint = await serve(t, { apiKey: "sesame" });
  const [files, out] = [await scratchFolder(t, FILES), await scratchFolder(t)];
  const flags = ["--embed-endpoint", endpoint.url, "--embed-model", "scripted"];
  const run = (...args) => citelet(args, { env: { CITELET_EMBED_API_KEY: "sesame" } });
  assert.equal((await run("index", files, "--out", out, ...flags)).status, 0);
  const { json } = await run("search", out, "vacation", ...flags);
  assert.match(json.hits[0].text, /annual leave/);

  for (const file of await readdir(out, { recursive: true, withFileTypes: true })) {
    if (file.isFile())
      assert.doesNotMatch(
        await readFile(join(file.parentPath, file.name), "latin1"),
        /sesame|127\.0/,
      );
  }
  const sent = endpoint.requests.length;
  assert.match((await run("search", out, "dogs")).json.hits[0].text, /Dogs/);
  assert.equal(endpoint.requests.length, sent);
});

test("one library's endpoint gets no text of another, whose model has the same name", async (t) => {
  const [ours, theirs] = [await serve(t), await serve(t)];
  const library = await open(t, { url: ours.url, model: "scripted" });
  const other = await open(t, { url: theirs.url, model: "scripted" });
  await other.add([{ id: "embedded", text: "Dogs guard the secret vault." }]);
  await Promise.all([library.idle(), other.idle()]);
  await other.pause();
  await other.add([{ id: "waiting", text: "Dogs know the secret word." }]);
  for await (const event of library.ask("What do dogs guard?", { also: [other] }))
    if (event.type === "done") assert.match(event.answer.text, /secret vault/);
  assert.ok(ours.embedded.includes("What do dogs guard?"));
  assert.doesNotMatch(ours.embedded.join(), /secret/);
});

test("texts get their prefixes", async (t) => {
  const endpoint = await serve(t);
  const prefixes = { query: "Q: ", passage: "P: " };
  const library = await open(t, { url: endpoint.url, model: "scripted", prefixes });
  await library.idle();
  await library.search("vacation");
  assert.ok(endpoint.embedded.includes("Q: vacation"));
  assert.ok(endpoint.embedded.some((text) => /^P: .*Dogs/s.test(text)));
});

test("a refusal comes with advice, and keywords still work", async (t) => {
  const { url } = await serve(t, { apiKey: "sesame" });
  const library = await open(t, { url, model: "scripted", apiKey: "mistaken" });
  await assert.rejects(library.idle(), ({ code, message }) => {
    assert.match(`${code} ${message}`, /^endpoint-key .*key/);
    return !message.includes("mistaken");
  });
  assert.equal((await library.search("dogs")).hits[0].source, "pets.txt");
});

test("a real llama.cpp's vectors are the ones searched", SLOW, async (t) => {
  const origin = await startLocalLlm(t, "llama", { LLM_EMBEDDINGS: "1" });
  if (!origin) return;
  const library = await open(t, { url: `${origin}/v1`, model: "smollm2" });
  await library.idle();
  const input = ["May I bring a puppy?", FILES["pets.txt"]];
  const { hits } = await library.search(input[0], { mode: "semantic" });
  const body = JSON.stringify({ model: "smollm2", input });
  const { data } = await (await fetch(`${origin}/v1/embeddings`, { method: "POST", body })).json();
  const { score } = hits.find((hit) => hit.source === "pets.txt");
  assert.ok(Math.abs(score - cosine(data[0].embedding, data[1].embedding)) < 0.01, `${score}`);
});
