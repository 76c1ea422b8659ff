import { withLibrary } from "../publish/progress.ts";
import type { DocumentInfo } from "../types/documents.ts";
import { count, defineCommand, string, whole } from "./command.ts";
import { filterFlags, filterOf } from "./options.ts";
import { oneLine, report } from "./terminal.ts";

const describe = ({ source, date = "", title }: DocumentInfo) =>
  [source, date, title].map(oneLine).join("\t");

export const command = defineCommand({
  usage: "DIR [--where KEY=VALUE] [--name TEXT] [--offset N] [--limit N]",
  summary: "List the documents in the library in DIR. It takes the filters of search.",
  arity: [1, 1],
  flags: { ...filterFlags, name: string, offset: whole, limit: count },

  run: ([folder], { name, offset, limit = 2 ** 32 - 1, ...flags }) =>
    withLibrary(folder!, { readOnly: true, keywordOnly: true }, async (library) => {
      const page = await library.page({ filter: filterOf(flags), name, offset, limit });
      report(`${page.documents.length} of ${page.total} documents`);
      return { json: page, text: page.documents.map(describe).join("\n") };
    }),
});
