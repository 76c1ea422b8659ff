// The page's side of the neural worker: what each may ask of the other, and how one is started.

import { host } from "#model-host";
import { platform } from "#platform";
import type { Assets } from "../runtime/platform/locate.ts";
import { connect, move, type Bytes, type Connection } from "../runtime/rpc.ts";
import type { ModelOptions } from "../types/library.ts";
import type { Role, Settings } from "./manifest.ts";

export type Runtime = NonNullable<ModelOptions["runtime"]>;

export interface NeuralWorker {
  embed(
    id: string,
    runtime: Runtime,
    purpose: "query" | "passage",
    texts: string[],
  ): Promise<Float32Array>;
  rerank(id: string, query: string, passages: string[]): Promise<Float32Array>;
  quantize(checkpoint: Bytes): Promise<Bytes>;
}

export type ModelFiles = Record<Role, Bytes> & { settings: Settings };

export interface NeuralParent {
  compile(
    name: "neural" | "tokenizer" | "tract",
  ): Promise<{ module: WebAssembly.Module; relaxed: boolean }>;
  files(id: string): Promise<ModelFiles>;
}

/** `(func (param v128) (result v128) local.get 0 i32x4.relaxed_trunc_f32x4_s)` */
const RELAXED_PROBE = "0061736d0100000001060160017b017b030201000a090107002000fd81020b";

function hasRelaxedSimd(): boolean {
  host.enableRelaxedSimd();
  return WebAssembly.validate(
    Uint8Array.from(RELAXED_PROBE.match(/../g)!, (byte) => parseInt(byte, 16)),
  );
}

/** Starts neural workers. They share each compiled module, and so its optimised code. */
export class Spawner {
  private readonly modules = new Map<string, ReturnType<NeuralParent["compile"]>>();

  constructor(private readonly assets: Assets) {}

  spawn(files?: NeuralParent["files"]): Connection<NeuralWorker> {
    // Before the worker exists: under Node, it may have to set a flag that the worker reads.
    const relaxed = hasRelaxedSimd();
    const compile: NeuralParent["compile"] = (name) => {
      const file = name === "neural" && relaxed ? "neural-relaxed" : name;
      let compiled = this.modules.get(file);
      if (!compiled) {
        compiled = platform.compile(this.assets, file).then((module) => ({ module, relaxed }));
        compiled.catch(() => this.modules.delete(file));
        this.modules.set(file, compiled);
      }
      return compiled;
    };
    return connect<NeuralWorker>(platform.spawn(this.assets, "neural"), { compile, files });
  }

  /** In a worker of its own, which takes the checkpoint's memory with it when it ends. */
  async quantize(checkpoint: Bytes): Promise<Bytes> {
    const worker = this.spawn();
    try {
      return await worker.remote.quantize(move(checkpoint));
    } finally {
      worker.close();
    }
  }
}
