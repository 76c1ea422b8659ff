// Commits whatever has been parsed while the last commit ran, for all calls of `add` together. One
// small file is saved at once, and thousands take few commits.

import type { EngineClient } from "../engine/client.ts";
import type { Addition } from "../engine/protocol.ts";
import type { AddOutcome } from "../generated/core.ts";
import { toFailure } from "../runtime/errors.ts";

/** About a full segment of text. */
const BATCH_BYTES = 12 * 2 ** 20;
/** A judgement: it bounds the message to the engine where documents are tiny. */
const BATCH_DOCUMENTS = 16_384;
/** Failures that one document may cause, by being too much for the engine or the disk, or malformed. */
const MAYBE_ONE_DOCUMENT = ["worker-crashed", "invalid-input", "storage-full", "internal"];

/** One call of `add`. Once its signal has fired, what it has waiting is dropped. */
export interface Caller {
  readonly signal?: AbortSignal;
  settle(source: string, outcome: AddOutcome): void;
}

interface Waiting {
  addition: Addition;
  caller: Caller;
  done(): void;
}

const sizeOf = ({ original, document, text }: Addition) =>
  Math.max(original?.length ?? 0, document?.length ?? 0, text?.length ?? 0);

export class Saver {
  private readonly waiting: Waiting[] = [];
  private waitingBytes = 0;
  private isSaving = false;

  constructor(private readonly engine: EngineClient) {}

  /** Whoever pushed last should then wait, which bounds memory. */
  get isFull(): boolean {
    return this.waitingBytes >= BATCH_BYTES || this.waiting.length >= BATCH_DOCUMENTS;
  }

  /** Resolves when this addition, and so every earlier one, has been settled or dropped. */
  push(addition: Addition, caller: Caller): Promise<void> {
    this.waitingBytes += sizeOf(addition);
    if (!this.isSaving) void this.save();
    return new Promise((done) => this.waiting.push({ addition, caller, done }));
  }

  private async save(): Promise<void> {
    this.isSaving = true;
    // Lets a list of records arrive whole.
    await new Promise((resolve) => setTimeout(resolve));
    while (this.waiting.length > 0) {
      const batch = this.takeBatch();
      const wanted = batch.filter(({ caller }) => !caller.signal?.aborted);
      if (wanted.length > 0) await this.commit(wanted);
      for (const { done } of batch) done();
    }
    this.isSaving = false;
  }

  /** A commit refuses a second version of a source, so another call's version waits for the next. */
  private takeBatch(): Waiting[] {
    const callers = new Map<string, Caller>();
    let count = 0;
    for (const { addition, caller } of this.waiting) {
      if ((callers.get(addition.source) ?? caller) !== caller) break;
      callers.set(addition.source, caller);
      this.waitingBytes -= sizeOf(addition);
      count++;
    }
    return this.waiting.splice(0, count);
  }

  private async commit(batch: Waiting[]): Promise<void> {
    let outcomes: AddOutcome[];
    try {
      outcomes = await (await this.engine.remote()).add(batch.map(({ addition }) => addition));
    } catch (cause) {
      const error = toFailure(cause);
      // The others must not fail with it.
      if (batch.length > 1 && MAYBE_ONE_DOCUMENT.includes(error.code)) {
        await this.commit(batch.slice(0, batch.length >> 1));
        return this.commit(batch.slice(batch.length >> 1));
      }
      outcomes = batch.map(() => ({ state: "failed", error }));
    }
    batch.forEach(({ addition, caller }, index) =>
      caller.settle(addition.source, outcomes[index]!),
    );
  }
}
