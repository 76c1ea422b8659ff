import { CiteletError, type Failure } from "../runtime/errors.ts";
import type { Library } from "../library/library.ts";
import type { AddProgress, AddResult, DocumentInfo, FileInput } from "../types/documents.ts";
import type { Command, Flags, Outcome } from "./command.ts";
import { checkPaths, findFiles } from "../publish/files.ts";
import { mirroring } from "./mirror.ts";
import { runtimeFlags, withLibrary } from "./options.ts";
import { report } from "./terminal.ts";

/** A file that fails for one of these has been emptied; any other failure keeps what was indexed. */
const EMPTIED = ["empty-file", "no-text"];

/** The documents that are no longer among the files given. */
function leftOver(
  earlier: DocumentInfo[],
  { added, updated, unchanged, failed }: AddResult,
): string[] {
  const present = new Set([...added, ...updated, ...unchanged]);
  const kept = failed
    .filter(({ error }) => !EMPTIED.includes(error.code))
    .map(({ source }) => source);
  const isKept = (source: string) =>
    kept.some((path) => source === path || source.startsWith(`${path}/`));
  return earlier
    .map(({ source }) => source)
    .filter((source) => !present.has(source) && !isKept(source));
}

function onProgress({ source, state, error }: AddProgress): void {
  if (state === "saved") report(`saved ${source}`);
  if (error) report(`failed ${source}: ${error.message} (${error.code})`);
}

async function mirror(
  library: Library,
  files: FileInput[],
  flags: Flags,
  repaired: Failure[],
): Promise<Outcome> {
  const password = flags.password as string | undefined;
  const ocr = (flags["ocr-language"] ?? flags.ocr) as string | boolean | undefined;
  const embedLargeTables = Boolean(flags["embed-large-tables"]);
  // Listed first, so that what a program adds meanwhile is not taken for a leftover.
  const earlier = await library.list();
  const result = await library.add(files, { password, ocr, embedLargeTables, onProgress });
  const removed = (await library.remove(leftOver(earlier, result))).length;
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
      repaired,
    },
    text: `${added} added, ${updated} updated, ${removed} removed, ${unchanged} unchanged, ${failed} failed`,
    exitCode: failed ? 2 : 0,
  };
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
    const { out, model } = flags as Record<string, string | undefined>;
    if (!out) throw new CiteletError("usage", "Say where the library goes, with --out DIR.");
    await checkPaths(paths, out);
    return mirroring(out, async (repaired) => {
      // Found only now, since the wait may have been long.
      const files = await findFiles(paths, out);
      const options = { keywordOnly: Boolean(flags["keyword-only"]), model };
      return withLibrary(out, flags, options, (library) => mirror(library, files, flags, repaired));
    });
  },
};
