import { newError, toError, toFailure, type Failure } from "../runtime/errors.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import { MANIFEST } from "../stores/layout.ts";
import * as limits from "./limits.ts";
import type { Entry } from "./protocol.ts";
import type { Bytes } from "../runtime/rpc.ts";
import type { Markup, ReadOptions } from "../types/documents.ts";
import { leaseWorkers, runTask } from "./workers.ts";

interface ParseOptions extends ReadOptions {
  signal?: AbortSignal;
  /** `path` is the file's own, or that of the file in a zip. */
  onPage?(done: number, total: number, path: string): void;
}

/** One document, or one failure, that came of a file. */
type Parsed =
  | {
      /** The file's own path, or for a file in a zip `<zip's path>/<its path>`. */
      path: string;
      original: Bytes;
      /** `Document::to_bytes`, for the engine. */
      document: Bytes;
      title?: string;
      date?: string;
    }
  | { path: string; error: Failure };

/** What may still be unpacked from a zip. Those nested in it share it. */
interface Allowance {
  bytes: number;
  entries: number;
}

const cancelled = () => newError("cancelled", "Cancelled.");
const megabytes = (bytes: number) => `${bytes / limits.MEGABYTE} MB`;

export function checkFileSize(bytes: number): void {
  if (bytes <= limits.FILE_BYTES) return;
  const message = `The file exceeds the limit of ${megabytes(limits.FILE_BYTES)}. Split the file.`;
  throw newError("too-large", message);
}

/** A worker that could not even start is the host's fault, and its message says so already. */
function explained({ code, message }: Failure): Failure {
  if (
    !["worker-crashed", "internal"].includes(code) ||
    /could not be loaded|Cannot find module/.test(message)
  )
    return { code, message };
  return {
    code: "reader-crashed",
    message: `The reader failed on this file, which may be damaged or too large for this device's memory. ${message}`,
  };
}

/** A library's own files are no documents. */
function withoutLibraries(entries: Entry[]): Entry[] {
  const nameOf = ({ path }: Entry) => path.slice(path.lastIndexOf("/") + 1);
  if (!entries.some((entry) => nameOf(entry) === MANIFEST)) return entries;
  const others = entries.filter((entry) => !entry.path.endsWith(".citelet"));
  if (others.length > 0) return others;
  throw newError(
    "exported-library",
    "This is an exported library. Import it instead of adding it.",
  );
}

function admit(entries: Entry[], depth: number, allowance: Allowance): void {
  if (entries.length === 0) throw newError("empty-file", "The zip holds no files.");
  if (depth >= limits.ARCHIVE_DEPTH) {
    const message = `Zips are nested more than ${limits.ARCHIVE_DEPTH} deep. Unpack this one first.`;
    throw newError("too-deep", message);
  }
  const bytes = entries.reduce((sum, entry) => sum + entry.size, 0);
  if (bytes > allowance.bytes || entries.length > allowance.entries) {
    throw newError(
      "too-large",
      `Unpacked, the zip exceeds the limit of ${megabytes(limits.UNPACKED_BYTES)} or ${limits.ARCHIVE_ENTRIES} files. Split it.`,
    );
  }
  allowance.bytes -= bytes;
  allowance.entries -= entries.length;
}

export type Reader = ReturnType<typeof createReader>;

/** Parses files in workers, which it shares with the other readers that have the same assets. */
export function createReader(assets: Assets) {
  const lease = leaseWorkers(assets);

  function read(path: string, bytes: Bytes, { password, ocr, signal, onPage }: ParseOptions) {
    checkFileSize(bytes.length);
    // Posting a view would copy all of the buffer behind it.
    const own = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
    return runTask(lease, {
      bytes: bytes.length,
      seconds: limits.allowedSeconds(bytes.length, Boolean(ocr)),
      signal,
      onPage: (done, total) => onPage?.(done, total, path),
      run: (worker) => worker.read(assets, path, own, { password, ocr }),
    });
  }

  function unpack(zip: Bytes, entry: Entry, { signal }: ParseOptions) {
    const packed = new Uint8Array(zip.subarray(entry.start, entry.end));
    return runTask(lease, {
      bytes: entry.size,
      seconds: limits.allowedSeconds(entry.size, false),
      signal,
      run: (worker) => worker.unpack(assets, entry, packed),
    });
  }

  async function* parse(
    path: string,
    load: () => Bytes | Promise<Bytes>,
    options: ParseOptions,
    depth: number,
    allowance: Allowance,
  ): AsyncGenerator<Parsed> {
    let original, content;
    try {
      original = await load();
      content = await read(path, original, options);
      if ("entries" in content) {
        content = { entries: withoutLibraries(content.entries) };
        admit(content.entries, depth, allowance);
      }
    } catch (cause) {
      const error = toFailure(cause);
      if (error.code === "cancelled" || options.signal?.aborted) throw cancelled();
      yield { path, error: explained(error) };
      return;
    }
    if ("document" in content) {
      yield { path, original, document: content.document };
      return;
    }
    for (const entry of content.entries) {
      const loadEntry = () => unpack(original, entry, options);
      const details = { title: entry.title ?? undefined, date: entry.date ?? undefined };
      for await (const parsed of parse(
        `${path}/${entry.path}`,
        loadEntry,
        options,
        depth + 1,
        allowance,
      ))
        yield parsed.path === `${path}/${entry.path}` ? { ...parsed, ...details } : parsed;
    }
  }

  return {
    /** Yields once for most files, and once for each file in a zip. Throws only `cancelled`. */
    parse(path: string, bytes: Bytes, options: ParseOptions) {
      const allowance = { bytes: limits.UNPACKED_BYTES, entries: limits.ARCHIVE_ENTRIES };
      return parse(path, () => bytes, options, 0, allowance);
    },
    /** A record's text, as `Document::to_bytes`. */
    readMarkup: (markup: Markup, text: string, signal?: AbortSignal) =>
      runTask(lease, {
        bytes: text.length,
        seconds: limits.allowedSeconds(text.length, false),
        signal,
        run: (worker) => worker.readMarkup(assets, markup, text.replace(/^\ufeff/, "")),
      }).catch((cause: unknown) => Promise.reject(toError(explained(toFailure(cause))))),
    /** A site's pages, each given with its path, as `Site.add` takes them. One bad page fails all. */
    readPages: (pages: [string, Bytes][]) =>
      runTask(lease, {
        bytes: 0,
        isLight: true,
        seconds: limits.SITE_BATCH_SECONDS,
        run: (worker) => worker.readPages(assets, pages),
      }),
    /** Cancels this reader's work. */
    close: () => lease.close(cancelled()),
  };
}
