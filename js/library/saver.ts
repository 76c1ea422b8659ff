// Commits whatever has been parsed while the last commit ran. One small file is saved at once,
// and thousands take few commits.

import type { EngineClient } from "../engine/client.ts";
import type { Addition, Outcome } from "../engine/protocol.ts";
import { toFailure } from "../runtime/errors.ts";

/** About a full segment of text. */
const BATCH_BYTES = 12 * 2 ** 20;
const BATCH_DOCUMENTS = 16_384;

const sizeOf = ({ original, document, text }: Addition) =>
  Math.max(original?.length ?? 0, document?.length ?? 0, text?.length ?? 0);

export class Saver {
  private waiting: Addition[] = [];
  private waitingBytes = 0;
  private saving?: Promise<void>;

  constructor(
    private readonly engine: EngineClient,
    private readonly onOutcome: (source: string, outcome: Outcome) => void,
    private readonly signal?: AbortSignal,
  ) {}

  /** Returns a promise to wait for if enough is waiting already, which bounds memory. */
  push(addition: Addition): Promise<void> | undefined {
    this.waiting.push(addition);
    this.waitingBytes += sizeOf(addition);
    this.saving ??= this.save();
    const isFull = this.waitingBytes >= BATCH_BYTES || this.waiting.length >= BATCH_DOCUMENTS;
    return isFull ? this.saving : undefined;
  }

  async finish(): Promise<void> {
    await this.saving;
  }

  private async save(): Promise<void> {
    // Lets a list of records arrive whole.
    await new Promise((resolve) => setTimeout(resolve));
    while (this.waiting.length > 0 && !this.signal?.aborted) {
      const batch = this.waiting;
      [this.waiting, this.waitingBytes] = [[], 0];
      await this.commit(batch);
    }
    this.saving = undefined;
  }

  private async commit(batch: Addition[]): Promise<void> {
    let outcomes: Outcome[];
    try {
      outcomes = await (await this.engine.remote()).add(batch);
    } catch (cause) {
      const error = toFailure(cause);
      // One document may be too much for the engine or the disk; the others must not fail with it.
      if (
        batch.length > 1 &&
        ["worker-crashed", "invalid-input", "storage-full"].includes(error.code)
      ) {
        await this.commit(batch.slice(0, batch.length >> 1));
        return this.commit(batch.slice(batch.length >> 1));
      }
      outcomes = batch.map(() => ({ state: "failed", error }));
    }
    batch.forEach(({ source }, index) => this.onOutcome(source, outcomes[index]!));
  }
}
