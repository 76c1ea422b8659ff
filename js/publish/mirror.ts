import type { Library } from "../library/library.ts";
import type { Failure } from "../runtime/errors.ts";
import type { AddOptions, AddResult, DocumentInfo, Input } from "../types/documents.ts";

/**
 * Adds `inputs`, and removes every other document. An input that fails loses its earlier version
 * too, unless `keepsEarlier` says otherwise.
 */
export async function mirror(
  library: Library,
  inputs: Input[],
  options: AddOptions = {},
  keepsEarlier: (error: Failure) => boolean = () => false,
): Promise<AddResult & { removed: string[] }> {
  // Listed first, so that what a program adds meanwhile is not taken for a leftover.
  const earlier = (await library.list()).map(({ source }) => source);
  const result = await library.add(inputs, options);
  const present = new Set([...result.added, ...result.updated, ...result.unchanged]);
  const kept = result.failed.filter(({ error }) => keepsEarlier(error));
  // A zip or a folder fails for all that is in it.
  const isKept = (path: string) => kept.some(({ source }) => `${path}/`.startsWith(`${source}/`));
  const leftOver = earlier.filter((source) => !present.has(source) && !isKept(source));
  return { ...result, removed: await library.remove(leftOver) };
}

export const warningsOf = (documents: DocumentInfo[]) =>
  documents.flatMap(({ source, warnings }) => warnings.map((warning) => ({ source, ...warning })));
