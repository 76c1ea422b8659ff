// Models that the user brings: further layers, shorter vectors, external data, and rerankers.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { scratchFolder } from "../support/cli.js";
import { SLOW } from "../support/faults/scenarios.js";
import { asColbert, expected, withDenseLayers } from "../support/heads.js";
import { cosine, defaultModels, openModels, reference } from "../support/models.js";
import { tinyBert } from "../support/tiny-bert.js";

await defaultModels();

const DOCUMENTS = [
  { id: "leave", text: "Staff get 28 days of paid annual leave." },
  { id: "pets", text: "Dogs are welcome in the office on most days." },
];

async function open(t, options, folder) {
  const library = await Library.open(folder ?? (await scratchFolder(t)), {
    workers: 1,
    ...options,
  });
  t.after(() => library.close());
  await library.add(DOCUMENTS);
  await library.idle();
  return library;
}

const stageOf = ({ trace }, name) => trace.stages.find((stage) => stage.name === name);

test("dense layers after pooling agree with PyTorch", async (t) => {
  const { embed } = await openModels(t, { model: await scratchFolder(t, await withDenseLayers()) });
  const vectors = await embed("passage", reference.passages);
  const cosines = vectors.map((vector, at) => cosine(vector, expected.dense[at]));
  assert.equal(vectors[0].length, 16);
  assert.ok(Math.min(...cosines) > 0.97, `${cosines}`);
});

test("a library keeps its truncated vectors, and scores by their cosine", async (t) => {
  const [folder, query] = [await scratchFolder(t), "vacation"];
  await (await open(t, { dimensions: 128 }, folder)).close();
  const { hits } = await (
    await open(t, { model: "all-MiniLM-L6-v2" }, folder)
  ).search(query, { mode: "semantic" });
  const { embed } = await openModels(t);
  const [a, b] = await embed("query", [query, DOCUMENTS[0].text]);
  const similarity = (count) => cosine(a.subarray(0, count), b.subarray(0, count));
  assert.equal(hits[0].source, "leave");
  assert.ok(Math.abs(hits[0].score - similarity(128)) < 0.01, `${hits[0].score}`);
  assert.ok(Math.abs(hits[0].score - similarity(384)) > 0.02);
  const tooMany = await openModels(t, { dimensions: 385 });
  await assert.rejects(tooMany.embed("query", ["a"]), { code: "invalid-option", message: /384/ });
});

test("an ONNX file with external data gives what the whole file gives", async (t) => {
  const embed = async (files, runtime) => {
    const opened = await openModels(t, { model: await scratchFolder(t, files), runtime });
    return opened.embed("passage", ["a b c"]);
  };
  const split = (externalData) => tinyBert({}, { externalData });
  for (const runtime of ["fused", "tract"])
    assert.deepEqual(
      await embed(split("model.onnx_data"), runtime),
      await embed(tinyBert(), runtime),
    );

  await assert.rejects(embed(split("../elsewhere")), { code: "model-invalid" });
  const { "onnx/data": data, ...rest } = split("data");
  await assert.rejects(embed({ ...rest, "onnx/data": data.subarray(9) }), {
    code: "model-invalid",
  });
  await assert.rejects(embed(rest), { message: /onnx\/data/ });
});

test("a folder's reranker runs on the fused encoder, or else on tract", async (t) => {
  async function scores(type) {
    const config = { architectures: ["BertForSequenceClassification"], model_type: type };
    const reranker = await scratchFolder(t, tinyBert(config, { head: "classifier" }));
    const { models } = await openModels(t, { reranker });
    await models.chooseReranker();
    return models.rerank("a b", ["c d e", "f"]);
  }
  const [fused, tract] = [await scores("bert"), await scores("other")];
  assert.notEqual(fused[0], fused[1]);
  fused.forEach((score, at) => assert.ok(Math.abs(score - tract[at]) < 0.1, `${fused} ${tract}`));
  const reranker = await scratchFolder(t, tinyBert());
  await assert.rejects(open(t, { reranker }), {
    code: "model-unsupported",
    message: /not a reranker/,
  });
});

