import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import * as engine from "../../js/generated/engine.js";
import { Library } from "../../pkg/node/index.js";
import { scratchFolder } from "../support/cli.js";

// Not a multiple of the SIMD kernel's step, so that its tail is tested too.
const DIMENSIONS = 72;
/** Enough for codes, and on a site, for a graph. */
const COUNT = 8200;

function noise(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32 - 0.5;
  seed = Math.imul(seed ^ (seed >>> 3), 2654435761);
  return Array.from({ length: DIMENSIONS }, next);
}

/** Unit vectors in forty overlapping clusters. */
function vectorOf(number) {
  const centre = noise(1e6 + (number % 40));
  const vector = noise(number).map((value, index) => value + centre[index]);
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const embedder = {
  id: "clusters",
  embed: async (texts) => texts.map((text) => vectorOf(Number(text))),
};
const method = ({ trace }) => trace.stages.find(({ name }) => name === "vector").detail.method;
const sources = ({ hits }) => hits.map(({ source }) => source);

const records = Array.from({ length: COUNT }, (_, number) => ({
  id: `${number % 100 === 0 ? "few" : "many"}/${number}`,
  text: `${number}`,
}));

async function expectRecall(wanted, search) {
  let agreeing = 0;
  for (let number = 9000; number < 9100; number++) {
    const [found, scanned] = [await search(number), await search(number, { exact: true })];
    assert.equal(method(found), wanted);
    agreeing += sources(found).filter((source) => sources(scanned).includes(source)).length;
  }
  assert.ok(agreeing >= 970, `recall@10 was ${agreeing} of 1000`);
}

test("vector search", async (t) => {
  let embedded = 0;
  const embed = (texts, purpose) => {
    if (purpose === "passage") embedded += texts.length;
    return embedder.embed(texts);
  };
  const library = await Library.open(await scratchFolder(t), { embedder: { ...embedder, embed } });
  t.after(() => library.close());
  await library.add(records);
  await library.idle();
  const search = (number, options) => library.search(`${number}`, { mode: "semantic", ...options });

  await t.test("the exact scan gives the true cosines, in order", async () => {
    const result = await search(9000, { exact: true });
    const query = vectorOf(9000);
    const truth = Array.from({ length: COUNT }, (_, number) => cosine(query, vectorOf(number)));
    const best = truth.toSorted((a, b) => b - a);
    assert.equal(method(result), "exact");
    assert.equal(result.hits.length, 10);
    for (const [rank, { text, score }] of result.hits.entries()) {
      assert.ok(Math.abs(score - truth[text]) < 0.005 && Math.abs(score - best[rank]) < 0.005);
    }
  });

  await t.test("the codes find what the exact scan finds, with a filter too", async () => {
    for (const filter of [undefined, { folders: ["few"] }])
      await expectRecall("codes", (number, options) => search(number, { filter, ...options }));
  });

  await t.test("a deep search is as long as was asked", async () => {
    assert.equal(new Set(sources(await search(9000, { limit: 3000 }))).size, 3000);
  });

  await t.test(
    "a removed document is gone at once, and a purge keeps the others' vectors",
    async () => {
      const before = sources(await search(5, { limit: 11 }));
      assert.equal(before[0], "many/5");
      await library.remove("many/5");
      assert.ok(!sources(await search(5)).includes("many/5"));
      await library.idle();
      assert.deepEqual([sources(await search(5)), embedded], [before.slice(1), COUNT]);
    },
  );
});

test("a large site's vectors are searched through a graph, unless a filter is narrow", async () => {
  await engine.default({
    module_or_path: await readFile(new URL("../../pkg/wasm/engine.wasm", import.meta.url)),
  });
  const host = {
    embed: async (_, purpose, texts) => Float32Array.from((await embedder.embed(texts)).flat()),
    buildGraph: async (values) => engine.buildGraph(values),
  };
  const library = await engine.Library.open("site", engine.Place.memory(), () => {});
  await library.useModel({ id: embedder.id, englishOnly: false });
  await library.rebuild(records.map(({ id, text }) => ({ source: id, text })));
  await library.upkeep(host, true).run();
  const calibration = {
    embedders: { [embedder.id]: { weak: 0.25, strong: 0.5 } },
    reranker: { weak: 0, strong: 1 },
    rerankerIsEnglishOnly: true,
    rerankerAlignsTokens: false,
  };
  const searcher = new engine.Searcher(host, calibration);
  searcher.include(library);
  const search = (number, options) =>
    searcher.search(`${number}`, { mode: "semantic", ...options });

  await expectRecall("hnsw", search);
  const narrow = await search(9000, { filter: { folders: ["few"] } });
  assert.deepEqual([method(narrow), narrow.hits.length], ["exact", 10]);
});
