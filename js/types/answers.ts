// The types of answering that hold functions or signals. The rest are generated from the core.

import type * as Core from "../generated/core.ts";
import type { AnyFilter, RetrievalOptions } from "./search.ts";

// prettier-ignore
export type {
  Answer, Check, Citation, CitedText, Computation, ConnectionReport, Coverage, Endpoint,
  EndpointModel, Marker, Message, NotesEstimate, NotesResult, Offer, Prompt, Provider, ProviderId,
  ResearchStep, Row, Source, Support, Table, TableQuery, TableResult, TokenBudget, Usage,
} from "../generated/core.ts";

/** The caller's own model, in place of an endpoint. */
export interface CustomGenerator {
  /** Gives the reply whole or in pieces. Throw the code `context-overflow` to get a smaller prompt. */
  generate(
    prompt: Core.Prompt,
    options: { signal: AbortSignal },
  ): AsyncIterable<string> | Promise<string> | string;
  /** By default 8,192. */
  contextLength?: number;
  maxAnswerTokens?: number;
}

export interface BrowserModelOptions {
  /** While the browser downloads its model: the share that has arrived, from 0 to 1. */
  onProgress?(share: number): void;
  signal?: AbortSignal;
}

/** Who writes, and who may stop it. */
export interface GenerationOptions {
  endpoint?: Core.Endpoint | CustomGenerator;
  /**
   * Sees each prompt before it is sent. On `false` it is not sent and the work ends as `refused`.
   * Only the look-up of the context length, which holds no text but the model's name, comes first.
   */
  approve?(prompt: Core.Prompt): boolean | Promise<boolean>;
  /** Stops the work, which ends as `stopped` with what it has, and does not throw. */
  signal?: AbortSignal;
}

export interface ProbeOptions {
  /** As in `Library.open`. */
  assets?: string | URL;
  signal?: AbortSignal;
}

export type Strategy = Exclude<Core.AnyStrategy, "auto" | "quotations">;

/** With no `endpoint`, the answer is made of quotations. */
export interface AskOptions<Library = unknown>
  extends RetrievalOptions, GenerationOptions, Partial<Core.CoreAskOptions> {
  /** Further open libraries to draw on. */
  also?: Library[];
}

/**
 * The last event is always `done`. A failure before any text or row throws a `CiteletError`
 * instead; a later one gives an `incomplete` answer. Leaving the loop stops the work.
 */
export type AskEvent =
  Exclude<Core.JobEvent, { type: "noted" }> | { type: "done"; answer: Core.Answer };

/**
 * The `detail` of each stage that answering adds to a trace. A stage may come more than once. A
 * `summary` puts its decision in a sentence.
 */
export interface AnswerStages {
  /** The question in English, and then a search for each of its parts. */
  translation: { lines?: string[]; prompt: Core.Prompt };
  /** `question` is the one whose answer is reworked. */
  turn: { summary: string; kind: "greeting" | "thanks" | "farewell" | "rework"; question?: string };
  details: { summary: string; asked: string[]; sources: string[] };
  compare: { summary: string; changes: number; overlap: number };
  "table-query": { written?: [table: number, query: Core.TableQuery]; prompt: Core.Prompt };
  table: { summary: string; by: Core.Computation["by"]; queries: Core.TableQuery[] };
  parts: { summary: string; parts: { query: string; verdict: Core.Verdict }[] };
  units: { summary: string; added: { id: string; source: string; reason: string }[] };
  scope: { summary: string };
  strategy: { strategy: Core.Answer["strategy"]; reason: string };
  /** A helper call that failed is `skipped`, with the cause. */
  rewrite: { query?: string; prompt: Core.Prompt };
  variants: { variants?: string[]; prompt: Core.Prompt };
  hypothetical: { hypothetical?: string; prompt: Core.Prompt };
  /** Its `ranking` is what reached the prompt, and `dropped` says why the rest did not. */
  context: { budget: Core.TokenBudget };
  /** One request. In a trace of many, all but the first three and the last few omit `prompt`. */
  generate: { prompt?: Core.Prompt; attempts: number; error?: Core.Failure };
  /** In place of `context` where passages are quoted or asked one by one. It has no detail. */
  selection: undefined;
  quote: { sentences: number };
  support: { summary: string; claims: { claim: string; doubt: number }[]; cutShort: boolean };
  check: { markers: number; checks: number };
}

/**
 * Contextual retrieval: a model writes a note that places each chunk in its document, and the note
 * is indexed with the chunk. This sends the documents out. Notes are saved as they come and chunks
 * that have one are skipped, so calling again resumes.
 */
export interface NotesOptions extends GenerationOptions {
  endpoint: Core.Endpoint | CustomGenerator;
  filter?: AnyFilter;
  onProgress?(progress: { source: string; done: number; total: number }): void;
}
