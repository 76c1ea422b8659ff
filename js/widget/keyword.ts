// The search module, with the stemmers that it borrows when a site or a query is not English.

import { compile } from "../runtime/platform/browser-assets.ts";
import { memoize } from "../runtime/memoize.ts";
import initSearch, { Index } from "../generated/search.js";
import { importAsset } from "./import-asset.ts";

type Stemmers = typeof import("./site-stemmers.ts");

const loadSearch = memoize(async (assets: string) =>
  initSearch({ module_or_path: await compile(assets, "search") }),
);

const loadStemmers = memoize(async (assets: string) => {
  const [code, module] = await Promise.all([
    importAsset<Stemmers>(`${assets}site-stemmers.js`),
    compile(assets, "stemmers"),
  ]);
  await code.default({ module_or_path: module });
  return code.stem;
});

let stem: Stemmers["stem"] | undefined;
let needsStemmers = false;

/** Runs `work` again, with the stemmers, if it turns out to need them. */
export async function withStemmers<T>(assets: string, work: () => Promise<T>): Promise<T> {
  const hadThem = stem;
  const result = await work();
  if (hadThem || !needsStemmers) return result;
  stem = await loadStemmers(assets);
  return work();
}

export async function openIndex(index: URL, assets: string): Promise<Index> {
  await loadSearch(assets);
  const host = {
    async inflate(bytes: Uint8Array<ArrayBuffer>) {
      const inflated = new Response(bytes).body!.pipeThrough(new DecompressionStream("deflate"));
      return new Response(inflated).arrayBuffer();
    },
    stem(word: string, language: number) {
      needsStemmers = true;
      return stem?.(word, language) ?? word;
    },
  };
  const opened = await Index.open(index.href, host, host);
  await withStemmers(assets, async () => {});
  return opened;
}
