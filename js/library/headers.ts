// The `headers` option of each open library, since another's engine reads it too when both are searched.

import { newError, toFailure } from "../runtime/errors.ts";
import type { OpenOptions } from "../types/library.ts";

const hooks = new Set<{ base: string; hook: NonNullable<OpenOptions["headers"]> }>();

/** Returns the function that ends this. */
export function offerHeaders(base: string, hook: NonNullable<OpenOptions["headers"]>): () => void {
  const entry = { base, hook };
  hooks.add(entry);
  return () => void hooks.delete(entry);
}

export async function headersFor(base: string, url: string): Promise<Record<string, string>> {
  try {
    const own = [...hooks].findLast((entry) => entry.base === base);
    return Object.fromEntries(new Headers(await own?.hook(url)));
  } catch (error) {
    throw newError("invalid-option", `The headers function failed: ${toFailure(error).message}`);
  }
}
