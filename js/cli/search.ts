import type { Hit } from "../types/search.ts";
import { withLibrary } from "../publish/progress.ts";
import { boolean, defineCommand, number } from "./command.ts";
import { retrievalOptions, searchFlags, searchingOptions } from "./options.ts";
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
  usage: "DIR QUERY [--mode keyword|semantic|hybrid] [--rerank] [--limit N]",
  summary: "Find the best passages in the library in DIR.",
  arity: [2, 2],
  flags: { ...searchFlags, rerank: boolean, prefix: boolean, limit: number },

  run: ([folder, query], { rerank, prefix, limit, ...flags }) =>
    withLibrary(folder!, searchingOptions(flags), async (library) => {
      const options = {
        ...retrievalOptions(flags),
        rerank: rerank ?? Boolean(flags.reranker),
        prefix,
        limit,
      };
      const result = await library.search(query!, options);
      for (const { message } of result.notices) report(message);
      for (const { typed, searched } of result.corrections)
        report(`Searched for "${searched}" in place of "${typed}".`);
      return { json: result, text: result.hits.map(describe).join("\n\n") || "Nothing was found." };
    }),
});
