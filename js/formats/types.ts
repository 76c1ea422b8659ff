import type { ReadOptions } from "../types/documents.ts";
import type { Failure } from "../runtime/errors.ts";
import type { Bytes } from "../runtime/rpc.ts";

export interface ParseOptions extends ReadOptions {
  signal?: AbortSignal;
  onPage?(done: number, total: number): void;
}

/** One document, or one failure, that came of a file. */
export type Parsed =
  | {
      /** The file's own path, or for a file in a zip `<zip's path>/<its path>`. */
      path: string;
      original: Bytes;
      /** `Document::to_bytes`, for the engine. */
      document: Bytes;
    }
  | { path: string; error: Failure };

/** Parses files in workers, which it shares with the other readers that have the same assets. */
export interface Reader {
  /** Yields once for most files, and once for each file in a zip. Throws only `cancelled`. */
  parse(path: string, bytes: Bytes, options: ParseOptions): AsyncIterable<Parsed>;
  /** A site's pages, each given with its path, as `Site.add` takes them. One bad page fails all. */
  readPages(pages: [string, Bytes][]): Promise<Bytes[]>;
  /** Cancels this reader's work. */
  close(): void;
}
