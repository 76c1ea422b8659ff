// Each runtime by itself, on the page's thread.

import * as ort from "onnxruntime-web/wasm";
import * as relaxed from "../../js/generated/neural-relaxed.js";
import * as simd from "../../js/generated/neural.js";
import * as tract from "../../js/generated/tract.js";
import { bytes, cosine, cutToWindow, meanPooled, text, WINDOW } from "../support/encoding.js";

/** tract is slow and has no target, so it takes one passage in so many. */
const TRACT_STEP = 5;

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

async function onnxruntime(file) {
  Object.assign(ort.env.wasm, { numThreads: 1, wasmPaths: "/ort/" });
  const session = await ort.InferenceSession.create(await bytes(file), {
    graphOptimizationLevel: "all",
  });
  return async (passage) => (await meanPooled(ort, session, [passage]))[0];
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
  const passages = texts.map((whole) => cutToWindow(tokenizer, whole));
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
