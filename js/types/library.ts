import type { Endpoint, Failure, Thresholds } from "../generated/core.ts";
import type { SavedChat } from "./notes.ts";

export type { RepairResult, Thresholds } from "../generated/core.ts";

/** The caller's own embedding model. */
export interface CustomEmbedder {
  /** Names the model: vectors made under different ids are never compared. */
  id: string;
  embed(texts: string[], purpose: "query" | "passage"): Promise<ArrayLike<number>[]>;
}

/** The caller's own reranker. */
export interface CustomReranker {
  /** One score for each passage. Higher means that it answers the query better. */
  score(query: string, passages: string[]): Promise<ArrayLike<number>> | ArrayLike<number>;
}

/** A server that embeds. It is sent every passage of the library, and every query. */
export interface EmbeddingEndpoint extends Pick<
  Endpoint,
  "provider" | "url" | "apiKey" | "timeout" | "retries"
> {
  model: string;
  /** What the model was trained to find before each kind of text. By default, what its name suggests. */
  prefixes?: { query: string; passage: string };
}

export interface ModelOptions {
  /** A preset's name, or a model's folder or URL. By default the library's own model, else MiniLM. */
  model?: string;
  /** Where the site hosts what `citelet models` wrote. By default, `models/` in `assets`. */
  modelFolder?: string | URL;
  embedder?: CustomEmbedder;
  embeddingEndpoint?: EmbeddingEndpoint;
  /** Keep only so many of each vector's first dimensions, for a model that was trained for that. */
  dimensions?: number;
  /** A cross-encoder or a ColBERT model, given as `model` is, or a function. By default MiniLM's. */
  reranker?: string | CustomReranker;
  /** The scales of the models' scores. By default a preset's own, else measured on a few texts. */
  thresholds?: { embedder?: Thresholds; reranker?: Thresholds };
  /** The folder or URL of a SPLADE model to search with too. By default the library's own, if any. */
  sparseModel?: string | { model: string; documentOnly?: boolean } | false;
  runtime?: "auto" | "fused" | "tract" | "webgpu";
  /** How many workers embed at once. By default, as many as cores and memory allow. */
  workers?: number;
}

export interface OpenOptions extends ModelOptions {
  /** Where the contents of `pkg/` are hosted. By default beside this script, or where a bundler put them. */
  assets?: string | URL;
  /** Load no model: embed nothing, and search by keyword. */
  keywordOnly?: boolean;
  /** Make a query wait for a model's download, and not go without it. The default under Node. */
  waitForModels?: boolean;
  /** Fail with `library-not-found` rather than create the library, and never write to it. */
  readOnly?: boolean;
  /** The most bytes that the engine caches. By default 64 to 256 MB, by the device's memory. */
  memoryBudget?: number;
  /** For a library at an http(s) address: gives the headers of each request, such as `authorization`. */
  headers?(url: string): HeadersInit | Promise<HeadersInit>;
  /** @internal It embeds only what it adds, and what `takeShare` names. */
  hasShare?: boolean;
}

export interface ExportOptions {
  /** Stored in the zip, with whether the library is open as `keywordOnly`, for `describeExport`. */
  name?: string;
  /** Stored in the zip without their traces, for `exportedChats`. */
  chats?: SavedChat[];
}

/** Empty for an export that was given no name. */
export interface ExportDetails {
  name?: string;
  keywordOnly?: boolean;
}

export interface Download {
  model: string;
  loaded: number;
  total: number;
}

export interface Status {
  /** Rises with every change to the library, from this tab or another. */
  generation: number;
  readOnly: boolean;
  documents: number;
  chunks: number;
  /** Chunks that still wait for a vector, and those that wait for a sparse model. */
  pending: number;
  /** Chunks that are still in an earlier version's format. A writer converts them in the background. */
  unconverted: number;
  /** Chunks of replaced or removed documents that are hidden, but still stored; see `compact`. */
  stale: number;
  embedding: "idle" | "running" | "paused" | "failed";
  /** The id of the model whose vectors are searched. */
  model?: string;
  /** The id of its sparse model, if it has one. */
  sparseModel?: string;
  /** How many notes it has, if any. */
  notes?: number;
  /** What a model is told whenever it writes from this library, if anything. */
  instructions?: string;
  /** Bytes of the model that is being downloaded, if any. */
  download?: Download;
  /** Why background work (embedding, purging or merging) failed. `resume()` tries again. */
  error?: Failure;
}
