// Each preset, on each runtime that takes it, against onnxruntime's fp32 outputs.

import assert from "node:assert/strict";
import { test } from "node:test";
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

test("the reranker agrees with onnxruntime", async (t) => {
  const { models } = await openModels(t);
  const logits = await models.rerank(reference.query, reference.passages);
  t.diagnostic(logits.join(" "));
  reference.logits.forEach((expected, index) => {
    assert.ok(Math.abs(logits[index] - expected) < 0.4, `${logits[index]} is not near ${expected}`);
  });
});
