// Flags that several commands share, and the options that they give.

import { newError } from "../runtime/errors.ts";
import type { EmbeddingEndpoint, ModelOptions } from "../types/library.ts";
import type { AddOptions } from "../types/documents.ts";
import type { Endpoint } from "../types/answers.ts";
import type { Filter, RetrievalOptions } from "../types/search.ts";
import { boolean, count, list, number, string, type Flag, type Values } from "./command.ts";
import { progressReporter } from "./terminal.ts";
import { readWhere } from "./where.ts";

export const runtimeFlags = { runtime: string as Flag<ModelOptions["runtime"]>, workers: number };

export const runtimeOptions = ({ runtime, workers }: Values<typeof runtimeFlags>) => ({
  runtime,
  workers,
  onProgress: progressReporter(),
});

/** For an endpoint that embeds. A library stores none of this, so each command must be told. */
export const embeddingFlags = {
  embedEndpoint: string,
  embedProvider: string as Flag<EmbeddingEndpoint["provider"]>,
  embedModel: string,
};

export function embeddingEndpoint(
  flags: Values<typeof embeddingFlags>,
): EmbeddingEndpoint | undefined {
  const { embedEndpoint: url, embedProvider: provider, embedModel: model } = flags;
  if ((url ?? provider ?? model) === undefined) return undefined;
  if (model === undefined || (url ?? provider) === undefined)
    throw newError(
      "usage",
      "Give --embed-model together with --embed-endpoint or --embed-provider.",
    );
  // Not the key for answers, which may be another host's.
  return { url, provider, model, apiKey: process.env.CITELET_EMBED_API_KEY };
}

/** For the commands that fill a library of their own. */
export const libraryFlags = {
  ...embeddingFlags,
  dimensions: count,
  sparseModel: string,
  documentOnly: boolean,
  chunking: string as Flag<AddOptions["chunking"]>,
};

export function libraryOptions(flags: Values<typeof libraryFlags>): ModelOptions {
  const { dimensions, sparseModel: model, documentOnly } = flags;
  if (documentOnly && !model) throw newError("usage", "--document-only needs --sparse-model.");
  const sparseModel = model === undefined ? undefined : model !== "none" && { model, documentOnly };
  return { embeddingEndpoint: embeddingEndpoint(flags), dimensions, sparseModel };
}

export const readFlags = { password: string, ocr: boolean, ocrLanguage: string };

export const readOptions = ({ password, ocr, ocrLanguage }: Values<typeof readFlags>) => ({
  password,
  ocr: ocrLanguage ?? ocr,
});

export const indexingFlags = { ...runtimeFlags, ...readFlags, model: string, keywordOnly: boolean };

/** Each sets the option of its own name. */
const stageFlags = {
  mode: string as Flag<RetrievalOptions["mode"]>,
  fusion: string as Flag<RetrievalOptions["fusion"]>,
  keywordWeight: number,
  impactWeight: number,
  rrfConstant: number,
  feedback: number,
  documentWeight: number,
  titleWeight: number,
  rerankDepth: number,
  rerankWeight: number,
  exact: boolean,
  embedBudget: number,
  wordVectors: boolean,
};

export const filterFlags = {
  source: list,
  folder: list,
  type: list,
  tag: list,
  from: string,
  to: string,
  where: list,
};

export function filterOf(flags: Values<typeof filterFlags>): Filter {
  const { source: sources, folder: folders, type: formats, tag: tags, from, to, where } = flags;
  return { sources, folders, formats, tags, from, to, all: where?.map(readWhere) };
}

export const tuningFlags = {
  ...runtimeFlags,
  ...embeddingFlags,
  ...stageFlags,
  reranker: string,
  noTypos: boolean,
};
export const searchFlags = { ...tuningFlags, ...filterFlags };

/** How a command opens a library that it only searches. */
export const searchingOptions = (flags: Values<typeof tuningFlags>) => ({
  ...runtimeOptions(flags),
  embeddingEndpoint: embeddingEndpoint(flags),
  reranker: flags.reranker,
  readOnly: true,
});

export function retrievalOptions(flags: Values<typeof searchFlags>): RetrievalOptions {
  const stages = Object.entries(flags).filter(([name]) => name in stageFlags);
  return { ...Object.fromEntries(stages), typos: !flags.noTypos, filter: filterOf(flags) };
}

export const endpointFlags = {
  endpoint: string,
  provider: string as Flag<Endpoint["provider"]>,
  model: string,
  context: count,
  maxTokens: count,
  timeout: count,
};

export function endpointOf(flags: Values<typeof endpointFlags>): Endpoint | undefined {
  const { endpoint: url, provider, model, timeout: seconds } = flags;
  if (url === undefined && provider === undefined && model === undefined) return undefined;
  if (model === undefined || (url ?? provider) === undefined) {
    throw newError("usage", "Give --model together with --endpoint or --provider.");
  }
  return {
    url,
    model,
    provider,
    apiKey: process.env.CITELET_API_KEY,
    contextLength: flags.context,
    maxAnswerTokens: flags.maxTokens,
    timeout: seconds && seconds * 1000,
    idleTimeout: seconds && seconds * 1000,
  };
}
