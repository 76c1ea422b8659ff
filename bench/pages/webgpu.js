// Batches on the GPU: Citelet's shaders, and onnxruntime-web's WebGPU build.

import * as ort from "onnxruntime-with-webgpu";
import * as neural from "../../js/generated/neural.js";
import { GpuEncoder } from "../../js/models/webgpu/encoder.ts";
import { bytes, cosine, cutToWindow, meanPooled, text, WINDOW } from "../support/encoding.js";

export { hardware } from "../../js/models/webgpu/adapter.ts";

async function citelet() {
  const [config, weights] = [await text("config.json"), await bytes("onnx/model_quantized.onnx")];
  const tokenizer = neural.Tokenizer.bert(await text("tokenizer.json"));
  const backbone = neural.Backbone.fused(config, "onnx", weights);
  const embedder = new neural.Embedder(backbone, tokenizer, "mean", WINDOW);
  const encoder = await GpuEncoder.create(new neural.GpuModel(config, "onnx", weights), "mean");
  return async (passages) => {
    const batch = embedder.batch(
      "",
      passages.map((passage) => passage.text),
    );
    const [values, width] = [
      embedder.finish(batch, await encoder.run(batch)),
      JSON.parse(config).hidden_size,
    ];
    return passages.map((_, at) => values.subarray(at * width, (at + 1) * width));
  };
}

/** With the fp32 file, which is transformers.js's default on WebGPU. */
async function onnxruntime() {
  Object.assign(ort.env.wasm, { numThreads: 1, wasmPaths: "/ort/" });
  const options = { executionProviders: ["webgpu"], graphOptimizationLevel: "all" };
  const session = await ort.InferenceSession.create(await bytes("onnx/model.onnx"), options);
  return (passages) => meanPooled(ort, session, passages);
}

/** Milliseconds a passage in each batch, after one to warm up. The two take turns. */
export async function race(texts, batchSize) {
  await neural.default({ module_or_path: "/pkg/wasm/neural.wasm" });
  const tokenizer = neural.Tokenizer.bert(await text("tokenizer.json"));
  const passages = texts.map((whole) => cutToWindow(tokenizer, whole));
  passages.sort((a, b) => b.ids.length - a.ids.length);
  const runtimes = { ours: await citelet(), peer: await onnxruntime() };
  for (const embed of Object.values(runtimes)) await embed(passages.slice(0, batchSize));
  const [times, cosines] = [{ ours: [], peer: [] }, []];
  for (let first = 0; first < passages.length; first += batchSize) {
    const [batch, vectors] = [passages.slice(first, first + batchSize), {}];
    for (const [name, embed] of Object.entries(runtimes)) {
      const start = performance.now();
      vectors[name] = await embed(batch);
      times[name].push((performance.now() - start) / batch.length);
    }
    cosines.push(...vectors.ours.map((vector, at) => cosine(vector, vectors.peer[at])));
  }
  return { times, cosines };
}
