// What the page and a neural worker may ask of each other.

import type { Bytes } from "../runtime/rpc.ts";
import type { ModelOptions } from "../types/library.ts";
import type { Role, Settings } from "./manifest.ts";

export type Runtime = NonNullable<ModelOptions["runtime"]>;
export type CpuRuntime = Exclude<Runtime, "webgpu">;

export type Impact = [term: string, impact: number];
export type Alignment = [score: number, [query: string, passage: string, cosine: number][]];

/** `embed` and `rerank` give nothing where the GPU has failed. */
export interface NeuralWorker {
  embed(
    id: string,
    runtime: Runtime,
    purpose: "query" | "passage",
    texts: string[],
  ): Promise<Float32Array | undefined>;
  rerank(
    id: string,
    runtime: Runtime,
    query: string,
    passages: string[],
  ): Promise<Float32Array | undefined>;
  expand(id: string, texts: string[]): Promise<Impact[][]>;
  align(id: string, query: string, passages: string[]): Promise<Alignment[]>;
  quantize(checkpoint: Bytes): Promise<Bytes>;
  externalFiles(onnx: Bytes): Promise<string[]>;
  withExternalData(onnx: Bytes, ...files: Bytes[]): Promise<Bytes>;
}

export type ModelFiles = Record<Role, Bytes> & {
  settings: Settings;
  extras: Record<string, Bytes>;
};

export interface NeuralParent {
  compile(
    name: "neural" | "tokenizer" | "tract",
  ): Promise<{ module: WebAssembly.Module; relaxed: boolean }>;
  files(id: string): Promise<ModelFiles>;
}