test("a function reranks, is judged by its own thresholds, and may fail", async (t) => {
  let score = (_, texts) => texts.map((text) => (text.includes("Dogs") ? 0.9 : 0.1));
  const reranker = { score: async (...given) => score(...given) };
  const search = async (thresholds) => {
    const library = await open(t, { reranker, thresholds: { reranker: thresholds } });
    return library.search("days", { rerank: true });
  };
  const found = await search({ weak: 0.2, strong: 0.8 });
  assert.deepEqual([found.hits[0].source, found.evidence.verdict], ["pets", "strong"]);
  const doubted = await search({ weak: 20, strong: 30 });
  assert.notEqual(doubted.evidence.verdict, "strong");

  score = () => [NaN];
  const failed = await search({ weak: 0.2, strong: 0.8 });
  assert.equal(failed.hits.length, 2);
  assert.match(JSON.stringify(failed), /reranker-failed/);
});

test("the scale that unknown models are measured against is the default models'", async (t) => {
  const source = await readFile(new URL("../../src/retrieval/scale.rs", import.meta.url), "utf8");
  const probes = [...source.matchAll(/\(\s+"(.*)",\s+"(.*)",\s+\)/g)];
  const [questions, passages] = [1, 2].map((part) => probes.map((probe) => probe[part]));
  function assertMeans(name, scores, tolerance) {
    const stated = new RegExp(`${name}.*unrelated: (\\S+), related: (\\S+)`).exec(source).slice(1);
    [false, true].forEach((isOwn, at) => {
      const own = scores.filter((score) => score[0] === isOwn);
      const mean = own.reduce((sum, score) => sum + score[1], 0) / own.length;
      assert.ok(Math.abs(mean - stated[at]) < tolerance, `${name} has ${stated[at]}, not ${mean}`);
    });
  }
  const { models, embed } = await openModels(t);
  const [asked, vectors] = [await embed("query", questions), await embed("passage", passages)];
  const cosines = asked.flatMap((a, own) => vectors.map((b, at) => [at === own, cosine(a, b)]));
  const logits = [];
  for (const [at, question] of questions.entries()) {
    const pair = [passages[at], passages[(at + 1) % passages.length]];
    const [own, other] = await models.rerank(question, pair);
    logits.push([true, own], [false, other]);
  }
  assertMeans("COSINES", cosines, 0.01);
  assertMeans("LOGITS", logits, 0.2);
});

// From the weights that PyTorch had. In the preset's 8-bit file, the masks' vectors are coarse.
test("late interaction agrees with PyTorch", SLOW, async (t) => {
  const revision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
  const response = await fetch(
    `https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/${revision}/model.safetensors`,
  );
  const files = { ...(await asColbert()), "model.safetensors": await response.bytes() };
  const { models } = await openModels(t, { reranker: await scratchFolder(t, files) });
  await models.chooseReranker();
  const scores = await models.rerank(reference.query, reference.passages);
  expected.maxSim.forEach((score, at) =>
    assert.ok(Math.abs(scores[at] - score) < 0.03, `${scores} against ${expected.maxSim}`),
  );
});

test("late interaction reranks, and the trace has the tokens that matched", async (t) => {
  const library = await open(t, { reranker: await scratchFolder(t, await asColbert()) });
  const found = await library.search("days of vacation", { rerank: true });
  const [best] = found.hits;
  const { tokens } = stageOf(found, "late-interaction").detail.matches.find(
    ({ id }) => id === best.id,
  );
  assert.equal(best.source, "leave");
  assert.deepEqual(
    tokens.map(([own]) => own),
    ["days", "of", "vacation"],
  );
  assert.deepEqual([tokens[0][1], tokens[2][1]], ["days", "leave"]);
});
