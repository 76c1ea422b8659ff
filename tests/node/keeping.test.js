// What a command or a call must not remove, and what it must.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cp, mkdir, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "citelet";
import { zipSync } from "fflate";
import { CLI, citelet, scratchFolder } from "../support/cli.js";
import { pdf, text } from "../support/pdf.js";
import { SITE } from "../support/site.js";

const DOCS = { "a.txt": "Alder.", "deep/b.txt": "Birch." };
const index = (docs, out, flags = [], env = {}) =>
  citelet(["index", docs, "--out", out, "--keyword-only", ...flags], { env });
const zipOf = (files) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([path, data]) => [path, Buffer.from(data)])),
  );

async function using(folder, work) {
  const library = await Library.open(folder, { keywordOnly: true });
  return work(library).finally(() => library.close());
}
const sourcesOf = async (library) => (await library.list()).map(({ source }) => source);

/** The environment of a command in which `script` has changed `fs`. Root may read any folder. */
async function withFileSystem(t, script) {
  const patch = `const fs = require("node:fs"); ${script}; require("node:module").syncBuiltinESMExports();`;
  const folder = await scratchFolder(t, { "patch.cjs": patch });
  return { NODE_OPTIONS: `--require ${join(folder, "patch.cjs")}` };
}

test("a folder that is unreadable or empty loses nothing", async (t) => {
  const [docs, out] = [await scratchFolder(t, DOCS), await scratchFolder(t)];
  await index(docs, out);
  const denying = (path) =>
    withFileSystem(
      t,
      `const { readdir } = fs.promises;
      fs.promises.readdir = async (path, ...rest) => {
        if (path === ${JSON.stringify(path)}) throw Object.assign(new Error("denied"), { code: "EACCES" });
        return readdir(path, ...rest);
      }`,
    );
  assert.equal(
    (await index(docs, out, [], await denying(docs))).json.error.code,
    "unreadable-file",
  );
  const inPart = await index(docs, out, [], await denying(join(docs, "deep")));
  assert.deepEqual([inPart.status, inPart.json.removed], [2, 0]);

  await rm(docs, { recursive: true });
  await mkdir(docs);
  const { status, json } = await index(docs, out);
  assert.deepEqual([status, json.error.code], [1, "empty-source"]);
  assert.deepEqual(await using(out, sourcesOf), Object.keys(DOCS));
  assert.equal((await index(docs, out, ["--allow-empty"])).json.removed, 2);
});

test("index removes only what index added", async (t) => {
  const [docs, out] = [await scratchFolder(t, DOCS), await scratchFolder(t)];
  const own = [{ id: "note", text: "Cedar." }, new File(["Dogwood."], "upload.txt")];
  await using(out, (library) => library.add(own));
  await index(docs, out);
  await rm(join(docs, "a.txt"));
  await index(docs, out);
  assert.deepEqual(await using(out, sourcesOf), ["deep/b.txt", "note", "upload.txt"]);
});

test("in a library of the first release, index takes the files for its own", async (t) => {
  const [docs, out] = [await scratchFolder(t, DOCS), await scratchFolder(t)];
  await cp(new URL("../fixtures/libraries/1/folder", import.meta.url), out, { recursive: true });
  const before = await using(out, (library) => library.list({ formats: ["record"] }));
  assert.ok(before.length > 0);
  await index(docs, out);
  const wanted = [...before.map(({ source }) => source), ...Object.keys(DOCS)];
  assert.deepEqual(await using(out, sourcesOf), wanted.sort());
});

test("a zip that is replaced takes its former files with it, unless they only failed", async (t) => {
  await using(await scratchFolder(t), async (library) => {
    const add = (files, options) => library.add([{ path: "a.zip", data: zipOf(files) }], options);
    await library.add([{ id: "a.zip/note", text: "Mine." }]);
    await add({
      "kept.txt": "Alder.",
      "gone.txt": "Birch.",
      "in.zip": zipOf({ "c.txt": "Cedar." }),
    });
    const states = [];
    const { removed } = await add(
      {
        "kept.txt": "Alder.",
        "in.zip": "PK\x03\x04 cut short",
        "z.pdf": pdf([text("Elm.", 60, 100)]),
      },
      { onProgress: ({ source, state }) => source === "a.zip" && states.push(state) },
    );
    assert.deepEqual(removed, ["a.zip/gone.txt"]);
    assert.deepEqual(
      await sourcesOf(library),
      ["in.zip/c.txt", "kept.txt", "note", "z.pdf"].map((name) => `a.zip/${name}`),
    );
    assert.deepEqual(states, ["queued", "reading", "unpacked"]);
  });
});

