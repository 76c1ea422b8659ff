import type * as Core from "../generated/core.ts";

export type { Evidence, Hit, Notice, SearchResult, Stage, Trace, Turn } from "../generated/core.ts";

/** A document passes when it meets every condition given; a list is met by any of its entries. */
export type Filter = Partial<Core.CoreFilter>;

/** The settings of the query path's stages; see docs/retrieval.md. */
export type RetrievalOptions = Omit<
  SearchOptions,
  "limit" | "perDocument" | "prefix" | "onFirstHits"
>;

export interface SearchOptions extends Partial<Omit<Core.CoreSearchOptions, "filter">> {
  filter?: Filter;
  /** With `rerank`, gets the first-stage hits while the reranker works. */
  onFirstHits?(hits: Core.Hit[]): void;
}
