// Flags that several commands share.

import { CiteletError } from "../runtime/errors.ts";
import type { OpenOptions } from "../types/library.ts";
import type { RetrievalOptions } from "../types/search.ts";
import type { Command, Flags } from "./command.ts";
import { progressReporter } from "./terminal.ts";

const string = { type: "string" } as const;
const boolean = { type: "boolean" } as const;

export const runtimeFlags: Command["flags"] = { runtime: string, workers: string };

export const tuningFlags: Command["flags"] = {
  mode: string,
  fusion: string,
  "keyword-weight": string,
  "rrf-constant": string,
  feedback: string,
  "document-weight": string,
  "title-weight": string,
  "rerank-depth": string,
  "rerank-weight": string,
  "no-typos": boolean,
  exact: boolean,
};

export const filterFlags: Command["flags"] = {
  source: { ...string, multiple: true },
  folder: { ...string, multiple: true },
  type: { ...string, multiple: true },
  tag: { ...string, multiple: true },
  from: string,
  to: string,
};

export function numberFlag(flags: Flags, name: string): number | undefined {
  const value = flags[name];
  if (value === undefined) return undefined;
  if (/^\d*\.?\d+$/.test(String(value))) return Number(value);
  throw new CiteletError("usage", `--${name} takes a number, not "${String(value)}".`);
}

/** The core checks the values. */
export function retrievalOptions(flags: Flags): RetrievalOptions {
  const { mode, fusion, exact, source, folder, type, tag, from, to } = flags;
  return {
    mode,
    fusion,
    exact,
    typos: !flags["no-typos"],
    keywordWeight: numberFlag(flags, "keyword-weight"),
    rrfConstant: numberFlag(flags, "rrf-constant"),
    feedback: numberFlag(flags, "feedback"),
    documentWeight: numberFlag(flags, "document-weight"),
    titleWeight: numberFlag(flags, "title-weight"),
    rerankDepth: numberFlag(flags, "rerank-depth"),
    rerankWeight: numberFlag(flags, "rerank-weight"),
    filter: { sources: source, folders: folder, formats: type, tags: tag, from, to },
  } as RetrievalOptions;
}

/** With progress shown on standard error. */
export const runtimeOptions = (flags: Flags) => ({
  runtime: flags.runtime as OpenOptions["runtime"],
  workers: numberFlag(flags, "workers"),
  onProgress: progressReporter(),
});
