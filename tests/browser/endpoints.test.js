import assert from "node:assert/strict";
import { after, test } from "node:test";
import { NOTICE } from "../support/answers.js";
import { openAskingPage } from "../support/asking-page.js";
import { launchChromium } from "../support/browser.js";
import { startEndpoint } from "../support/endpoint.js";
import { startLocalLlm } from "../support/local-llm.js";
import { SLOW } from "../support/faults/scenarios.js";

// The name stands for a hosted copy of the page: it leads to the test's own server.
const browser = await launchChromium(["--host-resolver-rules=MAP hosted.test 127.0.0.1"]);
after(() => browser.close());

async function scripted(t, options) {
  const server = await startEndpoint(options);
  t.after(server.close);
  return server;
}

test("each protocol streams a cited answer across origins", async (t) => {
  const page = await openAskingPage(t, browser);
  const server = await scripted(t, { apiKey: "sk-1", reply: "It is 30 or 60 days [1, 2]." });
  for (const provider of ["openai-compatible", "anthropic", "ollama"]) {
    const endpoint = { provider, url: server.url, model: server.model, apiKey: "sk-1" };
    const { citations, events } = await page.ask(NOTICE, { endpoint });
    assert.deepEqual(citations.map(({ source }) => source).toSorted(), ["draft.txt", "signed.txt"]);
    assert.ok(events.indexOf("sources") < events.indexOf("text"));
  }
  assert.ok(server.requests.every(({ headers }) => !headers.referer && !headers.cookie));
});

test("causes that a browser reports alike get their own advice", async (t) => {
  const page = await openAskingPage(t, browser);
  const server = await scripted(t, { cors: false });
  const endpoint = { provider: "lmstudio", url: server.url, model: server.model, apiKey: "sk-1" };
  const refused = await page.ask(NOTICE, { endpoint });
  assert.equal(refused.code, "endpoint-cors");
  assert.match(refused.message, /Enable CORS/);
  assert.ok(server.requests.every(({ headers, body }) => !headers.authorization && !body));

  const headers = { "content-security-policy": "connect-src 'self'" };
  const strict = await openAskingPage(t, browser, { headers });
  assert.match((await strict.test(endpoint)).error.message, /connect-src/);

  await server.close();
  const { error } = await page.test(endpoint);
  assert.equal(error.code, "endpoint-unreachable");
  assert.match(error.message, /lms server start/);
});

test("a redirect is not followed, and a broken stream keeps its text", async (t) => {
  const page = await openAskingPage(t, browser);
  const elsewhere = await scripted(t);
  const server = await scripted(t, {
    reply: { status: 307, headers: { location: elsewhere.url } },
  });
  const endpoint = { url: server.url, model: server.model };
  assert.equal((await page.ask(NOTICE, { endpoint })).code, "endpoint-redirect");
  assert.deepEqual(elsewhere.requests, []);
  server.reply = { text: "Half [1]", end: "break" };
  const { text, status } = await page.ask(NOTICE, { endpoint });
  assert.deepEqual([text, status], ["Half [1]", "incomplete"]);
});

// The real model is far too small to answer well: these show only that the protocols work.
const tiny = { model: "smollm2", maxAnswerTokens: 4 };

async function assertStreams(page, endpoint, path, options) {
  const answer = await page.ask("What do penguins eat?", { endpoint, budget: 50, ...options });
  assert.ok(answer.text?.length > 0, answer.message);
  assert.ok(answer.status === "complete" || answer.error.code === "length-limit");
  const requests = answer.trace.stages.filter(({ name }) => name === "generate");
  const { prompt } = requests.at(-1).detail;
  assert.ok(prompt.url.endsWith(path), prompt.url);
  // The server's own count: all of the prompt was read, and our estimate was on the safe side.
  const share = answer.usage.promptTokens / prompt.tokens;
  assert.ok(options || (share > 0.6 && share <= 1), `${share}`);
  return requests;
}

test("a real Ollama", SLOW, async (t) => {
  const origin = await startLocalLlm(t, "ollama", { LLM_CTX: "512" });
  if (!origin) return;
  const page = await openAskingPage(t, browser);
  const endpoint = { ...tiny, provider: "ollama", url: origin, contextLength: 512 };
  const report = await page.test(endpoint);
  assert.deepEqual([report.error, report.models[0].id], [undefined, "smollm2:latest"]);
  await assertStreams(page, endpoint, "/api/chat");
  // Its /v1 would cut a long prompt silently, so that URL leads to the native API too.
  await assertStreams(page, { ...tiny, url: `${origin}/v1` }, "/api/chat");
  assert.match((await page.test({ ...endpoint, model: "absent" })).error.message, /ollama pull/);

  const hosted = await openAskingPage(t, browser, { host: "hosted.test", records: [] });
  const { error } = await hosted.test(endpoint);
  assert.ok(error.message.includes(`OLLAMA_ORIGINS=${hosted.origin}`), error.message);

  // This model spends more tokens on Thai than the estimate allows, so Ollama has to refuse.
  const records = [1, 2, 3, 4].map((n) => ({
    id: `${n}`,
    text: `Penguins eat ${n} ${"ฏฐฑ".repeat(14)}`,
  }));
  const thai = await openAskingPage(t, browser, { records });
  const requests = await assertStreams(thai, endpoint, "/api/chat", { budget: 2000 });
  assert.equal(requests[0].detail.error.code, "context-overflow");
});

test("a real llama.cpp", async (t) => {
  const origin = await startLocalLlm(t, "llama", { LLM_CTX: "256" });
  if (!origin) return;
  const records = Array.from({ length: 10 }, (_, n) => ({
    id: `${n}`,
    text: `Penguins eat ${n} fish.`,
  }));
  const page = await openAskingPage(t, browser, { records });
  const endpoint = { ...tiny, provider: "llamacpp", url: `${origin}/v1` };
  const report = await page.test(endpoint);
  assert.deepEqual([report.error, report.contextLength], [undefined, 256]);
  await assertStreams(page, endpoint, "/v1/chat/completions");
  await assertStreams(page, { ...endpoint, provider: "anthropic" }, "/v1/messages");

  const overstated = { ...endpoint, contextLength: 4096 };
  const requests = await assertStreams(page, overstated, "/v1/chat/completions", { budget: 2000 });
  assert.equal(requests[0].detail.error.code, "context-overflow");
});
