// Each preset, on each runtime that takes it, against onnxruntime's fp32 outputs.

import assert from "node:assert/strict";
import { readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { cosine, openModels, reference, referenceVector } from "../support/models.js";

const cases = [
  ...Object.keys(reference.embedders).map((model) => ({ model, runtime: "fused" })),
  { model: "all-MiniLM-L6-v2", runtime: "tract" },
];

for (const options of cases) {
  test(`${options.model} agrees with onnxruntime on the ${options.runtime} runtime`, async (t) => {
    const { embed } = await openModels(t, { ...options, workers: 1 });
    const expected = reference.embedders[options.model];
    const vectors = [
      ...(await embed("query", [reference.query])),
      ...(await embed("passage", reference.passages)),
    ];
    const cosines = [expected.query, ...expected.passages].map((text, index) =>
      cosine(vectors[index], referenceVector(text)),
    );
    t.diagnostic(cosines.map((value) => value.toFixed(4)).join(" "));
    assert.ok(
      cosines.every((value) => value >= 0.99),
      `cosines ${cosines}`,
    );
    for (const vector of vectors) assert.ok(Math.abs(Math.hypot(...vector) - 1) < 1e-4);
  });
}

/** A folder with a preset's very weights, as another model that has no prefixes. */
async function withoutPrefixes(t, preset) {
  const { json } = await citelet(["models", preset]);
  const [from, folder] = [join(json.out, json.models[0].folder), await scratchFolder(t)];
  for (const part of (await readdir(from)).filter((name) => name.endsWith(".bin")))
    await symlink(join(from, part), join(folder, part));
  const manifest = JSON.parse(await readFile(join(from, "model.json")));
  const changes = { id: "bare@000000000000", prefixes: { query: "", passage: "" } };
  await writeFile(join(folder, "model.json"), JSON.stringify({ ...manifest, ...changes }));
  return folder;
}

// Exact, unlike the comparison above, and through the core, which says what each text is for.
test("E5 is given questions after `query: `, and passages after `passage: `", async (t) => {
  async function similarity(model, query, text) {
    const library = await Library.open(await scratchFolder(t), { model, workers: 1 });
    t.after(() => library.close());
    await library.add([{ id: "lease", text }]);
    await library.idle();
    const { hits } = await library.search(query, { mode: "semantic" });
    return hits[0].score;
  }
  const bare = await withoutPrefixes(t, "e5-small-v2");
  const [query, text] = [reference.query, reference.passages[0]];
  const expected = await similarity(bare, `query: ${query}`, `passage: ${text}`);
  assert.equal(await similarity("e5-small-v2", query, text), expected);
  assert.notEqual(await similarity(bare, query, text), expected);
});

test("the reranker agrees with onnxruntime", async (t) => {
  const { models } = await openModels(t);
  const logits = await models.rerank(reference.query, reference.passages);
  t.diagnostic(logits.join(" "));
  reference.logits.forEach((expected, index) => {
    assert.ok(Math.abs(logits[index] - expected) < 0.4, `${logits[index]} is not near ${expected}`);
  });
});
