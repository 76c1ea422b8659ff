import type { Place } from "./documents.ts";

/** A document passes when it meets every condition given; a list is met by any of its entries. */
export interface Filter {
  sources?: string[];
  folders?: string[];
  formats?: string[];
  tags?: string[];
  /** Each group is a condition of its own, like `tags`. */
  tagGroups?: string[][];
  /** Tags such as `de`; a region is ignored. */
  languages?: string[];
  /** The first and last date to include: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`. */
  from?: string;
  to?: string;
}

export interface Turn {
  role: "user" | "assistant";
  content: string;
}

/** The settings of the query path's stages; see docs/retrieval.md. */
export interface RetrievalOptions {
  /** By default hybrid where there are vectors, else keyword. */
  mode?: "keyword" | "semantic" | "hybrid";
  filter?: Filter;
  /** Earlier turns, oldest first, from which a follow-up takes its subject. */
  history?: Turn[];
  fusion?: "blend" | "rrf";
  /** The keyword search's share in fusion, from 0 to 1. */
  keywordWeight?: number;
  rrfConstant?: number;
  /** How far the best passages pull the query's vector; 0 switches feedback off. */
  feedback?: number;
  /** The share of a passage's score that comes from its whole document; 0 switches it off. */
  documentWeight?: number;
  /** How much more a word counts in a document's title. By default 0; site search uses 0.5. */
  titleWeight?: number;
  rerank?: boolean;
  rerankDepth?: number;
  /** The reranker's share in the final score, from 0 to 1. */
  rerankWeight?: number;
  /** Milliseconds after which no further passages are reranked. */
  rerankBudget?: number;
  typos?: boolean;
  /** Scan every vector, even where there is an HNSW graph. */
  exact?: boolean;
  /** How many passages the trace lists for each stage. */
  traceDepth?: number;
}

export interface SearchOptions extends RetrievalOptions {
  limit?: number;
  /** If set, `limit` counts documents, and each gives up to this many hits, in a row. */
  perDocument?: number;
  /** Let the last word match as a prefix, for search as you type. */
  prefix?: boolean;
  /** With `rerank`, gets the first-stage hits while the reranker works. */
  onFirstHits?(hits: Hit[]): void;
}

/** Offsets count UTF-16 units. */
export interface Hit extends Place {
  id: string;
  library: string;
  source: string;
  title: string;
  url?: string;
  date?: string;
  headings: string[];
  /** The chunk's number in its document, from 0. */
  position: number;
  /** `text.slice(lead)` is the document's text from `start` to `end`. */
  text: string;
  /** The length of a table header repeated at the start of `text`. */
  lead: number;
  start: number;
  end: number;
  note?: string;
  /** The ranges of `text` that match the query. */
  highlights: [number, number][];
  score: number;
  /** The softmax of the scores, over the hits returned. */
  weight: number;
}

export interface Evidence {
  verdict: "strong" | "weak" | "none";
  basis: "reranker" | "similarity" | "keywords";
  score: number;
}

/** Something the user should know about a result, such as that only keywords were searched. */
export interface Notice {
  code: string;
  message: string;
}

export interface SearchResult {
  hits: Hit[];
  evidence: Evidence;
  corrections: { typed: string; searched: string }[];
  notices: Notice[];
  trace: Trace;
}

export interface Trace {
  stages: Stage[];
}

export interface Stage {
  /**
   * A search has `follow-up`, `keyword`, `vector`, `fusion`, `feedback`, `document`, `rerank`
   * and `evidence`. An answer adds its own.
   */
  name: string;
  milliseconds: number;
  /** Why the stage did nothing, if so. */
  skipped?: string;
  /** Settings and findings, such as the query as searched. */
  detail?: Record<string, unknown>;
  /** The passages that left the stage, best first. */
  ranking: { id: string; source: string; score: number }[];
  dropped: { id: string; source: string; reason: string }[];
}
