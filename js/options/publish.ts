// The options of `citelet/publish`.

import type { BuildSiteOptions, PublishAppOptions } from "../types/publish.ts";
import { boolean, callback, optionsOf, string } from "./check.ts";
import { MODEL, READ } from "./library.ts";

const BUILD = { ...MODEL, wordVectors: boolean, onProgress: callback };

export const checkSite = optionsOf<BuildSiteOptions>({ ...BUILD, embed: boolean, cache: string });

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
