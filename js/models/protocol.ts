// What the page and a neural worker may ask of each other.

import type { Bytes } from "../runtime/rpc.ts";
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