test("an export carries its name and setting, and is not taken for documents", async (t) => {
  await using(await scratchFolder(t), async (library) => {
    await library.add([{ id: "note", text: "Cedar." }]);
    const zip = await library.export({ name: "Q3: plans/ideas" });
    assert.deepEqual(await Library.describeExport(zip), {
      name: "Q3: plans/ideas",
      keywordOnly: true,
    });
    assert.deepEqual(await Library.describeExport(await library.export()), {});
    const { failed } = await library.add([{ path: "copy.zip", data: zip }]);
    assert.deepEqual(
      failed.map(({ source, error }) => [source, error.code]),
      [["copy.zip", "exported-library"]],
    );
  });
});

test("folders that all link to each other are read once, under their own paths", async (t) => {
  const names = Array.from({ length: 14 }, (_, n) => `f${n}`);
  const docs = await scratchFolder(
    t,
    Object.fromEntries(names.map((name) => [`${name}/a.txt`, name])),
  );
  for (const from of names)
    for (const to of names) await symlink(join(docs, to), join(docs, from, `0${to}`));
  await symlink(await scratchFolder(t, { "far.txt": "Far." }), join(docs, "outside"));
  const out = await scratchFolder(t);
  await index(docs, out);
  assert.deepEqual(
    await using(out, sourcesOf),
    [...names.map((name) => `${name}/a.txt`), "outside/far.txt"].sort(),
  );
});

test("a rename that a scanner holds up is tried again", async (t) => {
  const env = await withFileSystem(
    t,
    `const tried = new Set();
    for (const [holder, name] of [[fs.promises, "rename"], [fs, "renameSync"]]) {
      const rename = holder[name];
      holder[name] = (from, to) => {
        if (tried.has(from)) return rename(from, to);
        tried.add(from);
        throw Object.assign(new Error("held"), { code: "EPERM" });
      };
    }`,
  );
  assert.equal(
    (await index(await scratchFolder(t, DOCS), await scratchFolder(t), [], env)).json.added,
    2,
  );
  assert.equal((await citelet(["site", await scratchFolder(t, SITE)], { env })).status, 0);
});

test("a site whose embedding fails is left as it was", async (t) => {
  const site = await scratchFolder(t, SITE);
  const embed = async (...flags) =>
    citelet(["site", site, "--embed", "--cache", await scratchFolder(t), ...flags]);
  await embed();
  const before = await readdir(site, { recursive: true });
  assert.ok(before.some((path) => path.includes("models")));
  assert.equal((await embed("--model", await scratchFolder(t))).status, 1);
  assert.deepEqual(await readdir(site, { recursive: true }), before);
});

test("publish names the documents that an index.html would leave out", async (t) => {
  const docs = await scratchFolder(t, {
    ...DOCS,
    "index.html": "<p>Welcome to all our trees.",
    "style.css": "p {}",
  });
  const out = await scratchFolder(t);
  const publish = (...flags) => citelet(["publish", docs, "--out", out, "--dry-run", ...flags]);
  const { json, stderr } = await publish();
  assert.deepEqual(json.leftOut, Object.keys(DOCS));
  assert.match(stderr, /--documents\.\n {2}a\.txt\n/);
  assert.equal((await publish("--documents")).json.documents, 4);
});

test("a file's name cannot forge a line of output", async (t) => {
  const [docs, out] = [
    await scratchFolder(t, { "a\nFORGED\x1b[2J\u009b.txt": "Alder grows here." }),
    await scratchFolder(t),
  ];
  await writeFile(join(docs, "b\nFORGED.pdf"), "%PDF-1.4");
  for (const args of [
    ["index", docs, "--out", out, "--keyword-only"],
    ["search", out, "alder"],
    ["search", out, "alder", "--json"],
    ["ask", out, "alder", "--no-rerank"],
    ["extract", join(docs, "c\nFORGED")],
  ]) {
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
    assert.match(stdout + stderr, /\\nFORGED/);
    assert.doesNotMatch(stdout + stderr, /^FORGED|[^\P{Cc}\n]/mu);
  }
});

test("an address too long to repeat in every passage is refused", async (t) => {
  const record = { id: "a", text: "Alder.", url: `https://example.org/${"a".repeat(5000)}` };
  const { failed } = await using(await scratchFolder(t), (library) => library.add([record]));
  assert.match(failed[0].error.message, /4096 bytes/);
});
