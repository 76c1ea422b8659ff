// What only a library of some size has: packs, versions that wait to be erased, pages, and streams.

import assert from "node:assert/strict";
import { createWriteStream, openAsBlob } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { unzipSync, zipSync } from "fflate";
import { Library } from "../../pkg/node/index.js";
import { serveApp } from "../support/app.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { dumpFolder, IS_FULL_RUN, storedText } from "../support/faults/scenarios.js";
import { ROOT } from "../support/package.js";
import { hostFolder } from "../support/static-host.js";

const COUNT = 1200;
const codesOf = (number) =>
  Array.from({ length: 9 }, (_, at) => Math.imul(number + 1, 2 * at + 99_991).toString(36));
const record = (number, mark = "note") => ({
  id: `shelf ${number % 3}/${number}`,
  text: `A ${mark} on ${codesOf(number).join(" ")}.`,
});

async function open(t, name, options) {
  const library = await Library.open(name, { keywordOnly: true, ...options });
  t.after(() => library.close());
  return library;
}

const found = async (library) => {
  const { hits } = await library.search(`note ${codesOf(77)[4]} "on ${codesOf(77)[0]}"`);
  return hits.map(({ source, text, score }) => [source, text, score]);
};

test("a library of packs", async (t) => {
  const [folder, scratch] = [await scratchFolder(t), await scratchFolder(t)];
  const library = await open(t, folder);
  await library.add(
    Array.from({ length: COUNT }, (_, at) => record(at, at === 5 ? "qdraft" : undefined)),
  );
  await library.idle();
  const expected = await found(library);
  assert.equal(expected[0][0], "shelf 2/77");
  assert.match(storedText(await dumpFolder(folder)), /\0pack/);

  await t.test("is read from a host that gives ranges, and from one that does not", async (t) => {
    const server = await serveApp([folder]);
    t.after(server.close);
    const [, blob] = await library.files();
    const part = await fetch(`${server.url}library/${blob}`, { headers: { range: "bytes=1-4" } });
    assert.deepEqual([part.status, (await part.arrayBuffer()).byteLength], [206, 4]);
    for (const url of [`${server.url}library/`, (await hostFolder(t, folder)).url])
      assert.deepEqual(await found(await open(t, url)), expected);
  });

  await t.test("gives the same with no memory to cache in", async (t) => {
    assert.deepEqual(await found(await open(t, folder, { memoryBudget: 0 })), expected);
    await assert.rejects(Library.open(folder, { memoryBudget: "1 GB" }), {
      code: "invalid-option",
    });
  });

  await t.test("is listed by pages, counted, and tagged in one step", async () => {
    const { documents, total } = await library.page({
      filter: { folders: ["shelf 1"] },
      offset: 3,
      limit: 2,
    });
    assert.deepEqual(
      [documents.map(({ source }) => source), total],
      [["shelf 1/10", "shelf 1/13"], 400],
    );
    const { generation } = library.status;
    await library.changeTags(await library.paths({ name: "SHELF 2" }), { add: ["old"] });
    const { tags, folders } = await library.counts({ tags: ["old"] });
    assert.deepEqual([tags, folders.length], [[{ value: "old", documents: 400 }], 1]);
    assert.equal(library.status.generation, generation + 1);
    await assert.rejects(library.page({ filter: { folder: ["a"] } }), { code: "invalid-filter" });
  });

  await t.test("keeps a replaced version until it is compacted", async () => {
    await library.add([record(5)]);
    await library.idle();
    assert.equal(library.status.stale, 1);
    assert.match(storedText(await dumpFolder(folder)), /qdraft/);
    assert.equal(
      (await citelet(["index", "--out", folder, "--keyword-only", "--compact"])).status,
      0,
    );
    assert.doesNotMatch(storedText(await dumpFolder(folder)), /qdraft/);
    assert.equal((await library.counts()).documents, COUNT);
  });

  await t.test(
    "streams to a file and back, and a cancelled stream holds up no writer",
    async (t) => {
      const reader = library.exportStream().getReader();
      await reader.read();
      const tagging = library.tag("shelf 0/0", ["late"]);
      await reader.cancel();
      await tagging;

      const file = join(scratch, "export.zip");
      await pipeline(library.exportStream(), createWriteStream(file));
      const copy = await Library.import(join(scratch, "copy"), await openAsBlob(file), {
        keywordOnly: true,
      });
      t.after(() => copy.close());
      assert.deepEqual(await found(copy), await found(library));
    },
  );
});

async function zipModule(t) {
  const outfile = join(await scratchFolder(t), "zip.mjs");
  const entryPoints = [join(ROOT, "js/stores/zip.ts")];
  await build({ entryPoints, bundle: true, format: "esm", platform: "node", outfile });
  return import(pathToFileURL(outfile));
}

const readerOf = (zip) => ({
  getLength: async () => zip.length,
  read: async (offset, length) => new Uint8Array(zip.subarray(offset, offset + length)),
});

test("a file in a zip is kept for its ranges only if it is no larger than a pack", async (t) => {
  const { zipReader } = await zipModule(t);
  const [pack, huge] = ["a", "b"].map((digit) => digit.repeat(32));
  const zip = zipSync({
    [`${pack}.citelet`]: new Uint8Array(1.5 * 2 ** 20).fill(7),
    [`${huge}.citelet`]: new Uint8Array(3 * 2 ** 20),
  });
  const store = await zipReader(readerOf(zip));
  assert.deepEqual(await store.readRanges([[pack, 4, 6]]), [Uint8Array.of(7, 7)]);
  await assert.rejects(store.readRanges([[huge, 4, 6]]), { code: "not-a-library" });
});

test(
  "a zip of more files than 16 bits count is written and read",
  { skip: !IS_FULL_RUN },
  async (t) => {
    const { writeZip, zipReader } = await zipModule(t);
    const ids = Array.from({ length: 66_000 }, (_, at) => at.toString(16).padStart(32, "0"));
    const parts = [];
    await writeZip(
      async (store) => {
        await store.writeBlobs(ids.map((id) => [id, Buffer.from(id)]));
        await store.writeManifest(Buffer.from("manifest"));
      },
      async (bytes) => parts.push(bytes),
    );
    const zip = Buffer.concat(parts);
    assert.equal(Object.keys(unzipSync(zip)).length, ids.length + 1);
    const store = await zipReader(readerOf(zip));
    assert.equal(Buffer.from(await store.readBlob(ids.at(-1))).toString(), ids.at(-1));
  },
);
