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
export type Filter = Conditions<string>;

interface Conditions<When> extends Partial<Omit<Core.CoreFilter, "from" | "to">> {
  /** The first day to include: `YYYY`, `YYYY-MM`, `YYYY-MM-DD`, an ISO timestamp or a `Date`. */
  from?: When;
  /** The last day to include. */
  to?: When;
  /** By key: a value, a list of which any will do, or bounds. A document that lacks the key fails. */
  metadata?: Record<string, MetadataValue | Bounds>;
  not?: Conditions<When>;
  any?: Conditions<When>[];
  all?: Conditions<When>[];
}

/** What every method takes. In a plain `Filter` the dates are strings, so it can be kept as JSON. */
export type AnyFilter = Conditions<string | Date>;

type Scalar = string | number | boolean | Date;

/** A `Date` comes back as an ISO timestamp. */
export type MetadataValue = Scalar | readonly Scalar[];
export type Metadata = Record<string, MetadataValue>;

export type Bounds = Partial<Record<"gt" | "gte" | "lt" | "lte", Scalar>>;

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
  filter?: AnyFilter;
  /** Counts the matches in `totals`, and narrows them to the values given. `{}` only counts. */
  facets?: FacetChoice;
  /** Earlier turns, oldest first, from which a follow-up takes its subject with no LLM. */
  history?: Turn[];
  /** With `rerank`, gets the first-stage hits while the reranker works. */
  onFirstHits?(hits: Core.Hit[]): void;
}

/** What a library's owner has said about its queries. */
export interface Curation {
  /** Groups of words or phrases. Each member of a group also finds the others. */
  synonyms?: string[][];
  /** Documents that come first for a query, in this order. */
  pins?: { query: string; source: string }[];
}

/** `limit` counts documents, and is 10 by default. */
export type SimilarOptions = Pick<SearchOptions, "limit" | "filter">;
