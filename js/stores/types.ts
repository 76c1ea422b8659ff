import type { Bytes } from "../runtime/rpc.ts";

/** Where a library is, as plain data that can be sent to the engine's worker. */
export type Location =
  | { kind: "indexeddb"; database: string }
  | { kind: "folder"; path: string }
  | { kind: "bucket"; url: string }
  | { kind: "url"; url: string };

/** The core's `Store` (src/storage/store.rs), for stores that are written in JavaScript. */
export interface Store {
  readManifest(): Promise<Uint8Array | undefined>;
  readBlob(id: string): Promise<Uint8Array | undefined>;
  /** For each range, as much of it as the blob has. */
  readRanges(
    ranges: [id: string, start: number, end: number][],
  ): Promise<(Uint8Array | undefined)[]>;
  /** Resolves to the function that releases the lock. */
  lock(): Promise<() => void>;
  writeBlobs(blobs: [id: string, bytes: Bytes][]): Promise<void>;
  writeManifest(manifest: Bytes): Promise<void>;
  listBlobs(): Promise<string[]>;
  deleteBlobs(ids: string[]): Promise<void>;
}

/** The core's `SharedStore`. Its `lock` holds only within this worker. */
export interface SharedStore extends Store {
  isShared: true;
  swapManifest(expected: Bytes | undefined, next: Bytes): Promise<boolean>;
  oldBlobs(): Promise<string[]>;
  deletePromptly(ids: string[], seconds: number): Promise<void>;
}

/** The platform's own kind of storage. Import it as `#storage`. */
export interface Storage {
  locate(name: string | URL): Location;
  /** `owner` names the worker, for the folder's lock. */
  openFolder(path: string, owner: string): Store;
  openBucket(url: string): SharedStore;
  /** Frees a lock that `owner`'s worker held when it was ended. */
  abandon(location: Location, owner: string): void;
  /** Tells the libraries that are open at `location`, where they do not look for themselves. */
  announce(location: Location): void;
  delete(location: Location): Promise<void>;
}
