// The Library class on a folder.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { citelet, CLI, scratchFolder } from "../support/cli.js";

function countingEmbedder() {
  const passages = [];
  async function embed(texts, purpose) {
    if (purpose === "passage") passages.push(...texts);
    return texts.map((text) => Array.from("aeiourst", (letter) => text.split(letter).length));
  }
  return { id: "letters", embed, passages };
}

async function open(t, folder, options) {
  const library = await Library.open(folder, options);
  t.after(() => library.close());
  return library;
}

const records = (prefix, count) =>
  Array.from({ length: count }, (_, n) => ({ id: `${prefix}${n}`, text: `Word ${prefix} ${n}.` }));

test("each file reports its own progress, and a bad one fails alone", async (t) => {
  const library = await open(t, await scratchFolder(t), { keywordOnly: true });
  const states = {};
  const onProgress = ({ source, state }) => (states[source] ??= []).push(state);
  const good = new File(["# Title\n\nSome text."], "good.md");
  const unreadable = { path: "gone.txt", data: () => Promise.reject(new Error("It was moved.")) };
  const result = await library.add([new File([], "empty.txt"), good, unreadable], { onProgress });
  assert.deepEqual(states["good.md"], ["queued", "reading", "indexing", "saved"]);
  assert.deepEqual(
    Object.fromEntries(result.failed.map(({ source, error }) => [source, error.code])),
    {
      "empty.txt": "empty-file",
      "gone.txt": "unreadable-file",
    },
  );
  assert.equal(library.status.documents, 1);
  assert.deepEqual((await library.add([good, good])).unchanged, ["good.md", "good.md"]);
  assert.equal(await (await library.original("good.md")).text(), await good.text());
  await assert.rejects(library.add([{ id: 1 }]), { code: "invalid-input" });
  await assert.rejects(library.read("other.md"), { code: "document-not-found" });
  await assert.rejects(library.add([good], { signal: AbortSignal.abort() }), { code: "cancelled" });
  await library.close();
  await assert.rejects(library.search("text"), { code: "closed" });
});

test("calls of add commit together, and each keeps its own result", async (t) => {
  const library = await open(t, await scratchFolder(t), { keywordOnly: true });
  const before = library.status.generation;
  const results = await Promise.all(records("a", 200).map((record) => library.add([record])));
  assert.ok(results.every(({ added }, n) => added.join() === `a${n}`));
  assert.equal(library.status.generation, before + 1);

  const [older, unsendable, newer] = await Promise.all([
    library.add([{ id: "b", text: "Older." }]),
    library.add([{ id: "c", text: "Odd.", metadata: { key: () => {} } }]),
    library.add([{ id: "b", text: "Newer." }]),
  ]);
  assert.deepEqual([older.added, unsendable.failed.length, newer.updated], [["b"], 1, ["b"]]);
  assert.equal((await library.read("b")).blocks[0].text, "Newer.");
});

test("calls of add take turns to read two files, and are cancelled apart", async (t) => {
  const library = await open(t, await scratchFolder(t), { keywordOnly: true });
  const opened = [];
  const file = (path, bytes = Buffer.from("Text.")) => ({
    path,
    data: async () => (opened.push(path), bytes),
  });
  const never = new Promise(() => {});
  const [stuck, waiting] = [new AbortController(), new AbortController()];
  const cancelled = (inputs, { signal }) =>
    assert.rejects(library.add(inputs, { signal }), { code: "cancelled" });
  const first = cancelled([file("stuck 1", never), file("stuck 2", never)], stuck);
  const second = cancelled([file("waiting")], waiting);
  const many = library.add(Array.from({ length: 20 }, (_, n) => file(`many ${n}`)));
  const one = library.add([file("one")]);

  await library.add(records("a", 1));
  waiting.abort();
  await second;
  assert.deepEqual(opened, ["stuck 1", "stuck 2"]);
  stuck.abort();
  await first;
  assert.deepEqual([(await many).added.length, (await one).added], [20, ["one"]]);
  assert.deepEqual(opened.slice(2, 5), ["many 0", "many 1", "one"]);
  assert.equal(library.status.documents, 22);
});

