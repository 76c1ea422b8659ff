// Each runtime by itself, on the page's thread.

import * as ort from "onnxruntime-web/wasm";
import * as relaxed from "../../js/generated/neural-relaxed.js";
import * as simd from "../../js/generated/neural.js";
import * as tract from "../../js/generated/tract.js";

const WINDOW = 256;
/** tract is slow and has no target, so it takes one passage in so many. */
const TRACT_STEP = 5;
const bytes = async (path) =>
  new Uint8Array(await (await fetch(`/hub/minilm/${path}`)).arrayBuffer());
const text = async (path) => new TextDecoder().decode(await bytes(path));

async function citelet(name, file = "onnx/model_quantized.onnx") {
  const glue = name === "simd" ? simd : relaxed;
  await glue.default({
    module_or_path: `/pkg/wasm/neural${name === "simd" ? "" : "-relaxed"}.wasm`,
  });
  if (name === "tract") await tract.default({ module_or_path: "/pkg/wasm/tract.wasm" });
  const weights = await bytes(file);
  const backbone =
    name === "tract"
      ? glue.Backbone.foreign(new tract.TractEncoder(weights))
      : glue.Backbone.fused(await text("config.json"), "onnx", weights);
  const embedder = new glue.Embedder(
    backbone,
    glue.Tokenizer.bert(await text("tokenizer.json")),
    "mean",
    WINDOW,
  );
  return (passage) => embedder.embed("", [passage.text]);
}

/** It is handed tokens, so unlike Citelet it is not timed for making them. */
async function onnxruntime(file) {
  Object.assign(ort.env.wasm, { numThreads: 1, wasmPaths: "/ort/" });
  const session = await ort.InferenceSession.create(await bytes(file), {
    graphOptimizationLevel: "all",
  });
  return async ({ ids }) => {
    const tensor = (value) =>
      new ort.Tensor("int64", BigInt64Array.from(ids, value), [1, ids.length]);
    const feeds = {
      input_ids: tensor((id) => BigInt(id)),
      attention_mask: tensor(() => 1n),
      token_type_ids: tensor(() => 0n),
    };
    const { data, dims } = (await session.run(feeds)).last_hidden_state;
    const pooled = new Float32Array(dims[2]);
    for (let start = 0; start < data.length; start += pooled.length) {
      for (let i = 0; i < pooled.length; i++) pooled[i] += data[start + i];
    }
    return pooled;
  };
}

function cosine(a, b) {
  return a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
}

/** For each runtime, each passage's time and its cosine to fp32. Runtimes take turns, passage by passage. */
export async function race(texts) {
  const runtimes = {
    fp32: await onnxruntime("onnx/model.onnx"),
    int8: await onnxruntime("onnx/model_quantized.onnx"),
    relaxed: await citelet("relaxed"),
    fromFp32: await citelet("relaxed", "onnx/model.onnx"),
    simd: await citelet("simd"),
    tract: await citelet("tract"),
  };
  const tokenizer = simd.Tokenizer.bert(await text("tokenizer.json"));
  const passages = texts.map((whole) => {
    const words = whole.split(" ").slice(0, WINDOW);
    while (tokenizer.tokens(words.join(" ")).length > WINDOW - 2) words.pop();
    return { text: words.join(" "), ids: [101, ...tokenizer.tokens(words.join(" ")), 102] };
  });
  const results = {};
  for (const [name, embed] of Object.entries(runtimes)) {
    for (const passage of passages.slice(0, 4)) await embed(passage);
    results[name] = { times: [], cosines: [] };
  }
  for (const [index, passage] of passages.entries()) {
    let reference;
    for (const [name, embed] of Object.entries(runtimes)) {
      if (name === "tract" && index % TRACT_STEP !== 0) continue;
      const start = performance.now();
      const vector = await embed(passage);
      results[name].times.push(performance.now() - start);
      results[name].cosines.push(cosine(vector, (reference ??= vector)));
    }
  }
  return { results, tokens: passages.map(({ ids }) => ids.length) };
}

let embed;

export async function vectors(texts) {
  embed ??= await citelet("relaxed");
  return texts.map((each) => embed({ text: each }));
}
