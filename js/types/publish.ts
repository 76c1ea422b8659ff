import type { AddResult, ReadOptions, Warning } from "./documents.ts";
import type { Failure } from "../generated/core.ts";
import type { ModelOptions } from "./library.ts";
import type { Curation } from "./search.ts";

/** A model's download in bytes, embedding in chunks, or the making of word vectors in words. */
export type BuildProgress =
  | { step: "download"; model: string; done: number; total: number }
  | { step: "embed"; done: number; total: number }
  | { step: "words"; done: number; total: number };

export interface BuildOptions extends Pick<ModelOptions, "model" | "runtime" | "workers"> {
  /** With vectors, add what lets visitors search by meaning before they have the model. On by default. */
  wordVectors?: boolean;
  onProgress?(progress: BuildProgress): void;
}

export interface BuildResult {
  /** The absolute path of the output's folder. */
  out: string;
  /** The pages of a site that were left out on purpose, for a reason such as `noindex`. */
  skipped: { source: string; reason: string }[];
  /** The files that could not be read. The build goes on without them. */
  failures: AddResult["failed"];
}

export interface BuildSiteOptions extends BuildOptions {
  /** Add vectors, and put the model on the site. Only then do `cache` and the model's options count. */
  embed?: boolean;
  /** A folder outside the site that keeps vectors between builds. By default in Citelet's cache. */
  cache?: string;
  /** Synonyms and pinned results. A pin's `source` is a page's path in the site. */
  curation?: Curation;
  /** Adds the search box to every page: in the element that this CSS selector finds, or with `true` in a corner. */
  inject?: string | boolean;
  /** With `inject`, the site's path on its host, such as `/docs/`. By default the script's address is relative. */
  base?: string;
}

export interface BuildSiteResult extends BuildResult {
  pages: number;
  chunks: number;
  /** How many texts were embedded, since the cache had no vector for them. */
  embedded: number;
  /** Whether the site has word vectors. */
  wordVectors: boolean;
  /** How many files were written for the search. */
  files: number;
  /** What may keep the site from working, such as a host's limit. */
  warnings: Failure[];
}

export interface PublishAppOptions extends BuildOptions, ReadOptions {
  /** The folder to write. Files there that an earlier run did not write are left alone. */
  out: string;
  /** The name in the app and on its icon. By default the last one, else the folder's. */
  name?: string;
  /** Publish the original files too, with whatever is hidden in them. */
  originals?: boolean;
  /** Leave out the vectors and the models. */
  keywordOnly?: boolean;
  /** Where a site is hosted, so that sources link to it. Not needed if `out` lies in the site. */
  baseUrl?: string;
  /** Read every file as a document, even if the folder has an `index.html`. */
  documents?: boolean;
  /** Find what would be published, and write nothing. */
  dryRun?: boolean;
  /** Called before anything is written. If it throws or rejects, nothing is. */
  onContents?(contents: AppContents): void | Promise<void>;
}

/** What an app makes public. */
export interface AppContents extends BuildResult {
  /** A `library` has a `manifest.citelet`, a `site` an `index.html`, and `documents` neither. */
  kind: "library" | "site" | "documents";
  /** The documents' paths. Their text, titles, tags and notes are published too. */
  sources: string[];
  /** The files of a site that are neither pages nor their assets. `documents` publishes them. */
  leftOut: string[];
  warnings: (Warning & { source: string })[];
  /** Whether any document links to its page. */
  hasLinks: boolean;
}

/** `written`, `unchanged` and `deleted` count files. In a dry run every number is 0. */
export interface PublishAppResult extends AppContents {
  written: number;
  unchanged: number;
  deleted: number;
  /** The size of all the app's files, changed or not. */
  bytes: number;
  /** The files that are no longer published, but were edited, and so were not deleted. */
  kept: string[];
  /** The id of the model whose vectors were published. */
  model?: string;
  /** How many chunks lack such a vector, and are found by keyword only. */
  pending: number;
}