test("a reopened and an imported library give the same hits, and embed nothing again", async (t) => {
  const root = await scratchFolder(t);
  const embedder = countingEmbedder();
  const first = await open(t, join(root, "first"), { embedder });
  await first.add(records("a", 50));
  await first.idle();
  const essence = async (library) =>
    (await library.search("word 7")).hits.map(({ id, score }) => [id, score]);
  const [expected, zip] = [await essence(first), await first.export()];
  await first.close();

  const imported = await Library.import(join(root, "second"), zip, { embedder });
  t.after(() => imported.close());
  for (const library of [await open(t, join(root, "first"), { embedder }), imported]) {
    await library.idle();
    assert.deepEqual(await essence(library), expected);
  }
  assert.equal(embedder.passages.length, 50);
  await assert.rejects(Library.import(join(root, "first"), zip), { code: "library-exists" });
  await assert.rejects(Library.import(join(root, "third"), zip.slice(0, 500)), {
    code: "not-a-library",
  });
  await Library.delete(join(root, "second"));
  assert.ok(!existsSync(join(root, "second")));
});

test("embedding pauses, reports a failure, and resumes", async (t) => {
  let isBroken = true;
  const { id, embed, passages } = countingEmbedder();
  const embedder = {
    id,
    embed: (...args) => (isBroken ? Promise.reject(new Error("Out of order.")) : embed(...args)),
  };
  const library = await open(t, await scratchFolder(t), { embedder });
  library.pause();
  await library.add(records("a", 40));
  await library.idle();
  assert.deepEqual([library.status.embedding, library.status.pending], ["paused", 40]);
  library.resume();
  await assert.rejects(library.idle(), /Out of order/);
  assert.equal(library.status.embedding, "failed");
  isBroken = false;
  library.resume();
  await library.idle();
  assert.deepEqual(
    [library.status.embedding, library.status.pending, passages.length],
    ["idle", 0, 40],
  );
});

test("while embedding is paused, a question embeds its hits only if told to", async (t) => {
  const embedder = countingEmbedder();
  const library = await open(t, await scratchFolder(t), { embedder });
  library.pause();
  await library.add(records("a", 40));
  assert.equal((await library.search("word")).evidence.basis, "keywords");
  assert.equal(embedder.passages.length, 0);
  const { evidence } = await library.search("word", { embedBudget: 600_000 });
  assert.deepEqual([evidence.basis, embedder.passages.length], ["similarity", 32]);
  library.resume();
  await library.idle();
  assert.deepEqual([library.status.pending, embedder.passages.length], [0, 40]);
});

test("two writers lose none of each other's documents, and a query spans libraries", async (t) => {
  const root = await scratchFolder(t);
  const [one, other, apart] = await Promise.all(
    ["shared", "shared", "apart"].map((name) => open(t, join(root, name), { keywordOnly: true })),
  );
  const addSingly = async (library, prefix) => {
    for (const record of records(prefix, 12)) await library.add([record]);
  };
  await Promise.all([addSingly(one, "a"), addSingly(other, "b"), apart.add(records("c", 1))]);
  const { hits } = await one.search("word", { limit: 100, also: [apart] });
  assert.equal(hits.length, 25);
  assert.equal(hits.find(({ source }) => source === "c0").library, apart.name);
});

test("a killed run keeps what it reported as saved, and the next run finishes", async (t) => {
  const files = Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [`docs/${n}.txt`, `Word ${n}.`]),
  );
  const root = await scratchFolder(t, files);
  const args = ["index", join(root, "docs"), "--out", join(root, "out"), "--keyword-only"];
  const run = spawn(process.execPath, [CLI, ...args]);
  let log = "";
  run.stderr.on("data", (text) => (log += text).includes("saved") && run.kill("SIGKILL"));
  await once(run, "close");
  const saved = Array.from(log.matchAll(/^saved (.+)\n/gm), ([, source]) => source);
  const listed = (await (await open(t, join(root, "out"), { readOnly: true })).list()).map(
    ({ source }) => source,
  );
  assert.ok(saved.length > 0 && saved.every((source) => listed.includes(source)));
  assert.equal((await citelet(args)).json.documents, 300);
});
