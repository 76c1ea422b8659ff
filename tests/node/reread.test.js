// Reading again what an older version read.

import assert from "node:assert/strict";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "citelet";
import { zipSync } from "fflate";
import { citelet, scratchFolder } from "../support/cli.js";
import { contentsOf, embedder } from "../support/faults/library.js";
import { EXPORT, NEEDY, PASSWORD, PLAIN } from "../support/first-reader.js";
import { FIXTURES, QUERIES } from "../support/fixtures.js";

const KEYWORDS = { keywordOnly: true };

async function open(t, folder, options = KEYWORDS) {
  const library = await Library.open(folder, options);
  t.after(() => library.close());
  return library;
}

async function oldFolder(t) {
  const folder = await scratchFolder(t);
  await (await Library.import(folder, new Blob([EXPORT]), KEYWORDS)).close();
  return folder;
}

const oldLibrary = async (t, options) => open(t, await oldFolder(t), options);
const outdatedIn = async (library) =>
  (await library.list()).filter(({ outdated }) => outdated).map(({ source }) => source);
const codesOf = (list) =>
  Object.fromEntries(list.map(({ source, error, code }) => [source, error?.code ?? code]));
const found = async (library, query) =>
  (await library.search(query, { mode: "keyword" })).hits.map(({ source }) => source).sort();
const givenOf = ({ source, hash, date, url, tags, metadata, addedBy }) => {
  return { source, hash, date, url, tags, metadata, addedBy };
};
const bytesOf = async (library, source) =>
  Buffer.from(await (await library.original(source)).arrayBuffer());

test("documents are read again, and those that would lose text stay as they were", async (t) => {
  const embedded = [];
  const embed = (texts) => (embedded.push(...texts), embedder.embed(texts));
  const library = await oldLibrary(t, { embedder: { ...embedder, embed } });
  const before = await contentsOf(library);
  assert.deepEqual(await outdatedIn(library), [...PLAIN, ...Object.keys(NEEDY)].sort());

  const states = [];
  const { updated, unchanged, failed } = await library.reread({
    onProgress: ({ source, state }) => source === "notes.md" && states.push(state),
  });
  assert.deepEqual([updated.sort(), unchanged, codesOf(failed)], [PLAIN, [], NEEDY]);
  assert.deepEqual(states, ["queued", "reading", "indexing", "saved"]);
  const needy = (contents) => contents.filter(({ info }) => info.source in NEEDY);
  assert.deepEqual(needy(await contentsOf(library)), needy(before));
  await library.idle();
  assert.deepEqual(embedded, []);

  await t.test("a wrong password changes nothing, and the right one opens them", async () => {
    const filter = { sources: ["locked.eml", "locked.pdf"] };
    assert.deepEqual((await library.reread({ filter, password: "open" })).updated, []);
    const { updated } = await library.reread({ filter, password: PASSWORD });
    assert.deepEqual(updated.sort(), filter.sources);
    assert.deepEqual(await found(library, "salary"), filter.sources);
  });

  await t.test("OCR reads those that had it, and those that lack it", async () => {
    assert.deepEqual((await library.reread({ ocr: true })).failed, []);
    const scans = ["mixed.pdf", "scan.eml", "scan.pdf", "unread-scan.pdf"];
    assert.deepEqual(await found(library, "boiler"), scans);
    assert.deepEqual(await library.reread({ ocr: true }), {
      updated: [],
      unchanged: [],
      failed: [],
    });
  });

  await t.test("all that was given is kept", async () => {
    const given = (contents) => contents.map(({ info, original }) => [givenOf(info), original]);
    assert.deepEqual(given(await contentsOf(library)), given(before));
  });
});

for (const { version, folder, contents } of FIXTURES.filter((old) => old.version === "1")) {
  test(`a released library of version ${version} is read again`, async (t) => {
    const copy = await scratchFolder(t);
    await cp(folder, copy, { recursive: true });
    const reader = await open(t, copy, { ...KEYWORDS, readOnly: true });
    await assert.rejects(reader.reread(), { code: "read-only" });

    const library = await open(t, copy);
    const files = contents.filter(({ original }) => original).map(({ info }) => info.source);
    assert.deepEqual((await library.reread()).updated.sort(), files);
    assert.deepEqual(await outdatedIn(library), []);
    assert.deepEqual(
      (await library.list()).map(givenOf),
      contents.map(({ info }) => givenOf(info)),
    );
    for (const [query, source] of QUERIES)
      assert.equal((await library.search(query, { mode: "keyword" })).hits[0]?.source, source);
    await library.idle();
    assert.deepEqual((await Library.repair(copy)).damaged, []);
  });
}

test("an abort keeps what was saved, and the next call does the rest", async (t) => {
  const library = await oldLibrary(t);
  const [control, saved] = [new AbortController(), []];
  const onProgress = ({ source, state }) =>
    state === "saved" && (saved.push(source), control.abort());
  await assert.rejects(library.reread({ signal: control.signal, onProgress }), {
    code: "cancelled",
  });
  const { updated } = await library.reread();
  assert.ok(saved.length > 0 && updated.length > 0);
  assert.deepEqual([...saved, ...updated].sort(), PLAIN);
});

