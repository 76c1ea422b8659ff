import type { Hit } from "../types/search.ts";
import { withLibrary } from "../publish/progress.ts";
import type { Command } from "./command.ts";
import {
  filterFlags,
  numberFlag,
  retrievalOptions,
  runtimeFlags,
  tuningFlags,
  runtimeOptions,
} from "./options.ts";
import { report } from "./terminal.ts";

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
  return `${rank + 1}. ${place}\n   ${start > 0 ? "…" : ""}${excerpt}${start + EXCERPT < hit.text.length ? "…" : ""}`;
}

export const command: Command = {
  usage: "DIR QUERY [--mode keyword|semantic|hybrid] [--rerank] [--limit N]",
  summary: "Find the best passages in the library in DIR.",
  arity: [2, 2],
  flags: {
    ...runtimeFlags,
    ...tuningFlags,
    ...filterFlags,
    rerank: { type: "boolean" },
    prefix: { type: "boolean" },
    limit: { type: "string" },
  },

  run: ([folder, query], flags) =>
    withLibrary(folder!, { ...runtimeOptions(flags), readOnly: true }, async (library) => {
      const result = await library.search(query!, {
        ...retrievalOptions(flags),
        rerank: Boolean(flags.rerank),
        prefix: Boolean(flags.prefix),
        limit: numberFlag(flags, "limit"),
      });
      for (const { message } of result.notices) report(message);
      for (const { typed, searched } of result.corrections)
        report(`Searched for "${searched}" in place of "${typed}".`);
      return { json: result, text: result.hits.map(describe).join("\n\n") || "Nothing was found." };
    }),
};
