// A library's status on the page. Each change to it also starts the core's upkeep, whose pause and
// failure are noted here since they must outlive a worker that crashes.

import type { EngineClient } from "../engine/client.ts";
import type { Backlog, EngineStatus } from "../generated/core.ts";
import { toError, toFailure, type Failure } from "../runtime/errors.ts";
import type { Download, Status } from "../types/library.ts";

/** A crash loses nothing that was saved, so the work goes on in so many new workers. */
const RESTARTS = 2;

export class Monitor {
  readonly listeners = new Set<(status: Status) => void>();
  /** From when a library that can be written is open, until it is closed. */
  doesUpkeep = false;
  isPaused = false;
  download?: Download;
  private counts: EngineStatus & Backlog & Pick<Status, "sparseModel" | "notes" | "instructions"> =
    {
      generation: 0,
      documents: 0,
      chunks: 0,
      pending: 0,
      unconverted: 0,
      stale: 0,
    };
  private error?: Failure;
  private readonly runs = new Set<Promise<void>>();
  private reading?: Promise<void>;
  private isStale = false;

  constructor(private readonly engine: EngineClient) {}

  get status(): Status {
    const { model, targetModel, ...counts } = this.counts;
    const { download, error, isPaused } = this;
    const [{ address }, { embeds }] = [this.engine, this.engine.settings];
    const pending = embeds ? counts.pending : 0;
    const isRunning = this.doesUpkeep && embeds && (pending > 0 || model?.id !== targetModel?.id);
    const embedding = error ? "failed" : isPaused ? "paused" : isRunning ? "running" : "idle";
    const { readOnly } = address;
    return { ...counts, readOnly, pending, embedding, model: model?.id, download, error };
  }

  /** Reads the status once for any number of calls, and once more for those made meanwhile. */
  refresh(): Promise<void> {
    this.isStale = true;
    return (this.reading ??= this.read());
  }

  /** With `retries`, work that has failed is tried again. */
  wake(retries = false): void {
    if (retries) this.error = undefined;
    if (this.doesUpkeep) {
      const run = this.upkeep(retries).finally(() => this.runs.delete(run));
      this.runs.add(run);
    }
    this.notify();
  }

  async idle(): Promise<void> {
    while (this.runs.size > 0 || this.reading) await Promise.all([...this.runs, this.reading]);
    await this.engine.remote();
    if (this.error) throw toError(this.error);
  }

  notify(): void {
    const { status } = this;
    // In a microtask of its own, a listener that throws is reported and stops nothing.
    for (const listener of this.listeners) queueMicrotask(() => listener(status));
  }

  private async read(): Promise<void> {
    try {
      while (this.isStale) {
        this.isStale = false;
        this.counts = await (await this.engine.remote()).status();
        this.wake();
      }
    } finally {
      this.reading = undefined;
    }
  }

  private async upkeep(retries: boolean, restarts = RESTARTS): Promise<void> {
    let failure: Failure | undefined;
    try {
      const engine = await this.engine.remote();
      const isHeld = this.isPaused || this.error !== undefined;
      failure = await engine.upkeep(isHeld || retries ? isHeld : undefined);
    } catch (error) {
      failure = toFailure(error);
      if (failure.code === "closed") return;
      if (failure.code === "worker-crashed" && restarts > 0)
        return this.upkeep(false, restarts - 1);
    }
    if (!failure) return;
    this.error = failure;
    this.notify();
  }
}
