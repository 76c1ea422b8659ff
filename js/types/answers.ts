// The types of answering. They belong to these methods and exports:
//
//   library.ask(question, options?: AskOptions): AsyncIterable<AskEvent>
//   library.estimateNotes(options: NotesOptions): Promise<NotesEstimate>      sends no text
//   library.writeNotes(options: NotesOptions): Promise<NotesResult>
//   providers: readonly Provider[]
//   listModels(endpoint: Endpoint, options?: ProbeOptions): Promise<EndpointModel[]>
//   testConnection(endpoint: Endpoint, options?: ProbeOptions): Promise<ConnectionReport>
//   tableToCsv(table: Table): string

import type { Failure } from "./failure.ts";
import type { Place } from "./documents.ts";
import type { Evidence, Filter, Hit, Notice, RetrievalOptions, Trace } from "./search.ts";

export type ProviderId =
  | "openai-compatible"
  | "openai"
  | "azure"
  | "openrouter"
  | "groq"
  | "mistral"
  | "gemini"
  | "lmstudio"
  | "vllm"
  | "llamacpp"
  | "anthropic"
  | "ollama";

/** A preset, with what a form for it needs. */
export interface Provider {
  id: ProviderId;
  name: string;
  protocol: "openai" | "anthropic" | "ollama";
  /** The usual base URL. Empty where the user must give one. */
  url: string;
  needsKey: boolean;
  /** Usually runs on the user's own machine. */
  local: boolean;
}

export interface Endpoint {
  /** By default `openai-compatible`. */
  provider?: ProviderId;
  /** The base URL, such as `http://localhost:1234/v1`. By default the provider's. */
  url?: string;
  /** Needed by all but `listModels`. For Azure, the deployment's name. */
  model?: string;
  /** Sent to `url` alone. Citelet never stores it, nor puts it in a trace or an error. */
  apiKey?: string;
  /** The model's window, in tokens. By default it is asked of the server, else assumed. */
  contextLength?: number;
  /** The longest answer, hidden reasoning included. */
  maxAnswerTokens?: number;
  /** Not sent unless given, since many models refuse it. */
  temperature?: number;
  /** Milliseconds to wait for the first byte. By default 300,000: a local model loads first. */
  timeout?: number;
  /** Milliseconds that a stream may then stay silent. By default 120,000. */
  idleTimeout?: number;
  /** How often a request that fails for a passing reason is sent again. By default 3. */
  retries?: number;
}

