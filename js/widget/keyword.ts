// The search module, with the stemmers that it borrows when a site or a query is not English.

import { compile } from "../runtime/platform/browser-assets.ts";
import { memoize } from "../runtime/memoize.ts";
import initSearch, { Index } from "../generated/search.js";
import initStemmers, { stem } from "../generated/stemmers.js";

const load = memoize(async (assets: string, name: "search" | "stemmers") => {
  const init = name === "search" ? initSearch : initStemmers;
  await init({ module_or_path: await compile(assets, name) });
});

let stemmers: "unneeded" | "needed" | "ready" = "unneeded";

/** Runs `work` again, with the stemmers, if it turns out to need them. */
export async function withStemmers<T>(assets: string, work: () => Promise<T>): Promise<T> {
  const hadThem = stemmers === "ready";
  const result = await work();
  if (hadThem || stemmers === "unneeded") return result;
  await load(assets, "stemmers");
  stemmers = "ready";
  return work();
}

export async function openIndex(index: URL, assets: string): Promise<Index> {
  await load(assets, "search");
  const host = {
    async inflate(bytes: Uint8Array<ArrayBuffer>) {
      const inflated = new Response(bytes).body!.pipeThrough(new DecompressionStream("deflate"));
      return new Response(inflated).arrayBuffer();
    },
    stem(word: string, language: number) {
      if (stemmers === "ready") return stem(word, language);
      stemmers = "needed";
      return word;
    },
  };
  const opened = await Index.open(index.href, host, host);
  await withStemmers(assets, async () => {});
  return opened;
}
