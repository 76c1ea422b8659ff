import type * as Core from "../generated/core.ts";

export type {
  Evidence,
  Hit,
  Listed,
  Notice,
  SearchResult,
  Sort,
  Stage,
  Totals,
  Trace,
} from "../generated/core.ts";

export interface Turn extends Core.Turn {
  /**
   * What an answer drew on: its `citations`, or their paths. `ask` leaves the turn out if one of
   * those documents is not in scope.
   */
  sources?: readonly (string | { source: string; library?: string })[];
}

/** A document passes when it meets every condition given; a list is met by any of its entries. */
export type Filter = Partial<Core.CoreFilter>;

/** A document must have one value of each list that is not empty. */
export type FacetChoice = Partial<Core.CoreFacetChoice>;

/** The settings of the query path's stages; see docs/retrieval.md. */
export type RetrievalOptions = Omit<
  SearchOptions,
  "limit" | "perDocument" | "offset" | "sort" | "facets" | "prefix" | "onFirstHits"
>;

export interface SearchOptions extends Partial<
  Omit<Core.CoreSearchOptions, "filter" | "history" | "facets">
> {
  filter?: Filter;
  /** Counts the matches in `totals`, and narrows them to the values given. `{}` only counts. */
  facets?: FacetChoice;
  /** Earlier turns, oldest first, from which a follow-up takes its subject with no LLM. */
  history?: Turn[];
  /** With `rerank`, gets the first-stage hits while the reranker works. */
  onFirstHits?(hits: Core.Hit[]): void;
}
