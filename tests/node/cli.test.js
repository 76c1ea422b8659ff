// index, search, eval and serve, with the real model.

import assert from "node:assert/strict";
import { readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { serveApp } from "../support/app.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { dumpFolder, storedText } from "../support/faults/scenarios.js";

const FILES = {
  "docs/lease.md":
    "# Lease\n\n## Termination\n\nEither party may end the tenancy with sixty days of notice.\n",
  "docs/garden/roses.html":
    "<title>Roses</title><main><p>Prune the bushes in early spring.</p></main>",
  "docs/pets.txt": "Dogs and cats are welcome in the building.\n",
  "docs/.hidden.txt": "Never indexed.",
};

const counts = ({ json: { added, updated, removed, failed } }) => [added, updated, removed, failed];
const sources = ({ json }) => json.hits.map(({ source }) => source);
const ran = ({ json }) =>
  json.trace.stages.filter(({ skipped }) => !skipped).map(({ name }) => name);

test("index mirrors a folder, and search finds by word and by meaning", async (t) => {
  const root = await scratchFolder(t, { ...FILES, "docs/out/notes.bin": "mine" });
  const [docs, out] = [join(root, "docs"), join(root, "docs/out")];
  const index = () => citelet(["index", docs, "--out", out]);
  const search = (...args) => citelet(["search", out, ...args]);
  await symlink(docs, join(docs, "garden/loop"));
  assert.deepEqual(counts(await index()), [3, 0, 0, 0]);

  const byMeaning = await search("can I keep a puppy?");
  assert.equal(sources(byMeaning)[0], "pets.txt");
  assert.ok(ran(byMeaning).includes("fusion"));
  assert.deepEqual(sources(await search("pruning", "--mode", "keyword")), ["garden/roses.html"]);
  assert.deepEqual(sources(await search("puppy", "--folder", "garden")), ["garden/roses.html"]);

  const { json } = await search("How much notice must I give?", "--rerank", "--limit", "1");
  assert.deepEqual(
    json.hits.map(({ title, headings }) => [title, headings]),
    [["Lease", ["Lease", "Termination"]]],
  );
  assert.equal(json.evidence.basis, "reranker");
  assert.notEqual(json.evidence.verdict, "none");
  assert.equal(
    (await search("Who painted the Mona Lisa?", "--rerank")).json.evidence.verdict,
    "none",
  );

  const manifest = await readFile(join(out, "manifest.citelet"));
  assert.deepEqual(counts(await index()), [0, 0, 0, 0]);
  assert.deepEqual(await readFile(join(out, "manifest.citelet")), manifest);

  await writeFile(join(docs, "lease.md"), FILES["docs/lease.md"].replace("sixty", "ninety"));
  await rm(join(docs, "pets.txt"));
  await writeFile(join(docs, "broken.pdf"), "%PDF-1.7 and nothing more");
  await writeFile(join(docs, "new.txt"), "Bicycles go in the cellar.");
  const changed = await index();
  assert.deepEqual([changed.status, ...counts(changed)], [2, 1, 1, 1, 1]);
  assert.equal(changed.json.failures[0].source, "broken.pdf");
  assert.deepEqual(sources(await search("sixty dogs", "--mode", "keyword")), []);
  const stored = storedText(await dumpFolder(out));
  assert.match(stored, /ninety/);
  assert.doesNotMatch(stored, /sixty|Dogs/);
  assert.deepEqual((await readdir(out)).sort(), ["blobs", "manifest.citelet", "notes.bin"]);
});

test("with several paths a source starts with each one's name; without vectors search is by keyword", async (t) => {
  const root = await scratchFolder(t, FILES);
  const out = join(root, "out");
  await citelet([
    "index",
    join(root, "docs/garden"),
    join(root, "docs/pets.txt"),
    "--out",
    out,
    "--keyword-only",
  ]);
  const found = await citelet(["search", out, "bushes dogs"]);
  assert.deepEqual(sources(found).sort(), ["garden/roses.html", "pets.txt"]);
  assert.ok(!ran(found).includes("vector"));
});

test("a failure exits 1 with a code, and creates nothing", async (t) => {
  const root = await scratchFolder(t, FILES);
  const [docs, out] = [join(root, "docs"), join(root, "out")];
  const expect = async (code, ...args) => {
    const { status, json } = await citelet(args);
    assert.deepEqual([status, json.error.code], [1, code], args.join(" "));
  };
  await expect("usage", "index", docs);
  await expect("usage", "index", docs, "--out", docs);
  await expect("not-found", "index", join(root, "missing"), "--out", out);
  await expect("library-not-found", "search", out, "dogs");
  await expect("library-not-found", "serve", out);
  assert.deepEqual(await readdir(root), ["docs"]);
  await citelet(["index", docs, "--out", out, "--keyword-only"]);
  await expect("invalid-option", "search", out, "dogs", "--mode", "fuzzy");
  await expect("usage", "search", out, "dogs", "--limit", "many");
  await expect("invalid-filter", "search", out, "dogs", "--from", "yesterday");
});

test("eval scores a BEIR folder and a user's own questions", async (t) => {
  const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\r\n`).join("");
  const root = await scratchFolder(t, {
    ...FILES,
    "beir/corpus.jsonl": lines(
      { _id: "a", text: "Rent" },
      { _id: "b", title: "", text: "Rent is due monthly." },
      { _id: "c", text: "" },
    ),
    "beir/queries.jsonl": `\ufeff${lines({ _id: "1", text: "rent" }, { _id: "unjudged", text: "rain" })}`,
    "beir/qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\tb\t1\n1\ta\t0\n",
    "own.jsonl": lines(
      { question: "notice", sources: ["lease.md"], answer: "sixty days" },
      { question: "volcano", sources: [] },
    ),
    "wide.jsonl": Buffer.from(`\ufeff${lines({ question: "notice", sources: [] })}`, "utf16le"),
    "typo.jsonl": lines({ question: "notice", sources: ["leese.md"] }),
  });
  const at = (path) => join(root, path);
  const env = { CITELET_CACHE: at("cache") };
  const { json } = await citelet(["eval", at("beir"), "--mode", "keyword", "--run", at("run")], {
    env,
  });
  assert.deepEqual([json.questions, json.mrr10, json.ndcg10.toFixed(4)], [1, 0.5, "0.6309"]);
  assert.equal(await readFile(at("run"), "utf8"), "1 Q0 a 1 2 citelet\n1 Q0 b 2 1 citelet\n");

  await citelet(["index", at("docs"), "--out", at("out"), "--keyword-only"]);
  const own = (await citelet(["eval", at("out"), "--questions", at("own.jsonl")])).json;
  assert.deepEqual(
    [own.stages.at(-1).name, own.stages.at(-1).answered, own.unanswerable.none],
    ["prompt", 1, 1],
  );
  const { error } = (await citelet(["eval", at("out"), "--questions", at("typo.jsonl")])).json;
  assert.match(error.message, /line 1: .*leese\.md/);
  const wide = (await citelet(["eval", at("out"), "--questions", at("wide.jsonl")])).json.error;
  assert.equal(wide.code, "invalid-dataset");
  assert.match(wide.message, /wide\.jsonl.*utf-8/);
});

test("serve gives the app and the library, to this machine's own names alone", async (t) => {
  const root = await scratchFolder(t, { ...FILES, "out/private.txt": "mine" });
  await citelet(["index", join(root, "docs"), "--out", join(root, "out"), "--keyword-only"]);
  const { url, close } = await serveApp([join(root, "out")]);
  t.after(close);
  const status = (path, headers) =>
    new Promise((resolve) =>
      get(url, { path, headers }, (response) => resolve(response.resume().statusCode)),
    );
  assert.match(await (await fetch(url)).text(), /<title>Citelet/);
  assert.deepEqual(await (await fetch(`${url}config.json`)).json(), { library: "library/" });
  assert.equal(await status("/library/manifest.citelet"), 200);
  assert.equal(await status("/library/private.txt"), 404);
  assert.equal(await status("/citelet/..%2fpackage.json"), 404);
  assert.equal(await status("/library/manifest.citelet", { host: "example.com" }), 403);
  const { hits } = (await citelet(["search", `${url}library/`, "tenancy notcie"])).json;
  assert.equal(hits[0].source, "lease.md");
});
