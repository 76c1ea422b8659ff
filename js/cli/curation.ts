// `--curation FILE`: synonyms and pinned results, as JSON.

import { readFile } from "node:fs/promises";
import { checkCuration } from "../options/curation.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import { readFailure } from "../stores/file-errors.ts";
import type { Curation } from "../types/search.ts";

export async function readCuration(path?: string): Promise<Curation | undefined> {
  if (path === undefined) return undefined;
  const bytes = await readFile(path).catch((error) => Promise.reject(readFailure(path, error)));
  try {
    return checkCuration(JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)));
  } catch (error) {
    throw newError(
      "invalid-input",
      `${path} must be JSON in UTF-8, with synonyms and pins. ${toFailure(error).message}`,
    );
  }
}
