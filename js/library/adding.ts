// One call of `add`: takes each input through the reader to the engine, and reports on it.

import type { EngineClient } from "../engine/client.ts";
import type { Outcome } from "../engine/protocol.ts";
import { CiteletError, toFailure } from "../runtime/errors.ts";
import type { Reader } from "../formats/types.ts";
import type {
  AddOptions,
  AddProgress,
  AddResult,
  FileInput,
  Input,
  RecordInput,
} from "../types/documents.ts";
import { bytesOf, normalize, sha256, sourceOf } from "./inputs.ts";
import { Saver } from "./saver.ts";

/** With two, small files get past a large one. */
const FILES_AT_ONCE = 2;

export class Adding {
  private readonly result: AddResult = { added: [], updated: [], unchanged: [], failed: [] };
  private readonly hashes = new Map<string, string>();
  private readonly saver: Saver;
  private listenerError?: { error: unknown };

  constructor(
    private readonly engine: EngineClient,
    private readonly reader: Reader,
    private readonly options: AddOptions,
  ) {
    this.saver = new Saver(
      engine,
      (source, outcome) => this.settle(source, outcome),
      options.signal,
    );
  }

  async run(given: Iterable<Input>): Promise<AddResult> {
    if (typeof given !== "object" || typeof given?.[Symbol.iterator] !== "function") {
      throw new CiteletError("invalid-input", "add takes a list of files or records.");
    }
    const inputs = Array.from(given, normalize);
    for (const input of inputs) this.report({ source: sourceOf(input), state: "queued" });
    const waiting = inputs.values();
    const lane = async () => {
      for (const input of waiting) {
        if (this.options.signal?.aborted) return;
        await ("path" in input ? this.addFile(input) : this.addRecord(input));
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, lane));
    await this.saver.finish();
    if (this.options.signal?.aborted) {
      throw new CiteletError("cancelled", "Cancelled. What was reported as saved is kept.");
    }
    if (this.listenerError) throw this.listenerError.error;
    return this.result;
  }

  private addRecord({ id, text, title, url, date, tags, metadata, prepared }: RecordInput) {
    return this.saver.push(prepared ?? { source: id, text, title, url, date, tags, metadata });
  }

  private async addFile(input: FileInput): Promise<void> {
    const { path, date, tags, metadata } = input;
    const { password, ocr, embedLargeTables, signal } = this.options;
    // With these, the same bytes may give more than they did.
    const force = Boolean(ocr || embedLargeTables || this.options.force);
    try {
      this.report({ source: path, state: "reading" });
      const bytes = await bytesOf(input);
      const hash = await sha256(bytes);
      if (await this.isKnown(path, hash, force)) return this.settle(path, { state: "unchanged" });

      const onPage = (done: number, total: number) =>
        this.report({ source: path, state: "reading", done, total });
      let isArchive = false;
      for await (const parsed of this.reader.parse(path, bytes, {
        password,
        ocr,
        signal,
        onPage,
      })) {
        const source = parsed.path;
        if (source !== path && !isArchive) this.report({ source: path, state: "unpacked" });
        isArchive ||= source !== path;
        if ("error" in parsed) {
          this.settle(source, { state: "failed", error: parsed.error });
          continue;
        }
        const { original, document } = parsed;
        const own = source === path ? hash : await sha256(original);
        this.report({ source, state: "indexing" });
        await this.saver.push({
          source,
          hash: own,
          force,
          original,
          document,
          date,
          tags,
          metadata,
          embedLargeTables,
        });
      }
    } catch (error) {
      if (!signal?.aborted) this.settle(path, { state: "failed", error: toFailure(error) });
    }
  }

  /** Saves parsing a file that the library has, or that this call has met already. */
  private async isKnown(path: string, hash: string, force: boolean): Promise<boolean> {
    const earlier = this.hashes.get(path);
    if (earlier === hash) return true;
    if (earlier)
      throw new CiteletError("duplicate-source", `Another file has the same path, "${path}".`);
    this.hashes.set(path, hash);
    return !force && (await (await this.engine.remote()).hashOf(path)) === hash;
  }

  private settle(source: string, outcome: Outcome): void {
    if (outcome.state === "failed") {
      this.result.failed.push({ source, error: outcome.error });
      return this.report({ source, ...outcome });
    }
    this.result[outcome.state].push(source);
    this.report({ source, state: outcome.state === "unchanged" ? "unchanged" : "saved" });
  }

  /** A listener's fault is thrown at the end, so that it costs no file. */
  private report(progress: AddProgress): void {
    try {
      this.options.onProgress?.(progress);
    } catch (error) {
      this.listenerError ??= { error };
    }
  }
}
