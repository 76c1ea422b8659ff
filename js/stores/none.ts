import type { Store } from "./types.ts";

/** Holds nothing and keeps nothing: the base of stores that only give or only take a library. */
export const noStore: Store = {
  readManifest: async () => undefined,
  readBlob: async () => undefined,
  readRanges: async (ranges) => ranges.map(() => undefined),
  lock: async () => () => {},
  writeBlobs: async () => {},
  writeManifest: async () => {},
  listBlobs: async () => [],
  deleteBlobs: async () => {},
};
