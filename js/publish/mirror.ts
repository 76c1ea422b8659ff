import { liesIn } from "../library/inputs.ts";
import type { Library } from "../library/library.ts";
import type { Failure } from "../runtime/errors.ts";
import type { AddOptions, AddResult, DocumentInfo, Input } from "../types/documents.ts";

interface Sparing {
  /** Whether a document is the caller's to remove. By default, all are. */
  isOwn?(document: DocumentInfo): boolean;
  /** Whether an input that fails so keeps its earlier version. By default, none does. */
  keepsEarlier?(error: Failure): boolean;
}

/** Adds `inputs`, and removes the other documents. */
export async function mirror(
  library: Library,
  inputs: Input[],
  options: AddOptions = {},
  { isOwn = () => true, keepsEarlier = () => false }: Sparing = {},
): Promise<AddResult & { removed: string[] }> {
  // Listed first, so that what a program adds meanwhile is not taken for a leftover.
  const earlier = (await library.list()).filter(isOwn).map(({ source }) => source);
  const result = await library.add(inputs, options);
  const present = new Set([...result.added, ...result.updated, ...result.unchanged]);
  const kept = new Set(
    result.failed.flatMap(({ source, error }) => (keepsEarlier(error) ? source : [])),
  );
  // A zip or a folder fails for all that is in it.
  const leftOver = earlier.filter((source) => !present.has(source) && !liesIn(source, kept));
  return { ...result, removed: [...(result.removed ?? []), ...(await library.remove(leftOver))] };
}

export const warningsOf = (documents: DocumentInfo[]) =>
  documents.flatMap(({ source, warnings }) => warnings.map((warning) => ({ source, ...warning })));
