import type { Chunking, CorePageRequest, Failure, Markup } from "../generated/core.ts";
import type { AnyFilter, Metadata } from "./search.ts";

// prettier-ignore
export type {
  Block, BlockKind, Counts, DocumentInfo, DocumentPage, DocumentText, Facet, Heading, Location, Markup,
  Occurrences, Outline, PageStart, Place,
  TextBox, Warning,
} from "../generated/core.ts";

/** A file with its path in the library. A bare `File` goes by its relative path or its name. */
export interface FileInput {
  path: string;
  /** A function is called when the file's turn comes, so a large folder is never held whole. */
  data: Blob | Uint8Array | (() => Promise<Uint8Array>);
  /** `YYYY-MM-DD` or an ISO timestamp. Its day is used when the file states no date of its own. */
  date?: string;
  tags?: string[];
  metadata?: Record<string, string>;
}

/** Text that comes from a program, and not from a file. */
export interface RecordInput {
  id: string;
  text: string;
  /**
   * What `text` is written in. Markdown and HTML are read as their files are, with headings and
   * tables. In plain `text`, the default, blank lines separate paragraphs.
   */
  format?: Markup | "text" | (string & {});
  title?: string;
  url?: string;
  date?: string;
  tags?: string[];
  metadata?: Record<string, string>;
  /** @internal A site's page, which is parsed already. It stands in for all the above. */
  prepared?: { source: string };
}

/** A file or a record whose date may be a `Date`, and whose metadata may be of any kind. */
export type Typed<T> = Omit<T, "date" | "metadata"> & { date?: string | Date; metadata?: Metadata };

export type Input = File | Typed<FileInput> | Typed<RecordInput>;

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
  /** Where long runs of paragraphs are cut. A stored document that was cut otherwise is cut again. */
  chunking?: Chunking;
  /** Read an unchanged file again if it is `outdated`. It keeps its details, as with `reread`. */
  reread?: boolean;
  /** @internal Read even the files that the library has already. */
  force?: boolean;
  /** @internal Noted with each document, so that `citelet index` knows its own. */
  addedBy?: string;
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
  /** The files that a zip had before, and now lacks. Absent if there are none. */
  removed?: string[];
  /** With `reread`: those of `unchanged` that could not be read again. Absent if there are none. */
  kept?: { source: string; error: Failure }[];
}

export interface RereadOptions extends ReadOptions {
  /** Leave the other documents alone. */
  filter?: AnyFilter;
  signal?: AbortSignal;
  /** Each document is reported as `queued` before the first is read. */
  onProgress?(progress: AddProgress): void;
}

/** Lists of sources. */
export interface RereadResult {
  updated: string[];
  /** Another call removed, replaced or read them meanwhile. */
  unchanged: string[];
  /** They stay as they were. */
  failed: { source: string; error: Failure }[];
}

/** What `locate` needs of a hit or a citation's source. */
export interface SavedPassage {
  source: string;
  text: string;
  /** How much of the start of `text` is repeated from elsewhere, as a table's header is. */
  lead?: number;
  /** Where it was, which decides between equal places. */
  start?: number;
}

export interface PageOptions extends Partial<Omit<CorePageRequest, "filter">> {
  filter?: AnyFilter;
}

export interface TagChange {
  add?: string[];
  remove?: string[];
}
