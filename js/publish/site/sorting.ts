// For each of a site's sort keys, a file with every page's place in that order.

import { createHash } from "node:crypto";
import { blobPath } from "../../stores/layout.ts";
import type { OutputFile } from "../output.ts";

/** As in Pagefind, the values are numbers only if all are. A page that has none has place 0. */
function placesOf(values: (string | undefined)[]): number[] {
  const distinct = [...new Set(values)].filter((value) => value !== undefined);
  const areNumbers = distinct.every((value) => Number.isFinite(Number(value)));
  distinct.sort(areNumbers ? (a, b) => Number(a) - Number(b) : new Intl.Collator("en").compare);
  const places = new Map(distinct.map((value, at) => [value, at + 1]));
  return values.map((value) => places.get(value!) ?? 0);
}

/** `pages` has each page's keys, in the order of the index. */
export function sortFiles(pages: Record<string, string>[]): Map<string, OutputFile> {
  const fileFor = (key: string): OutputFile => {
    const values = pages.map((own) => (Object.hasOwn(own, key) ? own[key] : undefined));
    const bytes = Buffer.from(JSON.stringify(placesOf(values)));
    return {
      path: blobPath(createHash("sha256").update(bytes).digest("hex").slice(0, 32)),
      read: () => bytes,
    };
  };
  return new Map([...new Set(pages.flatMap(Object.keys))].sort().map((key) => [key, fileFor(key)]));
}
