// A scripted LLM server that speaks all three protocols: OpenAI's, Anthropic's and Ollama's.

import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const PROTOCOLS = {
  "/chat/completions": "openai",
  "/messages": "anthropic",
  "/api/chat": "ollama",
};

/** The `{ id, file, text }` of each source in a prompt, by id. The best passage has the lowest. */
export function sourcesIn(prompt) {
  return [...prompt.matchAll(/<source id="(\d+)" file="([^"]*)"[^>]*>\n(.*?)\n<\/source>/gs)]
    .map(([, id, file, text]) => ({ id: Number(id), file, text }))
    .toSorted((a, b) => a.id - b.id);
}

/** The default script: the first sentence of the best source, cited. It merges and rewrites too. */
export function citeFirstSource({ sources: [best], prompt }) {
  if (best) return `${best.text.match(/[^\n]+?(?=[.!?](?:\s|$)|\n|$)/)[0]} [${best.id}].`;
  const findings = [...prompt.matchAll(/<finding[^>]*>\n(.*?)\n<\/finding>/gs)];
  if (findings.length > 0) return findings.map(([, text]) => text).join(" ");
  return prompt.match(/^Question: (.*)$/m)?.[1] ?? "OK";
}

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const named = (value) => `event: ${value.type}\n${data(value)}`;
const line = (value) => `${JSON.stringify(value)}\n`;
const choice = (delta, reason = null) => data({ choices: [{ delta, finish_reason: reason }] });
const block = (delta) => named({ type: "content_block_delta", index: 0, delta });

const FRAMES = {
  openai: {
    reasoning: (text) => choice({ reasoning_content: text }),
    text: (text) => choice({ content: text }),
    end: (capped) => `${choice({}, capped ? "length" : "stop")}data: [DONE]\n\n`,
  },
  anthropic: {
    reasoning: (thinking) => block({ type: "thinking_delta", thinking }),
    text: (text) => block({ type: "text_delta", text }),
    end: (capped) =>
      named({ type: "message_delta", delta: { stop_reason: capped ? "max_tokens" : "end_turn" } }) +
      named({ type: "message_stop" }),
  },
  ollama: {
    reasoning: (thinking) => line({ message: { content: "", thinking }, done: false }),
    text: (content) => line({ message: { content }, done: false }),
    end: (capped) => line({ done: true, done_reason: capped ? "length" : "stop" }),
  },
};

const pieces = (text = []) => (Array.isArray(text) ? text : text.split(/(?<= )/));
const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text).join("") : content;

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

async function play(script, protocol, response) {
  const { status, body, headers, text, reasoning, raw, delay = 0, end = "stop" } = script;
  if (status) return sendJson(response, status, body ?? "", headers);
  const frames = FRAMES[protocol];
  const writes = raw ?? [
    ...pieces(reasoning).map(frames.reasoning),
    ...pieces(text).map(frames.text),
  ];
  const type = protocol === "ollama" ? "application/x-ndjson" : "text/event-stream";
  response.setHeader("content-type", type);
  for (const write of writes) {
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(write, resolve));
    if (delay) await sleep(delay);
  }
  if (end === "break") await sleep(50).then(() => response.destroy());
  else if (end !== "hang") response.end(raw ? "" : frames.end(end === "length"));
}

/** A vector of word counts, in which "vacation" is "leave". */
function embedWords(text) {
  const vector = Array.from({ length: 64 }, () => 0);
  for (const word of text
    .toLowerCase()
    .replaceAll("vacation", "leave")
    .match(/\w{4,}/g) ?? [])
    vector[[...word].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 64, 0)]++;
  return vector;
}

function describeModels(path, models, contextLength) {
  if (path === "/api/tags") return { models: models.map((name) => ({ name })) };
  if (path === "/api/ps") return { models: [] };
  if (path === "/api/show") return { model_info: { "llama.context_length": contextLength } };
  if (!path.endsWith("/v1/models")) return undefined;
  return { data: models.map((id) => ({ id, context_length: contextLength })) };
}

/**
 * Starts the server on a free port of 127.0.0.1. `url` is the base for OpenAI's and Anthropic's
 * protocols, and `origin` that for Ollama's. `requests` records everything but preflights, and
 * `chats` the chat requests, each `{ path, headers, body, protocol, prompt, sources, closed }`.
 * `embedded` has the texts that were sent to be embedded.
 *
 * `reply`, which can also be set later, is a script or a function from a chat request to one:
 *
 *   "text"                       streamed word by word
 *   { text, reasoning, delay }   each a string or its pieces, with milliseconds between them
 *   { text, end }                "stop", "length", "break" (the connection) or "hang"
 *   { raw }                      these very writes
 *   { status, body, headers }    a plain reply
 */
export async function startEndpoint({
  reply = citeFirstSource,
  models = ["scripted"],
  contextLength = 8192,
  cors = true,
  apiKey,
} = {}) {
  const endpoint = { reply, model: models[0], requests: [], chats: [], embedded: [] };

  async function serve(request, response) {
    const { method, headers } = request;
    if (cors) {
      response.setHeader("access-control-allow-origin", "*");
      const asked = headers["access-control-request-headers"];
      if (asked) response.setHeader("access-control-allow-headers", asked);
    }
    if (method === "OPTIONS") return response.writeHead(204).end();
    const text = Buffer.concat(await request.toArray()).toString();
    const path = request.url.split("?")[0];
    const record = { method, path, headers, body: text ? JSON.parse(text) : undefined };
    endpoint.requests.push(record);

    const key = headers["x-api-key"] ?? headers["api-key"] ?? headers.authorization?.slice(7);
    if (apiKey && key !== apiKey) {
      return sendJson(response, 401, { error: { message: `Incorrect API key provided: ${key}` } });
    }
    const listing = describeModels(path, models, contextLength);
    if (listing) return sendJson(response, 200, listing);
    if (path.endsWith("/embeddings")) {
      endpoint.embedded.push(...record.body.input);
      const vectors = record.body.input.map((one, index) => ({
        index,
        embedding: embedWords(one),
      }));
      return sendJson(response, 200, { data: vectors });
    }
    const protocol = Object.entries(PROTOCOLS).find(([ending]) => path.endsWith(ending))?.[1];
    if (!protocol || method !== "POST") return sendJson(response, 404, { error: "Not found" });

    const { system, messages } = record.body;
    const contents = [system, ...messages.map((message) => message.content)];
    const prompt = contents.filter(Boolean).map(textOf).join("\n\n");
    const closed = new Promise((resolve) => response.on("close", resolve));
    Object.assign(record, { protocol, prompt, sources: sourcesIn(prompt), closed });
    endpoint.chats.push(record);
    const { reply: current } = endpoint;
    const script = typeof current === "function" ? await current(record) : current;
    await play(typeof script === "string" ? { text: script } : script, protocol, response);
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => response.destroy(error));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  function close() {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(() => resolve()));
  }
  return Object.assign(endpoint, { origin, url: `${origin}/v1`, close });
}
