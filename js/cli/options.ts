// Flags that several commands share, and the options that they give.

import type { ModelOptions } from "../types/library.ts";
import type { RetrievalOptions } from "../types/search.ts";
import { boolean, list, number, string, type Flag, type Values } from "./command.ts";
import { progressReporter } from "./terminal.ts";

export const runtimeFlags = { runtime: string as Flag<ModelOptions["runtime"]>, workers: number };

export const runtimeOptions = ({ runtime, workers }: Values<typeof runtimeFlags>) => ({
  runtime,
  workers,
  onProgress: progressReporter(),
});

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
  rrfConstant: number,
  feedback: number,
  documentWeight: number,
  titleWeight: number,
  rerankDepth: number,
  rerankWeight: number,
  exact: boolean,
  embedBudget: number,
};
const filterFlags = { source: list, folder: list, type: list, tag: list, from: string, to: string };
export const tuningFlags = { ...runtimeFlags, ...stageFlags, noTypos: boolean };
export const searchFlags = { ...tuningFlags, ...filterFlags };

export function retrievalOptions(flags: Values<typeof searchFlags>): RetrievalOptions {
  const { source: sources, folder: folders, type: formats, tag: tags, from, to } = flags;
  const filter = { sources, folders, formats, tags, from, to };
  const stages = Object.entries(flags).filter(([name]) => name in stageFlags);
  return { ...Object.fromEntries(stages), typos: !flags.noTypos, filter };
}
