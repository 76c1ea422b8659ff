// If this fails, the stored format has changed: see "Migrations" in docs/storage.md.

import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { scratchFolder } from "../support/cli.js";
import { contentsOf } from "../support/faults/library.js";
import { dumpFolder, storedText } from "../support/faults/scenarios.js";
import { assertIncludes, FIXTURES, QUERIES } from "../support/fixtures.js";

const keywordHits = (library) =>
  Promise.all(
    QUERIES.map(async ([query]) => (await library.search(query, { mode: "keyword" })).hits),
  );

async function expectWhole(library, contents) {
  assertIncludes(await contentsOf(library), contents);
  const best = (await keywordHits(library)).map((hits) => hits[0]?.source);
  assert.deepEqual(
    best,
    QUERIES.map(([, source]) => source),
  );
}

for (const { version, folder, zip, contents } of FIXTURES) {
  test(`a folder of version ${version} is read in place, searched by meaning, purged and merged`, async (t) => {
    const copy = await scratchFolder(t);
    await cp(folder, copy, { recursive: true });
    assert.deepEqual((await Library.repair(copy)).damaged, []);
    const reader = await Library.open(copy, { readOnly: true, workers: 1 });
    t.after(() => reader.close());
    await expectWhole(reader, contents);
    const { hits } = await reader.search("where does my automobile go", { mode: "semantic" });
    assert.equal(hits[0].source, "handbook.md");
    assert.deepEqual(await dumpFolder(copy), await dumpFolder(folder));
    assert.match(storedText(await dumpFolder(copy)), /xyzzy/);

    const library = await Library.open(copy, { keywordOnly: true });
    t.after(() => library.close());
    await library.idle();
    assert.doesNotMatch(storedText(await dumpFolder(copy)), /xyzzy/);
    // A merge indexes the stored text again, which shows an analyser that changed under one version.
    const before = await keywordHits(library);
    const fillers = Array.from({ length: 7 }, (_, number) => `filler ${number}`);
    for (const id of fillers) await library.add([{ id, text: id }]);
    await library.idle();
    await library.remove(fillers);
    await library.idle();
    await expectWhole(library, contents);
    assert.deepEqual(await keywordHits(library), before);
  });

  test(`an export of version ${version} is imported`, async (t) => {
    const library = await Library.import(await scratchFolder(t), new Blob([zip]), {
      keywordOnly: true,
    });
    t.after(() => library.close());
    await expectWhole(library, contents);
  });
}
