// What `citelet publish` puts in its folder, and what it leaves alone.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { citelet, scratchFolder } from "../support/cli.js";
import { textIn } from "../support/faults/scenarios.js";

const FILES = {
  "docs/lease.html": "<title>Lease</title><!-- HIDDEN-REMARK --><p>Give sixty days of notice.</p>",
  "docs/merger.txt": "The zebra merger is confidential.\n",
  "docs/pets.txt": "Dogs and cats are welcome.\n",
};

const publish = (from, out, ...flags) => citelet(["publish", from, "--out", out, ...flags]);

/** The bytes of each file in the published library. */
async function libraryIn(out) {
  const blobs = (await readdir(join(out, "library/blobs"))).map((name) => `blobs/${name}`);
  const read = async (path) => [path, await readFile(join(out, "library", path))];
  return new Map(await Promise.all([...blobs, "manifest.citelet"].map(read)));
}

const holds = async (out, text) => textIn([...(await libraryIn(out)).values()]).includes(text);

test("a library's originals go in only when asked for, and can be taken back", async (t) => {
  const root = await scratchFolder(t, { ...FILES, "out/CNAME": "mine", "out/library/a.txt": "" });
  const [docs, library, out] = ["docs", "library", "out"].map((name) => join(root, name));
  await citelet(["index", docs, "--out", library, "--keyword-only"]);

  const dry = await publish(library, out, "--dry-run");
  assert.match(
    dry.stderr,
    /public.*3 documents\.\n {2}lease\.html\n {2}merger\.txt\n {2}pets\.txt/,
  );
  assert.deepEqual((await readdir(out)).sort(), ["CNAME", "library"]);

  assert.match(
    (await publish(library, out, "--originals", "--name", "Office")).stderr,
    /So are the original/,
  );
  assert.ok(await holds(out, "HIDDEN-REMARK"));
  const { status, json, stderr } = await publish(library, out);
  assert.deepEqual([status, json.kind, json.originals], [0, "library", false]);
  assert.match(stderr, /original files are left out/);
  assert.ok(!(await holds(out, "HIDDEN-REMARK")));
  assert.equal(
    (await citelet(["search", join(out, "library"), "notice"])).json.hits[0].title,
    "Lease",
  );

  assert.equal(JSON.parse(await readFile(join(out, "manifest.webmanifest"))).name, "Office");
  const has = (path) => existsSync(join(out, path));
  assert.deepEqual(["CNAME", "library/a.txt", "citelet/models"].map(has), [true, true, false]);
});

test("publishing again touches only what changed, and nothing that is not its own", async (t) => {
  const root = await scratchFolder(t, { ...FILES, "taken/index.html": "mine" });
  const [docs, out] = [join(root, "docs"), join(root, "docs/out")];
  const again = () => publish(docs, out, "--keyword-only");
  assert.deepEqual((await again()).json.sources, ["lease.html", "merger.txt", "pets.txt"]);
  const first = await libraryIn(out);

  await utimes(join(docs, "pets.txt"), 1e9, 1e9);
  const { mtimeMs } = await stat(join(out, "library/manifest.citelet"));
  const { written, deleted } = (await again()).json;
  assert.deepEqual([written, deleted], [0, 0]);
  assert.equal((await stat(join(out, "library/manifest.citelet"))).mtimeMs, mtimeMs);

  // A file that can no longer be read must not stay public in its earlier version.
  await writeFile(join(docs, "merger.txt"), "%PDF-1.4 cut short");
  const withdrawn = await again();
  assert.deepEqual([withdrawn.status, withdrawn.json.documents], [2, 2]);
  assert.ok(!(await holds(out, "zebra")) && !(await holds(out, "merger")));
  assert.ok(
    [...(await libraryIn(out)).keys()].some((path) => path.startsWith("blobs/") && first.has(path)),
  );
  await rm(join(docs, "merger.txt"));

  await writeFile(join(out, "icon.svg"), "edited");
  assert.equal((await again()).json.error.code, "output-conflict");
  assert.equal(String(await readFile(join(out, "icon.svg"))), "edited");

  await rm(out, { recursive: true });
  const { error } = (await publish(docs, join(root, "taken"), "--keyword-only")).json;
  assert.equal(error.code, "output-conflict");
  assert.deepEqual(await readdir(join(root, "taken")), ["index.html"]);
  assert.equal((await publish(docs, root)).json.error.code, "usage");
  assert.equal((await publish(join(root, "nowhere"), out)).json.error.code, "not-found");
});

test("a site is published by its cleaned pages, which link back to it", async (t) => {
  const page = (title, body) =>
    `<title>${title}</title><nav>MENU-ITEM</nav><main><h1>${title}</h1><p>${body}</p></main>`;
  const site = await scratchFolder(t, {
    "index.html": page("Home", "Welcome to the manual."),
    "guide/setup.html": page("Setup", "Turn the crank twice."),
    "draft.html": `<meta name="robots" content="noindex">${page("Draft", "The zebra merger.")}`,
  });
  const out = join(site, "ask/app");
  const urlAfter = async (...flags) => {
    const { json } = await publish(site, out, "--keyword-only", ...flags);
    assert.deepEqual([json.kind, json.sources], ["site", ["guide/setup.html", "index.html"]]);
    return (await citelet(["search", join(out, "library"), "crank"])).json.hits[0].url;
  };
  assert.equal(await urlAfter(), "../../guide/setup.html");
  assert.equal(
    await urlAfter("--base-url", "https://example.org/docs"),
    "https://example.org/docs/guide/setup.html",
  );
  assert.ok(!(await holds(out, "MENU-ITEM")) && !(await holds(out, "zebra")));
});
