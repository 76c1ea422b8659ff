import type { Failure } from "./failure.ts";

/** Where a passage is. Numbers count from 1; ranges are inclusive. */
export interface Place {
  page?: number;
  slide?: number;
  sheet?: string;
  rows?: [number, number];
  chapter?: string;
  anchor?: string;
  lines?: [number, number];
}

export interface Warning {
  code: string;
  message: string;
  page?: number;
}

/** A file with its path in the library. A bare `File` goes by its relative path or its name. */
export interface FileInput {
  path: string;
  /** A function is called when the file's turn comes, so a large folder is never held whole. */
  data: Blob | Uint8Array | (() => Promise<Uint8Array>);
  /** `YYYY-MM-DD`, used when the file states no date of its own. */
  date?: string;
  tags?: string[];
  metadata?: Record<string, string>;
}

/** Text that needs no parsing. Blank lines separate its paragraphs. */
export interface RecordInput {
  id: string;
  text: string;
  title?: string;
  url?: string;
  date?: string;
  tags?: string[];
  metadata?: Record<string, string>;
  /** @internal A site's page, which is parsed already. It stands in for all the above. */
  prepared?: { source: string };
}

export type Input = File | FileInput | RecordInput;

export interface ReadOptions {
  password?: string;
  /** Recognise the text of scanned pages and images, in this Tesseract language (`true`: `eng`). */
  ocr?: boolean | string;
}

export interface AddOptions extends ReadOptions {
  signal?: AbortSignal;
  onProgress?(progress: AddProgress): void;
  /** Embed huge tables too, which are otherwise searched by keyword only. */
  embedLargeTables?: boolean;
  /** @internal Read even the files that the library has already. */
  force?: boolean;
}

export interface AddProgress {
  source: string;
  /**
   * From `saved` on, keyword search finds the document; `embedded` in `list()` tells the rest.
   * A zip is `unpacked`, and each file in it is then reported as `<zip's path>/<file's path>`.
   */
  state: "queued" | "reading" | "indexing" | "saved" | "unchanged" | "unpacked" | "failed";
  /** While `reading`: pages done, of `total`. */
  done?: number;
  total?: number;
  error?: Failure;
}

/** Lists of sources. */
export interface AddResult {
  added: string[];
  updated: string[];
  unchanged: string[];
  failed: { source: string; error: Failure }[];
}

export interface DocumentInfo {
  library: string;
  /** The path in the library, which is the document's identity. */
  source: string;
  title: string;
  format: string;
  /** For a file, the SHA-256 of its bytes, in hex. */
  hash: string;
  bytes: number;
  language: string;
  date?: string;
  url?: string;
  tags: string[];
  metadata: Record<string, string>;
  pageCount?: number;
  warnings: Warning[];
  textBytes: number;
  chunks: number;
  /** How many of the chunks have a vector. */
  embedded: number;
  keywordOnly: boolean;
}

export type BlockKind =
  "paragraph" | "heading" | "list-item" | "code" | "table-header" | "table-row" | "note";

/** A range of a block's text, and its rectangle in fractions of the page from the top left. */
export interface TextBox {
  start: number;
  end: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Block extends Place {
  kind: BlockKind;
  /** A heading's rank or a list item's depth, from 1. */
  level: number;
  /** In a table, the cells are joined by ` | `. */
  text: string;
  /** Where the block starts in the document's text, which a hit's `start` and `end` index too. */
  start: number;
  boxes: TextBox[];
}

/** Offsets count UTF-16 units. */
export interface DocumentText {
  title: string;
  format: string;
  blocks: Block[];
  /** How many blocks of the document come before and after those given. */
  before: number;
  after: number;
}
