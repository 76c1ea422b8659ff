import type { AskEvent, GenerationOptions } from "./answers.ts";
import type { Turn } from "./search.ts";

export interface SiteOptions {
  /** The folder that `citelet site` wrote. By default this script's own, else `/citelet/`. */
  index?: string | URL;
  /** The site's root, which results link from. By default the folder above the index. */
  baseUrl?: string | URL;
  /** On a multilingual site, the language to search, or `all`. By default the page's `lang`. */
  language?: string;
}

/** A page must have one of the values of every filter that is named. */
export type SiteFilters = Record<string, string | string[]>;

export interface SiteSearchOptions {
  /** How many pages. By default 10. */
  limit?: number;
  filters?: SiteFilters;
  /** In place of relevance, one of the pages' sort keys, as in `{ date: "desc" }`. */
  sort?: Record<string, "asc" | "desc">;
  /** Let the last word match as a prefix. On by default. */
  prefix?: boolean;
  /** Go by keywords alone, even with word vectors or after `loadModel`. */
  keywordOnly?: boolean;
  /** Fill in `meta`, which costs a download of every page's details. */
  meta?: boolean;
}

export interface SiteSection {
  /** With the heading's fragment, if it has one. */
  url: string;
  /** Absent for the top of a page. */
  heading?: string;
  /** Plain text. */
  excerpt: string;
  /** The ranges of `excerpt` that match, in UTF-16 units. */
  highlights: [number, number][];
}

export interface SitePage {
  url: string;
  /** The file's path in the site. */
  source: string;
  title: string;
  date?: string;
  score: number;
  /** One to three, best first. */
  sections: SiteSection[];
  meta?: Record<string, string>;
}

export interface SiteResults {
  pages: SitePage[];
  corrections: { typed: string; searched: string }[];
}

export interface SiteAskOptions extends GenerationOptions {
  filters?: SiteFilters;
  history?: Turn[];
}

export interface SiteSearch {
  /** Each filter's values. */
  readonly filters: Record<string, string[]>;
  /** The size of the model's download, on a site that was built with `--embed`. */
  readonly modelBytes?: number;
  /** Whether searches go by meaning too with no model, as on a site that was built with `--embed`. */
  readonly hasWordVectors: boolean;
  search(query: string, options?: SiteSearchOptions): Promise<SiteResults>;
  /** Downloads the model, unless the browser has it. From then on, searches are hybrid. */
  loadModel(onProgress?: (loaded: number, total: number) => void): Promise<void>;
  /** As `library.ask`. Each source's `url` is absolute, and leads to its section. */
  ask(question: string, options?: SiteAskOptions): AsyncIterable<AskEvent>;
  /** Ends the workers that `loadModel` and `ask` started. */
  close(): Promise<void>;
}
