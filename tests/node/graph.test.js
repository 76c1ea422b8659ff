import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { scratchFolder } from "../support/cli.js";

// Not a multiple of the SIMD kernel's step, so that its tail is tested too.
const DIMENSIONS = 72;
const COUNT = 2400;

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

test("vector search", async (t) => {
  const library = await Library.open(await scratchFolder(t), { embedder });
  t.after(() => library.close());
  const idOf = (number) => `${number % 100 === 0 ? "few" : "many"}/${number}`;
  await library.add(
    Array.from({ length: COUNT }, (_, number) => ({ id: idOf(number), text: `${number}` })),
  );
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

  await t.test("the HNSW graph finds what the exact scan finds", async () => {
    let agreeing = 0;
    for (let number = 9000; number < 9100; number++) {
      const [walked, scanned] = [await search(number), await search(number, { exact: true })];
      assert.equal(method(walked), "hnsw");
      agreeing += sources(walked).filter((source) => sources(scanned).includes(source)).length;
    }
    assert.ok(agreeing >= 980, `recall@10 was ${agreeing} of 1000`);
  });

  await t.test("a narrow filter scans, and still fills the list", async () => {
    const result = await search(9000, { filter: { folders: ["few"] } });
    assert.equal(method(result), "exact");
    assert.equal(sources(result).filter((source) => source.startsWith("few/")).length, 10);
  });

  await t.test("a removed document is gone from the graph's results at once", async () => {
    assert.equal(sources(await search(5))[0], "many/5");
    await library.remove("many/5");
    assert.ok(!sources(await search(5)).includes("many/5"));
  });
});
