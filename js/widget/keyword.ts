// The search module, with the stemmers that it borrows when a site or a query is not English.

import { platform } from "#platform";
import initSearch, { Index } from "../generated/search.js";
import initStemmers, { stem } from "../generated/stemmers.js";

let stemmers: "unneeded" | "needed" | "ready" = "unneeded";

/** Runs `work` again, with the stemmers, if it turns out to need them. */
export async function withStemmers<T>(assets: string, work: () => Promise<T>): Promise<T> {
  const hadThem = stemmers === "ready";
  const result = await work();
  if (hadThem || stemmers === "unneeded") return result;
  await once(assets, "stemmers", initStemmers);
  stemmers = "ready";
  return work();
}

const loading = new Map<string, Promise<unknown>>();

function once(
  assets: string,
  name: string,
  init: (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>,
) {
  if (!loading.has(name)) {
    const loaded = platform
      .compile(assets, name)
      .then((module) => init({ module_or_path: module }));
    loading.set(name, loaded);
    loaded.catch(() => loading.delete(name));
  }
  return loading.get(name);
}

export async function openIndex(index: URL, assets: string): Promise<Index> {
  await once(assets, "search", initSearch);
  const opened = await Index.open(index.href, {
    stem(word: string, language: number) {
      if (stemmers === "ready") return stem(word, language);
      stemmers = "needed";
      return word;
    },
  });
  await withStemmers(assets, async () => {});
  return opened;
}
