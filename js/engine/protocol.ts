// What the page tells the engine's worker, and offers it. What the worker offers is in worker.ts.

import type * as Core from "../generated/core.ts";
import type { Bytes } from "../runtime/rpc.ts";
import type { Location } from "../stores/types.ts";
import type { CustomGenerator } from "../types/answers.ts";

export interface Address {
  name: string;
  location: Location;
  readOnly: boolean;
  /** Whether each request to a host takes headers from the page. */
  hasHeaders?: boolean;
}

export interface Settings {
  embeds: boolean;
  /** In bytes, for all the libraries that the worker opens. */
  memoryBudget: number;
  /** If set, it embeds only these documents, and those that it adds. */
  share?: string[];
}

/** What a reader has read (`document`), or a record of plain `text`. */
export interface Addition extends Partial<Core.NewDocument> {
  source: string;
  original?: Bytes;
  document?: Bytes;
  text?: string;
}

/** What a query reaches, beside the engine's own library. */
export interface Reach {
  also: Address[];
  /** Absent where no model is to be used. */
  calibration?: Core.Calibration;
}

/** What the worker is told of a job: all of its `GenerationOptions` that is plain data. */
export interface Job {
  id: number;
  endpoint?: Core.Endpoint;
  generator?: Omit<CustomGenerator, "generate">;
}

/** The page's side of a job. */
export interface JobHooks {
  jobEvent(id: number, event: Core.JobEvent): void;
  approvePrompt(id: number, prompt: Core.Prompt): Promise<boolean>;
  /** Resolves when the job is to stop, or is over. */
  whenStopped(id: number): Promise<void>;
  /** A job has one generation at a time. */
  startGeneration(id: number, prompt: Core.Prompt): void;
  nextPiece(id: number): Promise<string | undefined>;
  endGeneration(id: number): void;
}

/** The page's side. It owns the other workers, so that no worker has to start one. */
export interface EngineHost extends JobHooks {
  embed(
    model: Core.ModelIdentity,
    purpose: "query" | "passage",
    texts: string[],
  ): Promise<Float32Array>;
  embedUrgently(model: Core.ModelIdentity, passages: string[]): Promise<Float32Array>;
  expand(model: string, purpose: "query" | "passage", texts: string[]): Promise<unknown>;
  queryVocabulary(model: string): Promise<unknown>;
  rerank(query: string, passages: string[]): Promise<Float32Array>;
  align(query: string, passages: string[]): Promise<unknown>;
  buildGraph(values: Bytes): Promise<Bytes>;
  /** For a request to the library at `base`. */
  headers(base: string, url: string): Promise<Record<string, string>>;
  changed(): void;
  /** Passes an interim result to the caller that has this number, who may be slow to take it. */
  interim(call: number, value: unknown): Promise<void>;
}

/** The page's side of a repair. */
export interface RepairHost {
  /** `Document::to_bytes` of a stored file, unless it cannot be read as it is. */
  parse(source: string, bytes: Bytes): Promise<Bytes | undefined>;
}

/** The page's side of an import. Node cannot send a worker a `Blob` that is backed by a file. */
export interface ZipHost {
  zipLength(): number;
  readZip(offset: number, length: number): Promise<Bytes>;
}
