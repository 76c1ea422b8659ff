import type { ReadOptions } from "../types/documents.ts";
import type { Failure } from "../runtime/errors.ts";

export interface ParseOptions extends ReadOptions {
  signal?: AbortSignal;
  onPage?(done: number, total: number): void;
}

/** One document, or one failure, that came of a file. */
export type Parsed =
  | {
      /** The file's own path, or for a file in a zip `<zip's path>/<its path>`. */
      path: string;
      original: Uint8Array<ArrayBuffer>;
      /** `Document::to_bytes`, for the engine. */
      document: Uint8Array<ArrayBuffer>;
    }
  | { path: string; error: Failure };

/** Parses files in a worker that is replaced when it crashes or overruns its time. */
export interface Reader {
  /** Yields once for most files, and once for each file in a zip. Throws only `cancelled`. */
  parse(path: string, bytes: Uint8Array<ArrayBuffer>, options: ParseOptions): AsyncIterable<Parsed>;
  close(): void;
}
