// The builder as a build plugin calls it: by the package's name, and more than once in a process.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, stat, symlink, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { CiteletError } from "citelet";
import { buildSite, publishApp } from "citelet/publish";
import { citelet, scratchFolder } from "../support/cli.js";
import { ROOT, snippets } from "../support/package.js";
import { page, SITE } from "../support/site.js";
import { SLOW } from "../support/faults/scenarios.js";

const DOCS = {
  "docs/lease.txt": "Give sixty days of notice.",
  "docs/pets.txt": "Dogs and cats are welcome.",
};

const rejectsWith = (code, promise) =>
  assert.rejects(promise, (error) => {
    assert.ok(error instanceof CiteletError);
    assert.equal(error.code, code);
    return true;
  });

const listing = async (folder) => (await readdir(folder, { recursive: true })).toSorted();

test("the manual's script runs to its end, and the builder prints nothing", async (t) => {
  const script = (await snippets("docs/site-search.md", "js")).find((code) =>
    code.includes("citelet/publish"),
  );
  const site = Object.entries(SITE).map(([path, html]) => [`dist/${path}`, html]);
  const cwd = await scratchFolder(t, {
    ...Object.fromEntries(site),
    ...DOCS,
    "build.mjs": script,
    "node_modules/.keep": "",
  });
  await symlink(ROOT, join(cwd, "node_modules/citelet"));
  const printed = await promisify(execFile)(process.execPath, ["build.mjs"], { cwd });
  assert.deepEqual(printed, {
    stdout: "5 pages, 0 failed\nThese become public: lease.txt, pets.txt\n",
    stderr: "",
  });
  assert.ok(existsSync(join(cwd, "public/library/manifest.citelet")));
});

test("a site's folder is updated in place, and loses only what earlier builds left", async (t) => {
  const stale = [`assets-${"0".repeat(16)}/wasm/search.wasm`, `blobs/${"0".repeat(32)}.citelet`];
  const earlier = [...stale, "widget.js", "manifest.citelet", "site.json"];
  const used = await scratchFolder(t, {
    ...SITE,
    ...Object.fromEntries(earlier.map((path) => [`citelet/${path}`, "earlier"])),
    "citelet/assets-mine/logo.svg": "mine",
  });
  const unused = await scratchFolder(t, SITE);
  const [{ out }, fresh] = await Promise.all([buildSite(used), buildSite(unused, null)]);
  const expected = await listing(fresh.out);
  assert.deepEqual(await listing(out), [...expected, "assets-mine", "assets-mine/logo.svg"].sort());
  for (const name of ["widget.js", "manifest.citelet", "site.json"])
    assert.deepEqual(await readFile(join(out, name)), await readFile(join(fresh.out, name)));

  for (const path of expected) await utimes(join(out, path), 1e9, 1e9);
  await writeFile(join(used, "404.html"), page("Lost", "<p>Nothing grows here.</p>"));
  const { pages, skipped } = await buildSite(used);
  assert.deepEqual([pages, skipped], [5, [{ source: "404.html", reason: "error-page" }]]);
  for (const path of expected) assert.equal((await stat(join(out, path))).mtimeMs, 1e12, path);
});

test("a folder is known by where it is, whatever link leads to it", async (t) => {
  const [site, other] = [await scratchFolder(t, SITE), await scratchFolder(t)];
  const link = join(other, "link");
  await symlink(site, link);
  await rejectsWith("usage", buildSite(site, { embed: true, cache: join(link, "new/cache") }));
  await rejectsWith("usage", publishApp(join(site, "guide"), { out: link }));
});

test("each builder has its own error for a folder that cannot be written", async (t) => {
  const root = await scratchFolder(t, { ...SITE, ...DOCS, citelet: "a file" });
  const docs = join(root, "docs");
  await rejectsWith("unwritable-file", buildSite(root));
  await rejectsWith(
    "storage-failed",
    publishApp(docs, { out: join(root, "citelet"), keywordOnly: true }),
  );
  await rejectsWith("invalid-option", publishApp(docs));
  await rejectsWith("invalid-input", buildSite());
});

test("a caller that refuses the contents stops the publication", async (t) => {
  const root = await scratchFolder(t, DOCS);
  const out = join(root, "out");
  const onContents = async ({ sources }) => Promise.reject(new Error(`Not ${sources[1]}`));
  await assert.rejects(
    publishApp(join(root, "docs"), { out, keywordOnly: true, onContents }),
    /Not pets\.txt/,
  );
  assert.ok(!existsSync(out));
});

test("an app's vectors are used again, and a damaged app is made whole", SLOW, async (t) => {
  const root = await scratchFolder(t, DOCS);
  const [docs, out] = [join(root, "docs"), join(root, "out")];
  async function publish() {
    let hasEmbedded = false;
    const onProgress = ({ step, done, total }) =>
      (hasEmbedded ||= step === "embed" && done < total);
    return { ...(await publishApp(docs, { out, onProgress })), hasEmbedded };
  }
  assert.ok((await publish()).hasEmbedded);
  const again = await publish();
  assert.deepEqual([again.hasEmbedded, again.written], [false, 0]);

  const blobs = join(out, "library/blobs");
  const names = await listing(blobs);
  for (const name of names.filter((_, index) => index % 3 === 0))
    await writeFile(join(blobs, name), "damaged");
  await rm(join(blobs, names[1]));
  const mended = await publish();
  assert.deepEqual([mended.failures, mended.pending, await listing(blobs)], [[], 0, names]);
  const { json } = await citelet(["search", join(out, "library"), "puppy", "--mode", "semantic"]);
  assert.equal(json.hits[0].source, "pets.txt");
});
