import { CiteletError } from "../errors.ts";
import type { Library } from "../library/library.ts";
import type { AddProgress, AddResult } from "../types/documents.ts";
import type { Command } from "./command.ts";
import { findFiles } from "./files.ts";
import { runtimeFlags, withLibrary } from "./options.ts";
import { report } from "./terminal.ts";

/** A file that fails for one of these has been emptied; any other failure keeps what was indexed. */
const EMPTIED = ["empty-file", "no-text"];

/** The documents that are no longer among the files given. */
async function leftOver(
  library: Library,
  { added, updated, unchanged, failed }: AddResult,
): Promise<string[]> {
  const present = new Set([...added, ...updated, ...unchanged]);
  const kept = failed
    .filter(({ error }) => !EMPTIED.includes(error.code))
    .map(({ source }) => source);
  const isKept = (source: string) =>
    kept.some((path) => source === path || source.startsWith(`${path}/`));
  return (await library.list())
    .map(({ source }) => source)
    .filter((source) => !present.has(source) && !isKept(source));
}

function onProgress({ source, state, error }: AddProgress): void {
  if (state === "saved") report(`saved ${source}`);
  if (error) report(`failed ${source}: ${error.message} (${error.code})`);
}

export const command: Command = {
  usage: "PATH… --out DIR [--keyword-only] [--model NAME] [--runtime R] [--password P] [--ocr]",
  summary: "Make the library in DIR mirror these files and folders.",
  arity: [1, Infinity],
  flags: {
    ...runtimeFlags,
    out: { type: "string" },
    "keyword-only": { type: "boolean" },
    model: { type: "string" },
    password: { type: "string" },
    ocr: { type: "boolean" },
    "ocr-language": { type: "string" },
    "embed-large-tables": { type: "boolean" },
  },

  async run(paths, flags) {
    const { out, model, password } = flags as Record<string, string | undefined>;
    if (!out) throw new CiteletError("usage", "Say where the library goes, with --out DIR.");
    const files = await findFiles(paths, out);
    return withLibrary(
      out,
      flags,
      { keywordOnly: Boolean(flags["keyword-only"]), model },
      async (library) => {
        const ocr = (flags["ocr-language"] ?? flags.ocr) as string | boolean | undefined;
        const embedLargeTables = Boolean(flags["embed-large-tables"]);
        const result = await library.add(files, { password, ocr, embedLargeTables, onProgress });
        const removed = (await library.remove(await leftOver(library, result))).length;
        const fresh = await library.list({ sources: [...result.added, ...result.updated] });
        const warnings = fresh.flatMap(({ source, warnings }) =>
          warnings.map((warning) => ({ source, ...warning })),
        );
        for (const { source, message, code } of warnings)
          report(`warning: ${source}: ${message} (${code})`);
        await library.idle();

        const [added, updated, unchanged, failed] = [
          result.added,
          result.updated,
          result.unchanged,
          result.failed,
        ].map(({ length }) => length);
        const { documents, chunks } = library.status;
        return {
          json: {
            added,
            updated,
            removed,
            failed,
            unchanged,
            documents,
            chunks,
            failures: result.failed,
            warnings,
          },
          text: `${added} added, ${updated} updated, ${removed} removed, ${unchanged} unchanged, ${failed} failed`,
          exitCode: failed ? 2 : 0,
        };
      },
    );
  },
};
