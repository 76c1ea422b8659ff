import type { ModelIdentity } from "../generated/core.ts";

/** Runs the models for one open library, in workers that it shares with the others. */
export interface Models {
  /** The model that the options ask for; with none asked for, `stored`, else the default. */
  choose(stored: ModelIdentity | undefined): Promise<ModelIdentity>;
  /**
   * The texts' vectors, end to end in one array. A text beyond the model's window is embedded in
   * several windows and averaged. A query jumps the queue, and fails with `model-not-ready`
   * (having started the download) rather than wait for one, unless `waitForDownloads` is set.
   */
  embed(model: ModelIdentity, purpose: "query" | "passage", texts: string[]): Promise<Float32Array>;
  /** The cross-encoder's logit for each passage. Queues and fails as a query does. */
  rerank(query: string, passages: string[]): Promise<Float32Array>;
  /** Starts fetching the reranker, so that it is there for the first question. */
  prefetchReranker(): void;
  /** Fails the passage jobs that have not finished with `cancelled`, and leaves their download. */
  cancelPassages(): void;
  close(): void;
}