test("a document that is removed, replaced or tagged meanwhile stays so", async (t) => {
  const changes = {
    removed: [(library) => library.remove("notes.md"), (info) => !info],
    tagged: [(library) => library.tag("notes.md", ["new"]), ({ tags }) => `${tags}` === "new"],
    replaced: [
      (library) => library.add([{ id: "notes.md", text: "Other." }]),
      ({ format }) => format === "record",
    ],
  };
  for (const [name, [change, holds]] of Object.entries(changes)) {
    const library = await oldLibrary(t);
    const filter = { sources: ["notes.md"] };
    let changing;
    const onProgress = ({ state }) => state === "reading" && (changing ??= change(library));
    const { failed } = await library.reread({ filter, onProgress });
    await changing;
    assert.deepEqual(failed, [], name);
    assert.ok(holds((await library.list(filter))[0]), name);
  }
});

test("a misspelt filter is refused", async (t) => {
  const library = await oldLibrary(t);
  await assert.rejects(library.reread({ filter: { source: "a" } }), { code: "invalid-filter" });
  await assert.rejects(library.reread({ onProgress: 1 }), { code: "invalid-option" });
});

test("without its original, a document is read again by adding it with reread", async (t) => {
  const [folder, out] = [await oldFolder(t), await scratchFolder(t)];
  assert.equal((await citelet(["publish", folder, "--out", out, "--keyword-only"])).status, 0);
  const library = await open(t, join(out, "library"));
  const { failed } = await library.reread();
  assert.deepEqual(new Set(Object.values(codesOf(failed))), new Set(["no-original"]));

  const whole = await open(t, folder);
  const paths = ["notes.md", "scan.pdf"];
  const files = paths.map((path) => ({ path, data: () => bytesOf(whole, path) }));
  assert.deepEqual((await library.add(files)).unchanged.sort(), paths);
  const { updated, unchanged, kept } = await library.add(files, { reread: true });
  assert.deepEqual([updated, unchanged], [["notes.md"], ["scan.pdf"]]);
  assert.deepEqual(codesOf(kept), { "scan.pdf": "needs-ocr" });
  const [notes] = await library.list({ sources: ["notes.md"] });
  assert.deepEqual([notes.outdated, notes.metadata], [undefined, { shelf: "3" }]);
});

test("citelet index reads outdated files unasked, and only once", async (t) => {
  const [docs, out] = [await scratchFolder(t), await oldFolder(t)];
  const library = await open(t, out, { ...KEYWORDS, readOnly: true });
  for (const source of await outdatedIn(library)) {
    const bytes = await bytesOf(library, source);
    const [name, inner] = source.split("/");
    await writeFile(join(docs, name), inner ? zipSync({ [inner]: bytes }) : bytes);
  }
  const index = (...flags) => citelet(["index", docs, "--out", out, "--keyword-only", ...flags]);
  const countsOf = ({ status, json }) => [status, json.updated, json.unchanged, json.removed];

  const first = await index();
  assert.deepEqual(countsOf(first), [0, 5, 5, 0]);
  assert.deepEqual(codesOf(first.json.warnings.filter(({ source }) => source in NEEDY)), NEEDY);
  assert.deepEqual(countsOf(await index()), [0, 0, 10, 0]);
  assert.deepEqual(countsOf(await index("--password", PASSWORD)), [0, 2, 8, 0]);
  assert.deepEqual(countsOf(await index("--reread")), [2, 0, 7, 0]);
  assert.deepEqual(await found(library, "boiler"), ["mixed.pdf", "scan.eml", "scan.pdf"]);
});

test("citelet index --reread needs no files, and removes nothing", async (t) => {
  const out = await oldFolder(t);
  const index = (to, ...flags) => citelet(["index", "--out", to, "--keyword-only", ...flags]);
  const { status, json } = await index(out, "--reread");
  assert.deepEqual([status, json.updated, json.documents], [2, 5, 11]);
  assert.deepEqual(codesOf(json.failures), NEEDY);
  assert.equal((await index(out)).json.error.code, "usage");
  assert.equal((await index(join(out, "none"), "--reread")).json.error.code, "library-not-found");
});

test("a saved hit is located in the document's new text", async (t) => {
  const library = await open(t, await scratchFolder(t));
  const rows = Array.from({ length: 120 }, (_, n) => `| Item ${n} | ${n * 7} |`).join("\n");
  const table = `| Kind | Cost |\n|---|---|\n${rows}`;
  await library.add([{ id: "prices", format: "markdown", text: table }]);
  const [hit] = (await library.search("833", { mode: "keyword" })).hits;
  assert.ok(hit.lead > 0);

  await library.add([{ id: "prices", format: "markdown", text: `Draft.\n\n${table}` }]);
  assert.deepEqual(await library.locate(hit), {
    start: hit.start + 8,
    end: hit.end + 8,
    exact: true,
  });
  assert.equal(await library.locate({ source: "prices", text: "Not in it at all." }), undefined);
  await assert.rejects(library.locate({ ...hit, source: "other" }), { code: "document-not-found" });
  for (const bad of [undefined, { source: "prices" }, { ...hit, start: -1 }])
    await assert.rejects(library.locate(bad), { code: "invalid-input" });
});

test("another chunking cuts a file again, once, and keeps its details", async (t) => {
  const library = await Library.open(await scratchFolder(t), { keywordOnly: true });
  t.after(() => library.close());
  const file = { path: "talk.txt", data: new TextEncoder().encode("We spoke of dogs.") };
  await library.add([{ ...file, metadata: { room: "north" } }]);
  const states = [];
  const onProgress = ({ state }) => states.push(state);
  assert.equal((await library.add([file], { chunking: "topics" })).updated.length, 1);
  assert.deepEqual((await library.list())[0].metadata, { room: "north" });
  await library.add([file], { chunking: "topics", onProgress });
  assert.deepEqual([states.at(-1), states.includes("indexing")], ["unchanged", false]);
});
