// The usual stack, with its int8 model and its smallest and fastest wasm build.

import { env, pipeline } from "@huggingface/transformers";
import { create, insertMultiple, search as find } from "@orama/orama";

Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, localModelPath: "/hub/" });
Object.assign(env.backends.onnx.wasm, {
  wasmPaths: { mjs: "/ort/ort-wasm-simd-threaded.mjs", wasm: "/ort/ort-wasm-simd-threaded.wasm" },
  // Its own default is half of the cores.
  numThreads: crossOriginIsolated ? navigator.hardwareConcurrency : 1,
});

let extractor, database;

async function embed(texts, batchSize) {
  extractor ??= await pipeline("feature-extraction", "minilm", { dtype: "q8", device: "wasm" });
  const vectors = [];
  for (let start = 0; start < texts.length; start += batchSize) {
    const batch = texts.slice(start, start + batchSize);
    vectors.push(...(await extractor(batch, { pooling: "mean", normalize: true })).tolist());
  }
  return vectors;
}

/** Texts of like length share a batch, so that little of it is padding. */
const byLength = (texts) => texts.toSorted((a, b) => a.length - b.length);

export async function fastestBatchSize(chunks) {
  const middle = Math.max(0, (chunks.length >> 1) - 8);
  const sample = byLength(chunks).slice(middle, middle + 16);
  const best = { milliseconds: Infinity };
  for (const batchSize of [1, 4, 16, 1, 4, 16]) {
    const start = performance.now();
    await embed(sample, batchSize);
    const milliseconds = performance.now() - start;
    if (milliseconds < best.milliseconds) Object.assign(best, { milliseconds, batchSize });
  }
  return best.batchSize;
}

export async function index(chunks, batchSize) {
  const texts = byLength(chunks);
  const vectors = await embed(texts, batchSize);
  database = create({
    schema: { text: "string", embedding: "vector[384]" },
    sort: { enabled: false },
  });
  await insertMultiple(
    database,
    texts.map((text, i) => ({ text, embedding: vectors[i] })),
  );
}

export async function search(term) {
  const [value] = await embed([term], 1);
  const vector = { value, property: "embedding" };
  return (await find(database, { mode: "hybrid", term, vector, similarity: 0 })).hits.length;
}
