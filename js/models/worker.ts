// Runs the models. It asks whoever started it for code and files, as it first needs them.

import { platform } from "#platform";
import type { Batch } from "../generated/neural.js";
import { newError, toFailure } from "../runtime/errors.ts";
import { memoize } from "../runtime/memoize.ts";
import { connect, move, type Bytes } from "../runtime/rpc.ts";
import { Loader } from "./load.ts";
import { nameOf } from "./manifest.ts";
import type { CpuRuntime, NeuralParent, NeuralWorker } from "./protocol.ts";
import { GpuEncoder } from "./webgpu/encoder.ts";

const load = new Loader((name) => parent.compile(name));

const embedders = memoize(async (id: string, runtime: CpuRuntime) => {
  const [, files] = await Promise.all([load.neural(), parent.files(id)]);
  return { embedder: await load.embedder(files, runtime), prefixes: files.settings.prefixes };
});
const rerankers = memoize(async (id: string) => load.reranker(await parent.files(id)));
const sparseEncoders = memoize(async (id: string) => load.sparseEncoder(await parent.files(id)));
const aligners = memoize(async (id: string) => load.lateInteraction(await parent.files(id)));

const gpuEncoders = memoize(async (id: string) => {
  const files = await parent.files(id);
  const { kind, pooling } = files.settings;
  return GpuEncoder.create(await load.forGpu(files), kind === "reranker" ? "cls" : pooling);
});

/** Nothing if the device fails, which leaves the work to the processor. */
async function onGpu(id: string, batch: Batch, finish: (rows: Float32Array) => Float32Array) {
  let encoder;
  try {
    encoder = await gpuEncoders(id);
    return finish(await encoder.run(batch));
  } catch (error) {
    const { code, message } = toFailure(error);
    const isOurs = !encoder && code !== "internal";
    if (isOurs || error instanceof WebAssembly.RuntimeError) throw error;
    console.warn(`Citelet: the GPU failed, so the processor takes over. ${message}`);
    encoder?.close();
    return undefined;
  } finally {
    batch.free();
  }
}

/** The wasm module says what is wrong with a model, but does not know its name. */
async function naming<T>(model: string, work: () => Promise<T>): Promise<T> {
  try {
    const result = await work();
    return ArrayBuffer.isView(result) ? move(result) : result;
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== "model-invalid" && code !== "model-unsupported") throw error;
    throw newError(code, `Cannot use ${model}: ${message}.`);
  }
}

const worker: NeuralWorker = {
  embed: (id, runtime, purpose, texts) =>
    naming(nameOf(id), async () => {
      const { embedder, prefixes } = await embedders(id, runtime === "webgpu" ? "auto" : runtime);
      if (runtime !== "webgpu") return embedder.embed(prefixes[purpose], texts);
      const batch = embedder.batch(prefixes[purpose], texts);
      return onGpu(id, batch, (rows) => embedder.finish(batch, rows));
    }),
  rerank: (id, runtime, query, passages) =>
    naming(nameOf(id), async () => {
      const reranker = await rerankers(id);
      if (runtime !== "webgpu") return reranker.score(query, passages);
      const batch = reranker.batch(query, passages);
      return onGpu(id, batch, (rows) => reranker.finish(batch, rows));
    }),
  expand: (id, texts) =>
    naming(nameOf(id), async () => {
      const encoder = await sparseEncoders(id);
      return texts.map((text) => encoder.encode(text));
    }),
  align: (id, query, passages) =>
    naming(nameOf(id), async () => (await aligners(id)).align(query, passages)),
  quantize: (checkpoint) =>
    naming("the model", async () => (await load.neural()).quantize(checkpoint) as Bytes),
  externalFiles: (onnx) =>
    naming("the model", async () => (await load.neural()).externalFiles(onnx)),
  withExternalData: (onnx, ...files) =>
    naming("the model", async () => (await load.neural()).withExternalData(onnx, files) as Bytes),
};

const parent = connect<NeuralParent>(platform.parent(), worker).remote;
