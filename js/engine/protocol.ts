// What the page and the engine's worker say to each other.

import type * as Core from "../generated/core.ts";
import type { Bytes } from "../runtime/rpc.ts";
import type { Location } from "../stores/types.ts";
import type { CustomGenerator } from "../types/answers.ts";
import type { Filter, SearchOptions } from "../types/search.ts";

export interface Address {
  name: string;
  location: Location;
  readOnly: boolean;
}

/** A parsed file (`document`) or a record (`text`). */
export interface Addition extends Partial<Core.NewDocument> {
  source: string;
  original?: Bytes;
  document?: Bytes;
  title?: string;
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

/** The worker's side of answering. The last two need no open library. */
export interface Answering {
  ask(question: string, options: object, reach: Reach, job: Job): Promise<Core.Answer>;
  estimateNotes(filter: Filter, job: Job): Promise<Core.NotesEstimate>;
  writeNotes(filter: Filter, job: Job): Promise<Core.NotesResult>;
  listModels(endpoint: Core.Endpoint): Promise<Core.EndpointModel[]>;
  testConnection(endpoint: Core.Endpoint): Promise<Core.ConnectionReport>;
}

/** The page's side. It owns the other workers, so that no worker has to start one. */
export interface EngineHost extends JobHooks {
  embed(
    model: Core.ModelIdentity,
    purpose: "query" | "passage",
    texts: string[],
  ): Promise<Float32Array>;
  rerank(query: string, passages: string[]): Promise<Float32Array>;
  buildGraph(values: Bytes): Promise<Bytes>;
  changed(): void;
  /** Passes an interim result to the caller that has this number. */
  interim(call: number, value: unknown): void;
}

/** The page's side of a repair. */
export interface RepairHost {
  /** `Document::to_bytes` of a stored file, unless it cannot be read as it is. */
  parse(source: string, bytes: Bytes): Promise<Bytes | undefined>;
}

export interface Engine extends Answering {
  start(module: WebAssembly.Module): Promise<void>;
  buildGraph(values: Bytes): Bytes;
  import(address: Address, owner: string, zip: Blob): Promise<void>;
  repair(address: Address, owner: string): Promise<Core.RepairResult>;

  /** Comes before all that follows. */
  open(address: Address, owner: string, embeds: boolean): Promise<void>;
  status(): Promise<Core.EngineStatus>;
  hashOf(source: string): Promise<string | undefined>;
  add(additions: Addition[]): Promise<Core.AddOutcome[]>;
  remove(sources: string[]): Promise<string[]>;
  tag(source: string, tags: string[]): Promise<void>;
  list(filter: Filter): Promise<Core.DocumentInfo[]>;
  text(source: string, start: number, end: number): Promise<Core.DocumentText>;
  original(source: string): Promise<Blob | undefined>;
  export(): Promise<Blob>;
  files(): Promise<string[]>;
  publish(folder: string, extras: Core.Extras): Promise<void>;
  /** With a number for the search, its first-stage hits go to `interim`. */
  search(
    query: string,
    options: SearchOptions,
    reach: Reach,
    search?: number,
  ): Promise<Core.SearchResult>;
  /** The count of questions done goes to `interim`. */
  evaluate(
    questions: Core.Question[],
    options: SearchOptions,
    budget: number,
    reach: Reach,
    call: number,
  ): Promise<Core.Report>;

  useModel(model: Core.ModelIdentity): Promise<void>;
  /** Does the background work that there is, and gives the failure that paused it, if any. */
  upkeep(isPaused?: boolean): Promise<Core.Failure | undefined>;
}
