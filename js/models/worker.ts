// Embeds and reranks. It asks whoever started it for code and models, as it first needs them.

import { platform } from "#platform";
import { newError, toFailure } from "../runtime/errors.ts";
import { memoize } from "../runtime/memoize.ts";
import * as relaxedGlue from "../generated/neural-relaxed.js";
import * as simdGlue from "../generated/neural.js";
import { nameOf } from "./manifest.ts";
import type { ModelFiles, NeuralParent, NeuralWorker, Runtime } from "./protocol.ts";
import { connect, move, type Bytes } from "../runtime/rpc.ts";

const text = (bytes: Bytes) => new TextDecoder().decode(bytes);

const neural = memoize(async () => {
  const { module, relaxed } = await parent.compile("neural");
  // The two builds differ in their kernels alone.
  const glue = relaxed ? (relaxedGlue as unknown as typeof simdGlue) : simdGlue;
  await glue.default({ module_or_path: module });
  return glue;
});

async function tokenizer(files: ModelFiles) {
  const { Tokenizer } = await neural();
  const json = text(files.tokenizer);
  const bert = Tokenizer.bert(json);
  if (bert) return bert;
  const library = await import("../generated/tokenizer.js");
  await library.default({ module_or_path: (await parent.compile("tokenizer")).module });
  try {
    return Tokenizer.foreign(new library.AnyTokenizer(json));
  } catch (error) {
    throw newError("model-invalid", toFailure(error).message);
  }
}

async function backbone({ settings, config, weights }: ModelFiles, runtime: Runtime) {
  const { Backbone } = await neural();
  if (runtime !== "tract") {
    try {
      return Backbone.fused(text(config), settings.format, weights);
    } catch (error) {
      const { code, message } = toFailure(error);
      if (code !== "model-unsupported") throw error;
      if (runtime === "fused" || settings.format !== "onnx") {
        throw newError(code, `${message}. tract may run it, from an ONNX file`);
      }
    }
  }
  if (settings.format !== "onnx") {
    throw newError("model-unsupported", "tract reads ONNX files only, and it is safetensors");
  }
  const tract = await import("../generated/tract.js");
  await tract.default({ module_or_path: (await parent.compile("tract")).module });
  try {
    return Backbone.foreign(new tract.TractEncoder(weights));
  } catch (error) {
    throw newError("model-unsupported", toFailure(error).message);
  }
}

const embedders = memoize(async (id: string, runtime: Runtime) => {
  const [{ Embedder }, files] = await Promise.all([neural(), parent.files(id)]);
  const { pooling, window, prefixes } = files.settings;
  const embedder = new Embedder(
    await backbone(files, runtime),
    await tokenizer(files),
    pooling,
    window,
  );
  return { embedder, prefixes };
});

const rerankers = memoize(async (id: string) => {
  const [{ Reranker }, files] = await Promise.all([neural(), parent.files(id)]);
  return new Reranker(
    text(files.config),
    files.settings.format,
    files.weights,
    await tokenizer(files),
  );
});

/** The wasm module says what is wrong with a model, but does not know its name. */
async function naming<T extends ArrayBufferView>(
  model: string,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return move(await work());
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== "model-invalid" && code !== "model-unsupported") throw error;
    throw newError(code, `Cannot use ${model}: ${message}.`);
  }
}

const worker: NeuralWorker = {
  embed: (id, runtime, purpose, texts) =>
    naming(nameOf(id), async () => {
      const { embedder, prefixes } = await embedders(id, runtime);
      return embedder.embed(prefixes[purpose], texts);
    }),
  rerank: (id, query, passages) =>
    naming(nameOf(id), async () => (await rerankers(id)).score(query, passages)),
  quantize: (checkpoint) =>
    naming("the model", async () => (await neural()).quantize(checkpoint) as Bytes),
};

const parent = connect<NeuralParent>(platform.parent(), worker).remote;
