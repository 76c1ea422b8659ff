// What the page and the engine's worker say to each other.

import type {
  Answer,
  AskEvent,
  ConnectionReport,
  CustomGenerator,
  Endpoint,
  EndpointModel,
  NotesEstimate,
  NotesResult,
  Prompt,
} from "../types/answers.ts";
import type { Failure } from "../runtime/errors.ts";
import type { Location } from "../stores/types.ts";
import type { Bytes } from "../runtime/rpc.ts";
import type { DocumentInfo, DocumentText } from "../types/documents.ts";
import type { ModelIdentity, RepairResult } from "../types/library.ts";
import type { Filter, SearchOptions, SearchResult } from "../types/search.ts";
import type { Question, Report } from "./evaluation.ts";

export interface Address {
  name: string;
  location: Location;
  readOnly: boolean;
}

/** A parsed file (`document`) or a record (`text`). See `NewDocument` in the core. */
export interface Addition {
  source: string;
  hash?: string;
  force?: boolean;
  original?: Bytes;
  document?: Bytes;
  title?: string;
  text?: string;
  url?: string;
  date?: string;
  tags?: string[];
  metadata?: Record<string, string>;
  embedLargeTables?: boolean;
  language?: string;
}

export type Outcome =
  { state: "added" | "updated" | "unchanged" } | { state: "failed"; error: Failure };

/** What is published beside the documents' text and details. */
export interface Extras {
  originals: boolean;
  vectors: boolean;
}

export interface EngineStatus {
  generation: number;
  documents: number;
  chunks: number;
  pending: number;
  model?: ModelIdentity;
  targetModel?: ModelIdentity;
}

/** What a query reaches, beside the engine's own library. */
export interface Reach {
  also: Address[];
  useModels: boolean;
}

/** What the worker is told of a job: all of its `GenerationOptions` that is plain data. */
export interface Job {
  id: number;
  endpoint?: Endpoint;
  generator?: Omit<CustomGenerator, "generate">;
}

export type JobEvent = AskEvent | { type: "noted"; source: string; done: number; total: number };

/** The page's side of a job. */
export interface JobHooks {
  jobEvent(id: number, event: JobEvent): void;
  approvePrompt(id: number, prompt: Prompt): Promise<boolean>;
  /** Resolves when the job is to stop, or is over. */
  whenStopped(id: number): Promise<void>;
  /** A job has one generation at a time. */
  startGeneration(id: number, prompt: Prompt): void;
  nextPiece(id: number): Promise<string | undefined>;
  endGeneration(id: number): void;
}

/** The worker's side of answering. The last two need no open library. */
export interface Answering {
  ask(question: string, options: object, reach: Reach, job: Job): Promise<Answer>;
  estimateNotes(filter: Filter, job: Job): Promise<NotesEstimate>;
  writeNotes(filter: Filter, job: Job): Promise<NotesResult>;
  listModels(endpoint: Endpoint): Promise<EndpointModel[]>;
  testConnection(endpoint: Endpoint): Promise<ConnectionReport>;
}

/** The page's side. It owns the other workers, so that no worker has to start one. */
export interface EngineHost extends JobHooks {
  embed(model: ModelIdentity, purpose: "query" | "passage", texts: string[]): Promise<Float32Array>;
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
  repair(address: Address, owner: string): Promise<RepairResult>;

  /** Comes before all that follows. */
  open(address: Address, owner: string): Promise<void>;
  status(): Promise<EngineStatus>;
  hashOf(source: string): Promise<string | undefined>;
  add(additions: Addition[]): Promise<Outcome[]>;
  remove(sources: string[]): Promise<string[]>;
  tag(source: string, tags: string[]): Promise<void>;
  list(filter: Filter): Promise<DocumentInfo[]>;
  text(source: string, start: number, end: number): Promise<DocumentText>;
  original(source: string): Promise<Blob | undefined>;
  export(): Promise<Blob>;
  files(): Promise<string[]>;
  publish(folder: string, extras: Extras): Promise<void>;
  /** With a number for the search, its first-stage hits go to `interim`. */
  search(
    query: string,
    options: SearchOptions,
    reach: Reach,
    search?: number,
  ): Promise<SearchResult>;
  /** The count of questions done goes to `interim`. */
  evaluate(
    questions: Question[],
    options: SearchOptions,
    budget: number,
    reach: Reach,
    call: number,
  ): Promise<Report>;

  useModel(model: ModelIdentity): Promise<void>;
  tidy(): Promise<void>;
  embedPending(): Promise<void>;
  stopEmbedding(): void;
  /** False if no graph was missing. */
  buildMissingGraph(): Promise<boolean>;
}
