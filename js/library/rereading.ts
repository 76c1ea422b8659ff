// One call of `reread`: it takes stored originals through the reader to the engine.

import type { DocumentInfo } from "../generated/core.ts";
import { newError, toFailure, type Failure } from "../runtime/errors.ts";
import type { Bytes } from "../runtime/rpc.ts";
import type { RereadOptions, RereadResult } from "../types/documents.ts";
import { Call } from "./call.ts";
import { sha256 } from "./inputs.ts";

/** A file of pictures alone that is in a library got there by OCR, or by their alternative text. */
export function asRereadFailure(error: Failure): Failure {
  if (error.code !== "no-text-layer") return error;
  const message = "This document holds only scans or pictures, so reading it again needs OCR.";
  return toFailure(newError("needs-ocr", message));
}

export class RereadCall extends Call<RereadOptions> {
  async run(): Promise<RereadResult> {
    const { filter = {}, ocr } = this.options;
    const listed = await (await this.queue.engine.remote()).list(filter);
    const due = listed.filter((info) => info.outdated || (ocr && info.needsOcr));
    for (const { source } of due) this.report({ source, state: "queued" });
    await this.takeAll(due, (info) => this.inTurn(info.source, () => this.read(info)));
    const { updated, unchanged, failed } = this.finish();
    return { updated, unchanged, failed };
  }

  private async read(info: DocumentInfo): Promise<void> {
    const { source, hash: replaces, markup } = info;
    this.report({ source, state: "reading" });
    const original = await this.originalOf(source);
    if (!original) return this.settle(source, { state: "unchanged" });
    const document = markup
      ? await this.queue.reader.readMarkup(markup, new TextDecoder().decode(original), this.signal)
      : await this.parse(source, original);
    // A repair clears the hash of a document that it could not make whole.
    const hash = replaces || (await sha256(original));
    const ocr = Boolean(this.options.ocr);
    this.report({ source, state: "indexing" });
    await this.save({ source, hash, replaces, original, document, markup, ocr, force: ocr });
  }

  /** Nothing, if the document has been removed since the call began. */
  private async originalOf(source: string): Promise<Bytes | undefined> {
    try {
      const original = await (await this.queue.engine.remote()).original(source);
      if (original) return new Uint8Array(await original.arrayBuffer());
    } catch (error) {
      if (toFailure(error).code === "document-not-found") return undefined;
      throw error;
    }
    throw newError("no-original", "The library has no copy of this file to read again.");
  }

  private async parse(source: string, original: Bytes): Promise<Bytes> {
    const { password, ocr, signal } = this.options;
    const onPage = (done: number, total: number) =>
      this.report({ source, state: "reading", done, total });
    const options = { password, ocr, signal, onPage };
    for await (const parsed of this.queue.reader.parse(source, original, options)) {
      if (parsed.path !== source) break;
      if ("error" in parsed) throw asRereadFailure(parsed.error);
      return parsed.document;
    }
    throw newError("unsupported-format", "The file is a zip. Add it again to read what it holds.");
  }
}
