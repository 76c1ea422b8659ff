// The Library class on IndexedDB: tabs, deletion, the quota, crashed workers and memory.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import { launchChromium } from "../support/browser.js";
import { dumpDatabase, restoreDatabase } from "../support/faults/database.js";
import { storedText, textIn, SLOW } from "../support/faults/scenarios.js";
import { holdAt, serveWatched } from "../support/faults/site.js";
import { assertIncludes, FIXTURES, QUERIES } from "../support/fixtures.js";
import { tinyBert } from "../support/tiny-bert.js";

const browser = await launchChromium();
after(() => browser.close());

/** `tab()` gives a page in which `library` is open. */
async function visit(t, files) {
  const [site, context] = [await serveWatched(t, files), await browser.newContext()];
  t.after(() => context.close());
  async function tab(options) {
    const page = await site.openTab(context);
    await page.evaluate(async (options) => {
      window.library = await Library.open("papers", options ?? { embedder });
      window.sources = async () => (await library.list()).map(({ source }) => source);
      window.failure = (work) =>
        work.then(
          () => "none",
          ({ code }) => code,
        );
    }, options);
    return page;
  }
  return { site, context, tab };
}

const workerOf = async (page, name) =>
  page.workers().findLast((worker) => worker.url().includes(name));
const sizeOf = (dump) => storedText(dump).length;

test("a query has the same hits and scores after a reload, and after export and import", async (t) => {
  const { tab } = await visit(t);
  const first = await tab();
  const expected = await first.evaluate(async () => {
    for (let n = 0; n < 3; n++) {
      await library.add(
        Array.from({ length: 9 }, (_, m) => ({
          id: `${n * 6 + m}`,
          text: `A tenant${" more".repeat(m)} ${n}.`,
        })),
      );
    }
    await library.idle();
    return results(library);
  });
  assert.equal(expected.semantic.length, 21);
  await first.close();
  const found = await (
    await tab()
  ).evaluate(async () => {
    const copy = await Library.import("copy", await library.export(), { embedder });
    return [await results(library), await results(copy)];
  });
  assert.deepEqual(found, [expected, expected]);
});

test("a library of packs is read by range, checked whole, and leaves no record behind", async (t) => {
  const { tab } = await visit(t);
  const first = await tab();
  const expected = await first.evaluate(async () => {
    const text = (n) =>
      `A tenant ${Array.from({ length: 9 }, (_, m) => Math.imul(n + 1, 2 * m + 99991).toString(36))}`;
    await library.add(Array.from({ length: 1500 }, (_, n) => ({ id: `${n}`, text: text(n) })));
    await library.idle();
    return results(library);
  });
  const further = async (page) =>
    Object.keys((await page.evaluate(dumpDatabase, "papers")).blobs).filter((key) =>
      key.startsWith("~"),
    );
  assert.ok((await further(first)).length > 10);
  await first.close();

  const page = await tab();
  const found = await page.evaluate(async () => {
    const own = await results(library);
    const copy = await Library.import("copy", await library.export(), { embedder });
    return [own, await results(copy), (await Library.repair("papers")).damaged];
  });
  assert.deepEqual(found, [expected, expected, []]);

  await page.evaluate(restoreDatabase, [
    "papers",
    { blobs: { [(await further(page))[3]]: "AAAA" } },
  ]);
  const { damaged, lost } = await page.evaluate(() => Library.repair("papers"));
  assert.deepEqual([damaged.map(({ code }) => code), lost], [["blob-damaged"], []]);
  await page.evaluate(async () => library.remove(await sources()).then(() => library.idle()));
  assert.deepEqual((await page.evaluate(dumpDatabase, "papers")).blobs, {});
});

