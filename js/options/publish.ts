// The options of `citelet/publish`.

import type { BuildSiteOptions, PublishAppOptions } from "../types/publish.ts";
import { boolean, callback, optionsOf, rule, string } from "./check.ts";
import { curation } from "./curation.ts";
import { MODEL, READ } from "./library.ts";

const BUILD = { ...MODEL, wordVectors: boolean, onProgress: callback };

export const checkSite = optionsOf<BuildSiteOptions>({
  ...BUILD,
  embed: boolean,
  cache: string,
  curation,
  base: string,
  inject: rule("a CSS selector, true or false", (value) =>
    ["string", "boolean"].includes(typeof value),
  ),
});

export const checkApp = optionsOf<PublishAppOptions>({
  ...BUILD,
  ...READ,
  out: string,
  name: string,
  originals: boolean,
  keywordOnly: boolean,
  baseUrl: string,
  documents: boolean,
  dryRun: boolean,
  onContents: callback,
});