/** The caller's own model, in place of an endpoint. */
export interface CustomGenerator {
  /** Gives the reply whole or in pieces. Throw the code `context-overflow` to get a smaller prompt. */
  generate(
    prompt: Prompt,
    options: { signal: AbortSignal },
  ): AsyncIterable<string> | Promise<string> | string;
  /** By default 8,192. */
  contextLength?: number;
  maxAnswerTokens?: number;
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** One request to a model, exactly as worded. */
export interface Prompt {
  purpose:
    "answer" | "rewrite" | "variants" | "hypothetical" | "read" | "merge" | "research" | "note";
  /** The URL that it goes to. Absent for a custom generator. */
  url?: string;
  model?: string;
  messages: Message[];
  /** An estimate of the messages' size, on the high side. */
  tokens: number;
  maxAnswerTokens: number;
}

/** Who writes, and who may stop it. */
export interface GenerationOptions {
  endpoint?: Endpoint | CustomGenerator;
  /**
   * Sees each prompt before it is sent. On `false` it is not sent and the work ends as `refused`.
   * Only the look-up of the context length, which holds no text but the model's name, comes first.
   */
  approve?(prompt: Prompt): boolean | Promise<boolean>;
  /** Stops the work, which ends as `stopped` with what it has, and does not throw. */
  signal?: AbortSignal;
}

export interface ProbeOptions {
  /** As in `Library.open`. */
  assets?: string | URL;
  signal?: AbortSignal;
}

export interface EndpointModel {
  id: string;
  contextLength?: number;
}

/** What `testConnection` found by listing the models and asking the chosen one for a word. */
export interface ConnectionReport {
  ok: boolean;
  /** Empty if the server lists none. */
  models: EndpointModel[];
  /** The window that answers will be packed for, where the server or the endpoint tells it. */
  contextLength?: number;
  /** The message names the cause and what to do about it. docs/endpoints.md lists the codes. */
  error?: Failure;
}

/**
 * - `retrieve`: search, then answer from the best passages.
 * - `whole`: read all that is in scope, or the document that the question names; in parts if needed.
 * - `per-document`: ask each document, fill a table, and merge once.
 * - `per-passage`: ask each passage and merge by retrieval weight, for small windows.
 * - `research`: the model searches and reads in a bounded loop.
 */
export type Strategy = "retrieve" | "whole" | "per-document" | "per-passage" | "research";

/** With no `endpoint`, the answer is made of quotations. `rerank` is on unless set to false. */
export interface AskOptions<Library = unknown> extends RetrievalOptions, GenerationOptions {
  /** Further open libraries to draw on. */
  also?: Library[];
  /** By default `auto`, which goes by the question, the scope and the window. */
  strategy?: Strategy | "auto";
  /** Answer even if the evidence is `none`. */
  force?: boolean;
  /** The most tokens of passages in a retrieved answer's prompt. By default 4,000, if they fit. */
  budget?: number;
  /** Have the model make a follow-up stand alone before it is searched. On by default. */
  rewrite?: boolean;
  /** Search other wordings of the question too. */
  multiQuery?: boolean;
  /** Search with a hypothetical answer too. */
  hyde?: boolean;
  /** The most searches and readings in `research`. By default 5. */
  maxSteps?: number;
  /** An earlier table for this question. Its finished rows of unchanged documents are kept. */
  resume?: Table;
}

/**
 * The last event is always `done`. A failure before any text or row throws a `CiteletError`
 * instead; a later one gives an `incomplete` answer. Leaving the loop stops the work.
 */
export type AskEvent =
  | { type: "strategy"; strategy: Answer["strategy"] }
  /** What is under way. `reading` counts documents, parts or passages. */
  | {
      type: "progress";
      activity: "rewriting" | "searching" | "reading" | "writing" | "checking";
      done?: number;
      total?: number;
    }
  | { type: "hits"; hits: Hit[]; evidence: Evidence }
  /** What `[n]` refers to in the text that follows. Replaces any earlier list. */
  | { type: "sources"; sources: Source[] }
  /** More of the answer. */
  | { type: "text"; text: string }
  /** More of the model's reasoning. */
  | { type: "reasoning"; text: string }
  /** Clear the answer's text so far: it was reasoning, and comes again as such. */
  | { type: "retract" }
  | { type: "row"; row: Row }
  | { type: "step"; step: ResearchStep }
  /** A request failed, and is sent again after so many milliseconds. */
  | { type: "retry"; error: Failure; wait: number }
  | { type: "done"; answer: Answer };

/** A passage under the number by which it is cited. Offsets count UTF-16 units. */
export interface Source extends Place {
  /** The n of `[n]`. */
  id: number;
  /** The ids of the hits in it: neighbouring chunks are joined. */
  chunks: string[];
  library: string;
  source: string;
  title: string;
  url?: string;
  date?: string;
  headings: string[];
  /**
   * `text.slice(lead)` is the document's text from `start` to `end`. Where chunks were joined, a
   * space may stand for a line break, or the reverse.
   */
  text: string;
  lead: number;
  start: number;
  end: number;
  score: number;
  weight: number;
}

/** The sentence of a passage that best supports a claim. */
export interface Support {
  text: string;
  /** Its range in the document's text, as with a hit's `start` and `end`. */
  start: number;
  end: number;
}

export interface Citation extends Source {
  /** For the best supported of the claims that cite it. A marker has that of its own claim. */
  support?: Support;
}

/** One cited number. `[1, 3]` gives two markers with the same range. Code holds no markers. */
export interface Marker {
  id: number;
  /** The range of the brackets in the answer's text. */
  start: number;
  end: number;
  /** False if no source has this id. */
  known: boolean;
  support?: Support;
}

/** A hint that part of an answer deserves a look. It is no proof of a mistake. */
export interface Check {
  kind: "unknown-source" | "uncited" | "quotation" | "number" | "unsupported";
  message: string;
  /** The range in the answer's text. */
  start: number;
  end: number;
  /** The ids that the claim cites. */
  ids: number[];
}

/** Plain data, like all of an answer, so it can be stored as JSON. */
export interface CitedText {
  /** Markdown; but plain text in `quotations`, where only `markers` tell what is a citation. */
  text: string;
  /** The sources that are cited and exist, by id. */
  citations: Citation[];
  markers: Marker[];
  checks: Check[];
}

export interface Answer extends CitedText {
  strategy: Strategy | "quotations";
  /**
   * `incomplete`: the stream broke, the length limit was reached, or rows failed; see `error`.
   * `stopped`: by the signal. `refused`: by `approve`.
   */
  status: "complete" | "incomplete" | "stopped" | "refused";
  error?: Failure;
  /** False if the documents do not cover the question. `text` then says so, unless `force` is set. */
  found: boolean;
  /** Absent where nothing was searched. */
  evidence?: Evidence;
  reasoning: string;
  /** All that the model was shown, cited or not. */
  sources: Source[];
  coverage: Coverage;
  /** Other strategies that suit this question. To take one up, ask again with it. */
  offers: Offer[];
  table?: Table;
  steps: ResearchStep[];
  notices: Notice[];
  usage: Usage;
  /** The search's stages, and those of `AnswerStages`. */
  trace: Trace;
}

export interface Coverage {
  /** Documents in scope. */
  documents: number;
  /** Of those, how many had a passage put before the model, or quoted. */
  consulted: number;
  cited: number;
  /** Pages in scope that gave no text. */
  unreadablePages: number;
}

export interface Offer {
  strategy: "whole" | "per-document";
  documents: number;
  requests: number;
  /** About how many tokens would be sent. */
  tokens: number;
}

/** Over all requests. Tokens are as the server counted them, else estimated. */
export interface Usage {
  requests: number;
  promptTokens: number;
  answerTokens: number;
}

export interface Table {
  question: string;
  /** One for each document in scope, by path. */
  rows: Row[];
}

/** What one document says. Its ids are those of the whole answer. */
export interface Row extends CitedText {
  library: string;
  source: string;
  title: string;
  /** The document's hash when it was read. */
  hash: string;
  /** `silent`: the passages read do not address the question. `resume` redoes the last two. */
  state: "answered" | "silent" | "failed" | "pending";
  error?: Failure;
}

export interface ResearchStep {
  /** `read` opens the passages around a source. */
  action: "search" | "read";
  /** The query, or the path of the document read. */
  input: string;
  /** The ids of the sources that it added. */
  found: number[];
}

/** The `detail` of each stage that answering adds to a trace. A stage may come more than once. */
export interface AnswerStages {
  strategy: { strategy: Answer["strategy"]; reason: string };
  /** A helper call that failed is `skipped`, with the cause. */
  rewrite: { query?: string; prompt: Prompt };
  variants: { variants?: string[]; prompt: Prompt };
  hypothetical: { hypothetical?: string; prompt: Prompt };
  /** Its `ranking` is what reached the prompt, and `dropped` says why the rest did not. */
  context: { budget: TokenBudget };
  /** One request. In a trace of many, all but the first three and the last few omit `prompt`. */
  generate: { prompt?: Prompt; attempts: number; error?: Failure };
  /** In place of `context` where passages are quoted or asked one by one. It has no detail. */
  selection: undefined;
  quote: { sentences: number };
  check: { markers: number; checks: number };
}

/** In estimated tokens. The five parts add up to no more than `window`. */
export interface TokenBudget {
  window: number;
  instructions: number;
  history: number;
  question: number;
  passages: number;
  /** Kept free for the answer. */
  answer: number;
  /** The most that `passages` could have been. */
  limit: number;
}

/**
 * Contextual retrieval: a model writes a note that places each chunk in its document, and the note
 * is indexed with the chunk. This sends the documents out. Notes are saved as they come and chunks
 * that have one are skipped, so calling again resumes.
 */
export interface NotesOptions extends GenerationOptions {
  endpoint: Endpoint | CustomGenerator;
  filter?: Filter;
  onProgress?(progress: { source: string; done: number; total: number }): void;
}

/** What is still to do. Tokens are estimates, on the high side. */
export interface NotesEstimate extends Usage {
  documents: number;
  chunks: number;
}

export interface NotesResult {
  status: Answer["status"];
  error?: Failure;
  written: number;
  /** Chunks in scope that still have no note. */
  remaining: number;
  usage: Usage;
}
