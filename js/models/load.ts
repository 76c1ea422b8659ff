// Inside a neural worker: puts models together from their files, and from code as it is needed.

import { newError, toFailure } from "../runtime/errors.ts";
import { memoize } from "../runtime/memoize.ts";
import * as relaxedGlue from "../generated/neural-relaxed.js";
import * as simdGlue from "../generated/neural.js";
import { denseRole } from "./manifest.ts";
import type { CpuRuntime, ModelFiles, NeuralParent } from "./protocol.ts";
import type { Bytes } from "../runtime/rpc.ts";

const text = (bytes: Bytes) => new TextDecoder().decode(bytes);

export class Loader {
  constructor(private readonly compile: NeuralParent["compile"]) {}

  readonly neural = memoize(async () => {
    const { module, relaxed } = await this.compile("neural");
    // The two builds differ in their kernels alone.
    const glue = relaxed ? (relaxedGlue as unknown as typeof simdGlue) : simdGlue;
    await glue.default({ module_or_path: module });
    return glue;
  });

  async embedder(files: ModelFiles, runtime: CpuRuntime) {
    const { Backbone, Embedder } = await this.neural();
    const { settings, config, weights } = files;
    const backbone = await this.onEither(
      files,
      runtime,
      () => Backbone.fused(text(config), settings.format, weights),
      (foreign) => foreign,
    );
    const tokenizer = await this.tokenizer(files);
    const embedder = new Embedder(backbone, tokenizer, settings.pooling, settings.window);
    for (const layer of await this.denseLayers(files)) embedder.addLayer(layer);
    return embedder;
  }

  async reranker(files: ModelFiles) {
    const { Reranker } = await this.neural();
    return this.onEither(
      files,
      "auto",
      async () => Reranker.fused(...(await this.parts(files))),
      async (whole) => Reranker.whole(whole, await this.tokenizer(files), files.settings.window),
    );
  }

  async sparseEncoder(files: ModelFiles) {
    return new (await this.neural()).SparseEncoder(...(await this.parts(files)));
  }

  async lateInteraction(files: ModelFiles) {
    const [{ LateInteraction }, layers] = [await this.neural(), await this.denseLayers(files)];
    const markers = JSON.stringify(files.settings.markers);
    return new LateInteraction(...(await this.parts(files)), layers, markers);
  }

  async forGpu({ settings, config, weights }: ModelFiles) {
    return new (await this.neural()).GpuModel(text(config), settings.format, weights);
  }

  private async parts(files: ModelFiles) {
    const { settings, config, weights } = files;
    const tokenizer = await this.tokenizer(files);
    return [text(config), settings.format, weights, tokenizer, settings.window] as const;
  }

  private async denseLayers({ settings, extras }: ModelFiles) {
    const { Dense } = await this.neural();
    const layer = (activation: string, at: number) => new Dense(extras[denseRole(at)]!, activation);
    return (settings.dense ?? []).map(layer);
  }

  private async tokenizer(files: ModelFiles) {
    const { Tokenizer } = await this.neural();
    const json = text(files.tokenizer);
    const bert = Tokenizer.bert(json);
    if (bert) return bert;
    const library = await import("../generated/tokenizer.js");
    await library.default({ module_or_path: (await this.compile("tokenizer")).module });
    try {
      return Tokenizer.foreign(new library.AnyTokenizer(json));
    } catch (error) {
      throw newError("model-invalid", toFailure(error).message);
    }
  }

  /** On the fused encoder where that fits and is allowed, and else on tract. */
  private async onEither<T>(
    { settings, weights }: ModelFiles,
    runtime: CpuRuntime,
    fused: () => T | Promise<T>,
    onTract: (backbone: simdGlue.Backbone) => T | Promise<T>,
  ): Promise<T> {
    if (runtime !== "tract") {
      try {
        return await fused();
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
    const [{ Backbone }, tract] = [await this.neural(), await import("../generated/tract.js")];
    await tract.default({ module_or_path: (await this.compile("tract")).module });
    try {
      return await onTract(Backbone.foreign(new tract.TractEncoder(weights)));
    } catch (error) {
      throw newError("model-unsupported", toFailure(error).message);
    }
  }
}
