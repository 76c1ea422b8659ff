// A library's one queue for adding: it takes each input through the reader to the engine.

import type { EngineClient } from "../engine/client.ts";
import type { Addition } from "../engine/protocol.ts";
import type { AddOutcome } from "../generated/core.ts";
import { checkDetails } from "../options/library.ts";
import { unlessAborted } from "../runtime/abort.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import type { Reader } from "../formats/index.ts";
import type {
  AddOptions,
  AddProgress,
  AddResult,
  FileInput,
  Input,
  RecordInput,
} from "../types/documents.ts";
import { bytesOf, liesIn, normalize, sha256, sourceOf } from "./inputs.ts";
import { Lanes } from "./lanes.ts";
import { Saver, type Caller } from "./saver.ts";

/** With two, small files get past a large one, and few are in memory. */
const FILES_AT_ONCE = 2;

/** What all calls of `add` on one library share. They take turns to read, and commit together. */
export class AddQueue {
  readonly lanes = new Lanes(FILES_AT_ONCE);
  readonly saver: Saver;

  constructor(
    readonly engine: EngineClient,
    readonly reader: Reader,
  ) {
    this.saver = new Saver(engine);
  }

  add(inputs: Iterable<Input>, options: AddOptions): Promise<AddResult> {
    return new AddCall(this, options).run(inputs);
  }
}

/** One call of `add`, with its own options, progress and result. */
class AddCall implements Caller {
  readonly signal?: AbortSignal;
  private readonly result: AddResult = { added: [], updated: [], unchanged: [], failed: [] };
  private readonly hashes = new Map<string, string>();
  /** Those that were read to their end. */
  private readonly zips: string[] = [];
  private lastSaved?: Promise<void>;
  private listenerError?: { error: unknown };

  constructor(
    private readonly queue: AddQueue,
    private readonly options: AddOptions,
  ) {
    this.signal = options.signal;
  }

  async run(given: Iterable<Input>): Promise<AddResult> {
    if (typeof given !== "object" || typeof given?.[Symbol.iterator] !== "function") {
      throw newError("invalid-input", "add takes a list of files or records.");
    }
    const inputs = Array.from(given, normalize);
    for (const input of inputs) this.report({ source: sourceOf(input), state: "queued" });
    const waiting = inputs.values();
    // It asks for few turns at a time, so that a later call need not wait for all of this one.
    const feed = async () => {
      for (const input of waiting) {
        if (this.signal?.aborted) return;
        await ("path" in input ? this.addFile(input) : this.addRecord(input));
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, feed));
    await this.lastSaved;
    if (this.signal?.aborted) {
      throw newError("cancelled", "Cancelled. What was reported as saved is kept.");
    }
    if (this.zips.length > 0) await this.removeFormerMembers();
    if (this.listenerError) throw this.listenerError.error;
    return this.result;
  }

  private addRecord({ id, text, title, url, date, tags, metadata, prepared }: RecordInput) {
    return this.save(prepared ?? { source: id, text, title, url, date, tags, metadata });
  }

  private async addFile(input: FileInput): Promise<void> {
    try {
      await this.queue.lanes.run(() => this.read(input), this.signal);
    } catch (error) {
      if (!this.signal?.aborted)
        this.settle(input.path, { state: "failed", error: toFailure(error) });
    }
  }

  private async read(input: FileInput): Promise<void> {
    const { path, date, tags, metadata } = input;
    const { password, ocr, embedLargeTables, addedBy, signal } = this.options;
    // With these, the same bytes may give more than they did.
    const force = Boolean(ocr || embedLargeTables || this.options.force);
    const details = { force, date, tags, metadata, embedLargeTables, addedBy };
    this.report({ source: path, state: "reading" });
    // The caller's function may never return, and other calls need the lane.
    const bytes = await unlessAborted(signal, bytesOf(input));
    const hash = await sha256(bytes);
    if (await this.isKnown(path, hash, force)) return this.settle(path, { state: "unchanged" });

    let isZip = false;
    const meet = (source: string) => {
      if (source !== path && !isZip) this.report({ source: path, state: "unpacked" });
      isZip ||= source !== path;
    };
    const onPage = (done: number, total: number, source: string) => {
      meet(source);
      this.report({ source, state: "reading", done, total });
    };
    for await (const parsed of this.queue.reader.parse(path, bytes, {
      password,
      ocr,
      signal,
      onPage,
    })) {
      const source = parsed.path;
      meet(source);
      if ("error" in parsed) {
        this.settle(source, { state: "failed", error: parsed.error });
        continue;
      }
      const { original, document } = parsed;
      const own = source === path ? hash : await sha256(original);
      this.report({ source, state: "indexing" });
      await this.save({ source, hash: own, original, document, ...details });
    }
    if (isZip) this.zips.push(path);
  }

  /** A zip stands for its files, so one that it no longer has goes, as the text of an old version does. */
  private async removeFormerMembers(): Promise<void> {
    const engine = await this.queue.engine.remote();
    const { added, updated, unchanged, failed } = this.result;
    const present = new Set([...added, ...updated, ...unchanged]);
    const unread = new Set(failed.map(({ source }) => source));
    const adder = this.options.addedBy ?? "api";
    const former = (await engine.list({ folders: this.zips }))
      .filter(({ format, addedBy = adder }) => format !== "record" && addedBy === adder)
      .filter(({ source }) => !present.has(source))
      .map(({ source }) => source)
      .filter((source) => !liesIn(source, unread));
    if (former.length > 0) this.result.removed = await engine.remove(former);
  }

  private save({ title, url, date, tags, metadata, ...addition }: Addition) {
    try {
      const details = checkDetails({ title, url, date, tags, metadata });
      this.lastSaved = this.queue.saver.push({ ...addition, ...details }, this);
    } catch (error) {
      return this.settle(addition.source, { state: "failed", error: toFailure(error) });
    }
    return this.queue.saver.isFull ? this.lastSaved : undefined;
  }

  /** Saves parsing a file that the library has, or that this call has met already. */
  private async isKnown(path: string, hash: string, force: boolean): Promise<boolean> {
    const earlier = this.hashes.get(path);
    if (earlier === hash) return true;
    if (earlier) throw newError("duplicate-source", `Another file has the same path, "${path}".`);
    this.hashes.set(path, hash);
    return !force && (await (await this.queue.engine.remote()).hashOf(path)) === hash;
  }

  settle(source: string, outcome: AddOutcome): void {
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
