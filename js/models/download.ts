// Fetching files so that a dropped connection costs little and nothing bad is kept.

import { host } from "#model-host";
import { CiteletError, newError } from "../runtime/errors.ts";
import { connectionFailure } from "../runtime/network.ts";
import type { Bytes } from "../runtime/rpc.ts";
import { fingerprint, PART_SIZE, sha256 } from "./manifest.ts";

export interface RemoteFile {
  url: URL;
  size?: number;
  sha256?: string;
}

export interface Transfer {
  signal: AbortSignal;
  /** The bytes of this file so far, and its size where known. */
  onProgress(loaded: number, total: number | undefined): void;
}

/** Judgements: a slow line is given time, and a dead one is not waited for without end. */
const STALL_MILLISECONDS = 60_000;
const ATTEMPTS = 3;
/** Some object stores answer 403 for a file that is not there. */
const ABSENT = [403, 404, 410];

/** A URL for a message: without the credentials or the token that it may carry. */
export const shown = (url: URL) =>
  url.protocol === "file:" ? decodeURIComponent(url.pathname) : url.origin + url.pathname;

const failure = (url: URL, cause: string) =>
  newError("model-download-failed", `Could not download ${shown(url)}: ${cause}.`);

const isPage = (response: Response) =>
  /^text\/html/i.test(response.headers.get("content-type") ?? "");

function causeOf(error: unknown): string {
  const hasStalled = (Object(error) as Error).name === "TimeoutError";
  return hasStalled ? "the server stopped answering" : connectionFailure(error);
}

/** The Hugging Face hub answers 401 for a model that does not exist, too. */
function refusal(url: URL, { status }: Response): CiteletError {
  if (status !== 401) return failure(url, `status ${status}`);
  return newError(
    "model-download-failed",
    `${shown(url)} needs a login (status 401): the model is gated or private, or its name is misspelt. ` +
      "Check the name, or download the model yourself and give its folder.",
  );
}

/** The answer for a file that may not exist. A host's fallback page counts as its absence. */
export async function probe(url: URL, signal?: AbortSignal): Promise<Response | undefined> {
  const watch = watchdog(signal);
  try {
    const response = await host.fetch(url, { signal: watch.signal });
    if (response.ok && !isPage(response)) return response;
    await response.body?.cancel();
    if (response.ok || ABSENT.includes(response.status)) return undefined;
    throw refusal(url, response);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof CiteletError ? error : failure(url, causeOf(error));
  } finally {
    watch.stop();
  }
}

export async function fetchIfPresent(url: URL, signal?: AbortSignal): Promise<Bytes | undefined> {
  const body = await (await probe(url, signal))?.arrayBuffer().catch((error: unknown) => {
    throw failure(url, causeOf(error));
  });
  return body && new Uint8Array(body);
}

/** A signal that follows `outer`, and also fires when `feed` has not been called for too long. */
function watchdog(outer: AbortSignal | undefined) {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort(outer?.reason);
  const stall = () => controller.abort(new DOMException("Stalled", "TimeoutError"));
  outer?.addEventListener("abort", abort);
  let timer = setTimeout(stall, STALL_MILLISECONDS);
  return {
    signal: controller.signal,
    feed() {
      clearTimeout(timer);
      timer = setTimeout(stall, STALL_MILLISECONDS);
    },
    stop() {
      clearTimeout(timer);
      outer?.removeEventListener("abort", abort);
    },
  };
}

/** One file's download. With a `folder`, each whole part is kept in the cache there until `forget`. */
export class FileDownload {
  private bytes: Bytes = new Uint8Array(0);
  private length = 0;
  private savedParts = 0;
  private readonly stem: string | undefined;

  constructor(
    private readonly file: RemoteFile,
    folder?: string,
  ) {
    const isLocal = file.url.protocol === "file:";
    if (folder && !isLocal) this.stem = `${folder}partial-${fingerprint(file.sha256 ?? file.url)}-`;
  }

  async run(transfer: Transfer): Promise<Bytes> {
    const { url, size, sha256: expected } = this.file;
    this.reserve(size ?? 0);
    await this.restore();
    for (let failures = 0; this.length !== size;) {
      const before = this.length;
      try {
        await this.receive(transfer);
        break;
      } catch (error) {
        transfer.signal.throwIfAborted();
        if (error instanceof CiteletError) throw error;
        if (this.length === before && ++failures >= ATTEMPTS) throw failure(url, causeOf(error));
      }
    }
    const bytes = this.bytes.subarray(0, this.length);
    if (expected && (await sha256(bytes)) !== expected) throw await this.rejection();
    return bytes;
  }

  async forget(): Promise<void> {
    while (this.savedParts > 0) await host.cache.delete(`${this.stem}${--this.savedParts}`);
  }

  private async rejection(): Promise<CiteletError> {
    await this.forget();
    const message = `${shown(this.file.url)} is not the file expected: its size or hash differs.`;
    return newError("model-corrupt", message);
  }

  private reserve(capacity: number): void {
    if (capacity <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(capacity, 2 * this.bytes.length));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
  }

  private append(chunk: Uint8Array): void {
    this.reserve(this.length + chunk.length);
    this.bytes.set(chunk, this.length);
    this.length += chunk.length;
  }

  private async restore(): Promise<void> {
    while (this.stem) {
      const part = await host.cache.get(`${this.stem}${this.savedParts}`);
      if (part?.length !== PART_SIZE) return;
      this.append(part);
      this.savedParts++;
    }
  }

  private async request(signal: AbortSignal): Promise<Response> {
    if (this.length > 0) {
      // Some hosts refuse a range across origins. The whole file serves then, less what is here.
      const headers = { range: `bytes=${this.length}-` };
      const rest = await host.fetch(this.file.url, { signal, headers }).catch(() => undefined);
      if (rest?.ok) return rest;
      await rest?.body?.cancel();
    }
    return host.fetch(this.file.url, { signal });
  }

  private async receive({ signal, onProgress }: Transfer): Promise<void> {
    const { url, size } = this.file;
    const watch = watchdog(signal);
    let reader;
    try {
      const response = await this.request(watch.signal);
      reader = response.body?.getReader();
      if (!response.ok || !reader) throw refusal(url, response);
      if (isPage(response)) throw failure(url, "the host sent a web page in its place");
      let position = response.status === 206 ? this.length : 0;
      const announced = Number(response.headers.get("content-length"));
      const total = size ?? (announced ? position + announced : undefined);
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        signal.throwIfAborted();
        watch.feed();
        this.append(read.value.subarray(Math.max(0, this.length - position)));
        position += read.value.length;
        if (this.length > (size ?? Infinity)) throw await this.rejection();
        await this.saveWholeParts();
        onProgress(this.length, total);
      }
    } finally {
      watch.stop();
      reader?.cancel().catch(() => {});
    }
  }

  private async saveWholeParts(): Promise<void> {
    while (this.stem && this.length >= (this.savedParts + 1) * PART_SIZE) {
      const start = this.savedParts * PART_SIZE;
      await host.cache.put(
        `${this.stem}${this.savedParts}`,
        this.bytes.subarray(start, start + PART_SIZE),
      );
      this.savedParts++;
    }
  }
}