test("two tabs keep and see each other's files, though one closes in mid-write", async (t) => {
  const { site, tab } = await visit(t);
  const [one, other] = [await tab(), await tab()];
  const addSingly = (page, prefix) =>
    page.evaluate(async (prefix) => {
      for (let n = 0; n < 6; n++)
        await library.add([{ id: prefix + n, text: `Word ${prefix}${n}.` }]);
    }, prefix);
  // Meanwhile segments are merged, and no search may miss a document or find one twice.
  const searching = one.evaluate(async () => {
    for (let known = 0; known < 12;) {
      const found = (await library.search("word", { mode: "keyword", limit: 50 })).hits.map(
        ({ source }) => source,
      );
      if (found.length < known || new Set(found).size < found.length)
        throw new Error(`${known}, then ${found}`);
      known = found.length;
    }
  });
  await Promise.all([addSingly(one, "a"), addSingly(other, "b"), searching]);
  for (const page of [one, other])
    await page.waitForFunction(() => library.status.documents === 12);
  for (const page of [one, other]) await page.evaluate(() => library.idle());

  const reached = holdAt(site, { kind: "commit", count: 1 });
  other.evaluate(() => library.add([{ id: "cut", text: "Never reported." }])).catch(() => {});
  await reached;
  const waiting = one.evaluate(() =>
    library.add([{ id: "late", text: "It waited for the lock." }]),
  );
  await other.close();
  assert.deepEqual((await waiting).added, ["late"]);
  const listed = await (await tab()).evaluate(() => library.idle().then(sources));
  assert.deepEqual([listed.length, listed.includes("cut")], [13, false]);
  assert.doesNotMatch(storedText(await one.evaluate(dumpDatabase, "papers")), /Never reported/);
});

test("a removed document is in no stored value and no export, and its space is free", async (t) => {
  const { tab } = await visit(t);
  const page = await tab();
  await page.evaluate(async () => {
    await library.add([{ id: "kept", text: "A public notice." }]);
    await library.idle();
  });
  const before = await page.evaluate(dumpDatabase, "papers");
  await page.evaluate(async () => {
    const file = new File(
      [`<h1>Plugh</h1><p>The code is xyzzy.</p><!-- ${"hidden ".repeat(30_000)}-->`],
      "diary.html",
    );
    await library.add([{ path: file.name, data: file, tags: ["intimate"] }]);
    // Enough for a merge, so that the diary shares every blob with what stays.
    for (let n = 0; n < 6; n++) await library.add([{ id: `${n}`, text: `Filler ${n}.` }]);
    await library.idle();
  });
  const traces = [/plugh/i, /xyzz/, /hidden/, /diary/, /intimate/];
  const full = storedText(await page.evaluate(dumpDatabase, "papers"));
  traces.forEach((trace) => assert.match(full, trace));

  const zip = await page.evaluate(async () => {
    await library.remove((await sources()).filter((source) => source !== "kept"));
    return Array.from(new Uint8Array(await (await library.export()).arrayBuffer()));
  });
  await page.evaluate(() => library.idle());
  const left = await page.evaluate(dumpDatabase, "papers");
  const exported = textIn(
    Object.values(unzipSync(Uint8Array.from(zip))).map((it) => Buffer.from(it)),
  );
  for (const trace of traces)
    assert.doesNotMatch(storedText(left) + atob(left.state.manifest) + exported, trace);
  assert.match(exported, /public notice/);
  assert.equal(sizeOf(left), sizeOf(before));
});

test("when the real quota runs out in an add or an import, what was saved is intact", async (t) => {
  const { site, context, tab } = await visit(t);
  const devtools = await context.newCDPSession(await site.openTab(context));
  await devtools.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(site.url).origin,
    quotaSize: 3e6,
  });
  const page = await tab({ keywordOnly: true });
  const outcome = await page.evaluate(async () => {
    // Random, so that the browser cannot compress it.
    const noise = (bytes) => Array.from({ length: bytes / 36 }, () => crypto.randomUUID()).join("");
    const file = (name, bytes) => new File([`<p>About ${name}.</p><!-- ${noise(bytes)} -->`], name);
    const { added } = await library.add([file("first.html", 1.8e6)]);
    const { failed } = await library.add([file("second.html", 4e6)]);
    const imported = await failure(
      Library.import("copy", await library.export(), { keywordOnly: true }),
    );
    const copy = await failure(Library.open("copy", { readOnly: true }));
    const { damaged } = await Library.repair("papers");
    return [added, failed.map(({ error }) => error.code), imported, copy, damaged, await sources()];
  });
  assert.deepEqual(outcome, [
    ["first.html"],
    ["storage-full"],
    "storage-full",
    "library-not-found",
    [],
    ["first.html"],
  ]);
});

