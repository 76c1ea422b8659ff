// What `add` and `reread` have in common: one queue, and the bookkeeping of a call.

import type { EngineClient } from "../engine/client.ts";
import type { Addition } from "../engine/protocol.ts";
import type { Reader } from "../formats/index.ts";
import type { AddOutcome } from "../generated/core.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import type { AddOptions, AddProgress, AddResult } from "../types/documents.ts";
import { Lanes } from "./lanes.ts";
import { Saver, type Caller } from "./saver.ts";

/** With two, small files get past a large one, and few are in memory. */
const FILES_AT_ONCE = 2;

/** What all calls on one library share. They take turns to read, and commit together. */
export class AddQueue {
  readonly lanes = new Lanes(FILES_AT_ONCE);
  readonly saver: Saver;

  constructor(
    readonly engine: EngineClient,
    readonly reader: Reader,
  ) {
    this.saver = new Saver(engine);
  }
}

/** One call, with its own options, progress and result. */
export abstract class Call<Options extends AddOptions> implements Caller {
  readonly signal?: AbortSignal;
  protected readonly result: AddResult = { added: [], updated: [], unchanged: [], failed: [] };
  private lastSaved?: Promise<void>;
  private listenerError?: { error: unknown };

  constructor(
    protected readonly queue: AddQueue,
    protected readonly options: Options,
  ) {
    this.signal = options.signal;
  }

  /** Resolves when all that `take` gave to `save` is settled. */
  protected async takeAll<T>(inputs: T[], take: (input: T) => unknown): Promise<void> {
    const waiting = inputs.values();
    // It asks for few turns at a time, so that a later call need not wait for all of this one.
    const feed = async () => {
      for (const input of waiting) {
        if (this.signal?.aborted) return;
        await take(input);
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, feed));
    await this.lastSaved;
    if (this.signal?.aborted) {
      throw newError("cancelled", "Cancelled. What was reported as saved is kept.");
    }
  }

  /** If `read` fails, this source does. */
  protected async inTurn(source: string, read: () => Promise<void>): Promise<void> {
    try {
      await this.queue.lanes.run(read, this.signal);
    } catch (error) {
      if (!this.signal?.aborted) this.fail(source, error);
    }
  }

  protected save(addition: Addition): Promise<void> | undefined {
    this.lastSaved = this.queue.saver.push(addition, this);
    return this.queue.saver.isFull ? this.lastSaved : undefined;
  }

  protected fail(source: string, error: unknown): void {
    this.settle(source, { state: "failed", error: toFailure(error) });
  }

  settle(source: string, outcome: AddOutcome): void {
    if (outcome.state === "failed") {
      this.result.failed.push({ source, error: outcome.error });
      return this.report({ source, ...outcome });
    }
    this.result[outcome.state].push(source);
    this.report({ source, state: outcome.state === "unchanged" ? "unchanged" : "saved" });
  }

  protected report(progress: AddProgress): void {
    try {
      this.options.onProgress?.(progress);
    } catch (error) {
      this.listenerError ??= { error };
    }
  }

  /** A listener's fault is thrown at the end, so that it costs no file. */
  protected finish(): AddResult {
    if (this.listenerError) throw this.listenerError.error;
    return this.result;
  }
}
