// Documents as wholes: what they are about, how they differ, and what each says to some questions.

import type * as Core from "../generated/core.ts";
import type { AskEvent, AskOptions, GenerationOptions } from "./answers.ts";
import type { Metadata } from "./search.ts";

// prettier-ignore
export type {
  BriefKind, Change, ChangeKind, Comparison, NearDuplicates, Overview,
  SimilarDocument, Summary, Topic, Version,
} from "../generated/core.ts";

export interface DocumentChange extends Omit<Core.DocumentChange, "date"> {
  /** `YYYY`, `YYYY-MM`, `YYYY-MM-DD`, an ISO timestamp or a `Date`. */
  date?: string | Date;
  /** It replaces all that the document has. */
  metadata?: Metadata;
}

/** With no `endpoint`, the cells are quotations. */
export interface ReviewOptions
  extends
    GenerationOptions,
    Pick<AskOptions, "filter" | "budget" | "instructions" | "mode" | "rerank"> {
  /** An earlier review. Its finished cells of unchanged documents are kept, for the same questions. */
  resume?: Pick<Review, "columns">;
}

export interface Review extends Pick<Core.Answer, "status" | "error"> {
  /** One for each question. A column that was not reached has only the rows that it had. */
  columns: Core.Table[];
}

/** The last event is always `done`. Leaving the loop stops the work. */
export type ReviewEvent =
  { type: "cell"; question: string; row: Core.Row } | { type: "done"; review: Review };

export interface BriefOptions
  extends GenerationOptions, Pick<AskOptions, "filter" | "instructions"> {
  endpoint: NonNullable<GenerationOptions["endpoint"]>;
}

/** As those of `ask`. `note` is the id under which the text was saved, if there was any. */
export type BriefEvent =
  Exclude<AskEvent, { type: "done" }> | { type: "done"; answer: Core.Answer; note?: string };

/** What some work would send to a model. */
export type Cost = Omit<Core.Offer, "strategy">;