test("a library of a newer version is refused untouched, as is a newer database", async (t) => {
  const { site, context } = await visit(t);
  const page = await site.openTab(context);
  const { database } = FIXTURES[0];
  const manifest = btoa(`citelet\xfe${atob(database.state.manifest).slice(8)}`);
  for (const [name, stores, version] of [
    ["format", { ...database, state: { manifest } }, 1],
    ["layout", database, 99],
  ]) {
    await page.evaluate(restoreDatabase, [name, stores, version]);
    const codes = await page.evaluate(
      (name) =>
        Promise.all(
          [Library.open(name), Library.repair(name)].map((work) => work.catch(({ code }) => code)),
        ),
      name,
    );
    assert.deepEqual(codes, ["library-too-new", "library-too-new"]);
    assert.deepEqual(await page.evaluate(dumpDatabase, name), stores);
  }
});

test("a crash inside the engine fails every open call, and a new worker carries on", async (t) => {
  const { tab } = await visit(t);
  const [page, other] = [await tab(), await tab()];
  await page.evaluate(() =>
    library.add([{ id: "memo", text: "Some text." }]).then(() => library.idle()),
  );
  // It unwinds through the wasm module from one of its own tasks, as a panic does.
  await (
    await workerOf(page, "engine")
  ).evaluate(() => {
    performance.now = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  const codes = await page.evaluate(() =>
    navigator.locks.request("citelet:papers", () =>
      Promise.all(
        [
          library.tag("memo", ["late"]),
          library.search("text"),
          Array.fromAsync(library.ask("Which text?")),
        ].map(failure),
      ),
    ),
  );
  assert.deepEqual(codes, ["worker-crashed", "worker-crashed", "worker-crashed"]);
  await other.evaluate(() => library.add([{ id: "more", text: "More text." }]));
  await page.waitForFunction(() => library.status.documents === 2);
  assert.equal(await page.evaluate(async () => (await library.search("text")).hits.length), 2);
});

test(
  "over thousands of chunks of varied length memory levels off, and a closed tab's work resumes",
  SLOW,
  async (t) => {
    const files = Object.fromEntries(
      Object.entries(tinyBert()).map(([path, data]) => [`/tiny/${path}`, data]),
    );
    const { site, context, tab } = await visit(t, files);
    // The reranker has no part in this.
    await context.route("https://huggingface.co/**", (route) => route.abort());
    const options = { model: `${site.url}tiny/`, workers: 1 };
    const page = await tab(options);
    const addRound = (round) =>
      page.evaluate(async (round) => {
        const text = (n) =>
          `${round} ${Array.from({ length: 1 + ((n * 37) % 60) }, (_, m) => (n * m + n).toString(36)).join(" ")}`;
        await library.add(
          Array.from({ length: 600 }, (_, n) => ({ id: `${round}-${n}`, text: text(n) })),
        );
      }, round);
    const sizes = [];
    for (let round = 0; round < 3; round++) {
      await addRound(round);
      await page.evaluate(() => library.idle());
      const memoryOf = async (name) =>
        (await workerOf(page, name)).evaluate(() => wasmMemory.buffer.byteLength);
      sizes.push([await memoryOf("neural"), await memoryOf("engine")]);
    }
    const [neural, engine] = sizes[0].map((first, index) => sizes.at(-1)[index] - first);
    assert.equal(neural, 0);
    // The engine keeps the index, and a bounded cache of the text.
    assert.ok(engine < 1200 * 2000, `${engine} more bytes for 1,200 more chunks`);

    await page.evaluate(() => library.pause());
    await addRound(3);
    const reached = holdAt(site, { kind: "commit", count: 1 });
    await page.evaluate(() => library.resume());
    await reached;
    await page.close();
    const status = await (
      await tab(options)
    ).evaluate(() => library.idle().then(() => library.status));
    assert.deepEqual([status.documents, status.pending], [2400, 0]);
  },
);

for (const { version, database, contents } of FIXTURES) {
  test(`a database of version ${version} opens, and its pending deletion is finished`, async (t) => {
    const { site, context, tab } = await visit(t);
    await (await site.openTab(context)).evaluate(restoreDatabase, ["papers", database]);
    const page = await tab({ keywordOnly: true });
    assertIncludes(
      await page.evaluate(() => library.idle().then(() => contentsOf(library))),
      contents,
    );
    for (const [query, source] of QUERIES) {
      assert.equal(
        await page.evaluate(async (query) => (await library.search(query)).hits[0]?.source, query),
        source,
      );
    }
    assert.match(storedText(database), /xyzzy/);
    assert.doesNotMatch(storedText(await page.evaluate(dumpDatabase, "papers")), /xyzzy/);
  });
}
