// What the library says to options that are mistyped.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Library, listModels } from "../../pkg/node/index.js";
import { buildSite } from "../../pkg/node/publish.js";
import { scratchFolder } from "../support/cli.js";

async function open(t, options = { keywordOnly: true }) {
  const library = await Library.open(await scratchFolder(t), options);
  t.after(() => library.close());
  await library.add([
    { id: "a.pdf", text: "The rent is due in May." },
    { id: "b.pdf", text: "The rent is a secret." },
  ]);
  return library;
}

async function answerOf(events) {
  for await (const event of events) if (event.type === "done") return event.answer;
}

function warningsOf(t) {
  const { mock } = t.mock.method(console, "warn", () => {});
  return () => mock.calls.map((call) => call.arguments[0]);
}

test("an unknown key in a filter is refused wherever one is taken, and nothing is sent", async (t) => {
  const library = await open(t);
  const generate = t.mock.fn(() => "An answer.");
  const refusal = { code: "invalid-filter", message: /"filter\.source".*Did you mean "sources"/ };
  // With no value too: the variable that was meant to hold one may be unset.
  for (const filter of [{ source: "a.pdf" }, { source: undefined }]) {
    const options = { filter, endpoint: { generate } };
    await assert.rejects(library.search("rent", { filter }), refusal);
    await assert.rejects(library.list(filter), refusal);
    await assert.rejects(answerOf(library.ask("When is the rent due?", options)), refusal);
    await assert.rejects(library.estimateNotes(options), refusal);
    await assert.rejects(library.writeNotes(options), refusal);
  }
  assert.equal(generate.mock.callCount(), 0);
});

test("any other unknown key gives one warning, and no failure", async (t) => {
  const warnings = warningsOf(t);
  const library = await open(t, { keywordOnly: true, keywordonly: true });
  for (const query of ["rent", "the rent"]) {
    const { hits } = await library.search(query, { limt: 1, analytics() {} });
    assert.equal(hits.length, 2);
  }
  const history = [{ role: "user", content: "Hello", sentAt: 5 }];
  await library.search("rent", { history });
  assert.deepEqual(warnings(), [
    'Citelet: There is no option "keywordonly", so it is ignored. Did you mean "keywordOnly"?',
    'Citelet: There is no option "limt", so it is ignored. Did you mean "limit"?',
    'Citelet: There is no option "analytics", so it is ignored.',
  ]);
});

test("null means none, for the options and for each of them", async (t) => {
  const library = await open(t, { keywordOnly: true, model: null, workers: null });
  assert.deepEqual((await library.add([{ id: "c", text: "No rent." }], null)).added, ["c"]);
  assert.equal((await library.list(null)).length, 3);
  for (const options of [
    null,
    { limit: null, also: null, filter: null },
    { filter: { tags: null } },
  ])
    assert.equal((await library.search("rent", options)).hits.length, 3);
  assert.match((await answerOf(library.ask("When is the rent due?", null))).text, /May/);
});

test("a wrong type names the option, what was wanted and what came", async (t) => {
  const library = await open(t);
  for (const [options, message] of [
    [{ limit: "5" }, /^limit must be a whole number from 0 to \d+, but got the string "5"\.$/],
    [{ limit: 2.5 }, /but got the number 2\.5/],
    [{ rerank: 1 }, /^rerank must be true or false, but got the number 1/],
    [{ mode: "fuzzy" }, /^mode must be one of "keyword", "semantic", "hybrid", but got .*"fuzzy"/],
    [
      { filter: { sources: "a.pdf" } },
      /^filter\.sources must be an array of strings, but got the s/,
    ],
    [{ filter: { tags: ["a", 7] } }, /^filter\.tags\[1\] must be a string, but got the number 7/],
    [{ filter: { from: 2024 } }, /^filter\.from must be .*, but got the number 2024/],
    [{ filter: ["a.pdf"] }, /^filter must be an object, but got an array/],
    [{ filter: new Map([["sources", []]]) }, /^filter must be an object, but got a Map/],
    [{ history: [{ role: "user" }] }, /^history\[0\]\.content must be a string, but got undefined/],
    [{ also: [{}] }, /^also\[0\] must be an open library, but got an object/],
    ["keyword", /^The options must be an object, but got the string "keyword"/],
  ]) {
    await assert.rejects(library.search("rent", options), { code: "invalid-option", message });
    await assert.rejects(answerOf(library.ask("Why?", options)), {
      code: "invalid-option",
      message,
    });
  }
  await assert.rejects(library.list({ sources: 1 }), { code: "invalid-filter" });
  await assert.rejects(library.tag("a.pdf", "x"), { code: "invalid-input", message: /^tags must/ });
  await assert.rejects(buildSite(".", { embed: "yes" }), {
    message: /^embed must be true or false/,
  });
  const { failed } = await library.add([
    { id: "d", text: "Rent.", metadata: { year: {} } },
    { id: "e", text: "Rent." },
  ]);
  assert.deepEqual(failed, [
    {
      source: "d",
      error: {
        code: "invalid-input",
        message:
          "metadata.year must be a string, a finite number, true, false or a valid Date, but got an object.",
      },
    },
  ]);
});

test("model options that make no sense are refused", async (t) => {
  const embedder = { id: "own", embed() {} };
  const senseless = [{ workers: 0 }, { workers: 1.5 }, { runtime: "gpu" }, { model: "" }];
  for (const options of [...senseless, { embedder: {} }, { embedder, model: "e5-small-v2" }])
    await assert.rejects(Library.open(await scratchFolder(t), options), { code: "invalid-option" });
});

test("a wrong type in an endpoint never shows the value", async () => {
  await assert.rejects(listModels({ url: "http://localhost:1", timeout: "sk-secret" }), {
    code: "invalid-endpoint",
    message: "endpoint.timeout must be a number, but got a string.",
  });
});

test("what the first release took still works", async (t) => {
  const warnings = warningsOf(t);
  const library = await open(t, { keywordOnly: "1" });
  assert.equal(library.status.model, undefined);
  assert.match(warnings()[0], /keywordOnly must be true or false/);
  const filter = { sources: new Set(["a.pdf"]) };
  assert.equal((await library.search("rent", { filter })).hits.length, 1);

  const options = { filter };
  const events = library.ask("What about the rent?", options);
  options.filter = { sources: ["b.pdf"] };
  assert.doesNotMatch((await answerOf(events)).text, /secret/);
});
