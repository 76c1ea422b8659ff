import type { Hit, Sort } from "../types/search.ts";
import { withLibrary } from "../publish/progress.ts";
import { boolean, defineCommand, number, string, whole, type Flag } from "./command.ts";
import { retrievalOptions, searchFlags, searchingOptions } from "./options.ts";
import { remarksOnSearch } from "./remarks.ts";
import { oneLine, report } from "./terminal.ts";

/** Characters: three or four lines of a terminal. */
const EXCERPT = 280;

function describe(hit: Hit, rank: number): string {
  const start = Math.max(0, hit.text.lastIndexOf(" ", (hit.highlights[0]?.[0] ?? 0) - 60));
  const excerpt = hit.text
    .slice(start, start + EXCERPT)
    .trim()
    .replace(/\s+/g, " ");
  const place = [hit.source, hit.page && `page ${hit.page}`, hit.headings.at(-1)]
    .filter(Boolean)
    .join(", ");
  return `${rank + 1}. ${oneLine(place)}\n   ${start > 0 ? "…" : ""}${excerpt}${start + EXCERPT < hit.text.length ? "…" : ""}`;
}

export const command = defineCommand({
  usage:
    "DIR QUERY [--mode keyword|semantic|hybrid] [--rerank] [--limit N] [--offset N] [--sort newest|oldest] [--where KEY=VALUE]",
  summary: "Find the best passages in the library in DIR.",
  arity: [2, 2],
  flags: {
    ...searchFlags,
    rerank: boolean,
    prefix: boolean,
    limit: number,
    offset: whole,
    sort: string as Flag<Sort>,
  },

  run: ([folder, query], { rerank, prefix, limit, offset = 0, sort, ...flags }) =>
    withLibrary(folder!, searchingOptions(flags), async (library) => {
      const options = {
        ...retrievalOptions(flags),
        rerank: rerank ?? Boolean(flags.reranker),
        prefix,
        limit,
        offset,
        sort,
      };
      const result = await library.search(query!, options);
      remarksOnSearch(result).forEach(report);
      const listed = result.hits.map((hit, at) => describe(hit, offset + at));
      return { json: result, text: listed.join("\n\n") || "Nothing was found." };
    }),
});
