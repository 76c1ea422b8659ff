// Schedules a library's background work. What there is to do, the core reads from the manifest.

import type { EngineClient } from "../engine/client.ts";
import type { EngineStatus } from "../engine/protocol.ts";
import { toFailure, type Failure } from "../runtime/errors.ts";
import type { Models } from "../models/types.ts";

const ATTEMPTS = 3;

/** Runs its work once for any number of requests, and once more for those made meanwhile. */
export class Repeater {
  running?: Promise<void>;
  private isRequested = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly onRest: () => void = () => {},
  ) {}

  request(): Promise<void> {
    this.isRequested = true;
    return (this.running ??= this.repeat());
  }

  private async repeat(): Promise<void> {
    try {
      while (this.isRequested) {
        this.isRequested = false;
        await this.work();
      }
    } finally {
      this.running = undefined;
      this.onRest();
    }
  }
}

export class Upkeep {
  isPaused = false;
  error?: Failure;
  private readonly tidying = this.job(() => this.tidy());
  private readonly embedding = this.job(() => this.embed());
  private readonly graphs = new Repeater(() => this.attempt(() => this.buildGraphs()));

  constructor(
    private readonly engine: EngineClient,
    /** Absent where nothing is embedded. */
    private readonly models: Models | undefined,
    private readonly onChange: () => void,
  ) {}

  get isEmbedding(): boolean {
    return this.embedding.running !== undefined;
  }

  /** Any work in progress. */
  get running(): Promise<void> | undefined {
    return this.tidying.running ?? this.embedding.running ?? this.graphs.running;
  }

  /** To be called after every change to the library. */
  wake({ pending, model, targetModel }: EngineStatus): void {
    void this.tidying.request();
    const hasWork = pending > 0 || model?.id !== targetModel?.id;
    if (hasWork && this.models && !this.isPaused && !this.error) void this.embedding.request();
  }

  pause(): void {
    this.isPaused = true;
    if (!this.isEmbedding) return;
    this.engine
      .remote()
      .then((engine) => engine.stopEmbedding())
      .catch(() => {});
    this.models?.cancelPassages();
  }

  private job(work: () => Promise<void>): Repeater {
    return new Repeater(
      () => this.attempt(work),
      () => {
        void this.graphs.request();
        this.onChange();
      },
    );
  }

  private async tidy(): Promise<void> {
    await (await this.engine.remote()).tidy();
  }

  private async embed(): Promise<void> {
    const engine = await this.engine.remote();
    if (this.isPaused || this.error) return;
    this.models?.prefetchReranker();
    await engine.embedPending();
  }

  /** Last of all, since a merge would throw a graph away. */
  private async buildGraphs(): Promise<void> {
    const engine = await this.engine.remote();
    const isQuiet = () =>
      !this.tidying.running && !this.isEmbedding && !this.isPaused && !this.error;
    while (isQuiet() && (await engine.buildMissingGraph()));
  }

  /** A crash loses nothing that was saved, so the work goes on in a new worker. */
  private async attempt(work: () => Promise<void>, attemptsLeft = ATTEMPTS): Promise<void> {
    try {
      await work();
    } catch (cause) {
      const error = toFailure(cause);
      if (error.code === "worker-crashed" && attemptsLeft > 1)
        return this.attempt(work, attemptsLeft - 1);
      if (["cancelled", "closed"].includes(error.code)) return;
      this.error = error;
      this.onChange();
    }
  }
}
