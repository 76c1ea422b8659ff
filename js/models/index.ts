import { unlessAborted } from "../runtime/abort.ts";
import { newError } from "../runtime/errors.ts";
import { sharedPool, type Lease } from "../runtime/pool.ts";
import { move, type Remote } from "../runtime/rpc.ts";
import type { ModelOptions } from "../types/library.ts";
import { Catalog, retryIfDamaged, type CatalogOptions, type LocalModel } from "./catalog.ts";
import { customId, embedWith } from "./custom.ts";
import { nameOf } from "./manifest.ts";
import { DEFAULT_EMBEDDER, findPreset, RERANKER } from "./presets.ts";
import type { ModelFiles, NeuralWorker } from "./protocol.ts";
import { defaultWorkers, slices } from "./sizing.ts";
import { createSpawner, type Spawned } from "./spawner.ts";
import type { ModelIdentity } from "../generated/core.ts";

type Options = ModelOptions & CatalogOptions & { waitForDownloads: boolean };

type Call = (worker: Remote<NeuralWorker>, texts: string[]) => Promise<Float32Array>;

/** Most pressing first. A question waits for `urgent` passages, but only for so long. */
const PRIORITIES = ["query", "rerank", "urgent", "passage"] as const;
type Priority = (typeof PRIORITIES)[number];

/** The last worker keeps its models this long. A judgement: the time until a next question. */
const LINGER_MILLISECONDS = 120_000;
/** A question that starts a download waits this long, so as to say why if it fails at once. */
const FAILURE_MILLISECONDS = 100;

const sleep = (milliseconds: number) =>
  new Promise<undefined>((resolve) => setTimeout(resolve, milliseconds));

const leaseWorkers = sharedPool((assets) => ({
  spawn: createSpawner(assets),
  lingerMilliseconds: LINGER_MILLISECONDS,
}));

function join(arrays: Float32Array[]): Float32Array {
  const joined = new Float32Array(arrays.reduce((sum, { length }) => sum + length, 0));
  arrays.reduce((offset, array) => (joined.set(array, offset), offset + array.length), 0);
  return joined;
}

/** Runs the models for one open library, in workers that it shares with the others. */
export class Models {
  private readonly catalog: Catalog;
  private readonly lease: Lease<Spawned>;
  /** The jobs that are waiting for a download. */
  private readonly waiting = new Set<{ id: string; priority: Priority }>();
  private readonly life = new AbortController();
  private hasPrefetched = false;
  private passages = new AbortController();

  constructor(private readonly options: Options) {
    this.catalog = new Catalog(options);
    this.lease = leaseWorkers(options.assets);
  }

  /** The model that the options ask for; with none asked for, `stored`, else the default. */
  async choose(stored: ModelIdentity | undefined): Promise<ModelIdentity> {
    const { model, embedder } = this.options;
    if (embedder) return { id: customId(embedder), englishOnly: false };
    if (model === undefined && stored) return stored;
    const { id, settings } = await this.catalog.resolve(model ?? DEFAULT_EMBEDDER);
    if (settings.kind !== "embedder") {
      throw newError("model-unsupported", `${nameOf(id)} is a reranker, not an embedding model.`);
    }
    return { id, englishOnly: settings.englishOnly };
  }

  /**
   * The texts' vectors, end to end in one array. A text beyond the model's window is embedded in
   * several windows and averaged. A query jumps the queue, and fails with `model-not-ready`
   * (having started the download) rather than wait for one, unless `waitForDownloads` is set.
   */
  async embed(
    { id }: ModelIdentity,
    purpose: "query" | "passage",
    texts: string[],
    priority: Priority = purpose,
  ) {
    const { embedder, runtime = "auto" } = this.options;
    if (embedder && id === customId(embedder) && texts.length > 0) {
      return unlessAborted(this.signalFor(priority), embedWith(embedder, purpose, texts));
    }
    return this.run(id, priority, texts, (worker, slice) =>
      worker.embed(id, runtime, purpose, slice),
    );
  }

  /** The cross-encoder's logit for each passage. Queues and fails as a query does. */
  rerank(query: string, passages: string[]): Promise<Float32Array> {
    const { id } = findPreset(RERANKER)!;
    return this.run(id, "rerank", passages, (worker, slice) => worker.rerank(id, query, slice));
  }

  /** Which of the two can run with no download. */
  async onDevice(id: string | undefined): Promise<{ embedder: boolean; reranker: boolean }> {
    const has = async (wanted: string) => (await this.catalog.find(wanted)) !== undefined;
    const embedder = Boolean(this.options.embedder) || (id !== undefined && (await has(id)));
    return { embedder, reranker: await has(findPreset(RERANKER)!.id) };
  }

  /** Starts fetching the reranker, so that it is there for the first question. */
  prefetchReranker(): void {
    // Whoever brings their own embedder expects no download until they ask for reranking.
    if (this.options.embedder || this.hasPrefetched) return;
    this.hasPrefetched = true;
    const { id } = findPreset(RERANKER)!;
    const prefetch = async () => {
      if (await this.catalog.find(id)) return;
      // The embedder is needed first, and should have the line to itself.
      await this.catalog.quiet();
      if (!(await this.catalog.find(id)) && !this.life.signal.aborted) await this.catalog.fetch(id);
    };
    // The first question that needs it reports a failure.
    prefetch().catch(() => {});
  }

  /** Fails the passage jobs that have not finished with `cancelled`, and leaves their download. */
  cancelPassages(): void {
    const waiting = [...this.waiting];
    this.passages.abort(newError("cancelled", "Embedding was cancelled."));
    this.passages = new AbortController();
    for (const { id } of waiting) {
      if (waiting.every((job) => job.id !== id || job.priority === "passage"))
        this.catalog.stop(id);
    }
  }

  close(): void {
    const reason = newError("closed", "The library was closed.");
    this.life.abort(reason);
    this.passages.abort(reason);
    this.lease.close(reason);
    this.catalog.close();
  }

  private signalFor(priority: Priority): AbortSignal {
    return (priority === "passage" ? this.passages : this.life).signal;
  }

  private async run(id: string, priority: Priority, texts: string[], call: Call) {
    if (texts.length === 0) return new Float32Array();
    const signal = this.signalFor(priority);
    return retryIfDamaged(async () => {
      const { manifest } = await this.obtain(id, priority, signal);
      const runtime = (priority !== "rerank" && this.options.runtime) || "auto";
      const results = await this.lease.run({
        slices: slices(texts).map((slice) => ({ parent, remote }) => {
          parent.files = (model) => this.files(model);
          return call(remote, slice);
        }),
        priority: PRIORITIES.indexOf(priority),
        needs: `${id} ${runtime}`,
        workers: this.options.workers ?? defaultWorkers(manifest, runtime),
        signal,
      });
      return join(results);
    });
  }

  private async obtain(id: string, priority: Priority, signal: AbortSignal): Promise<LocalModel> {
    const found = await this.catalog.find(id);
    signal.throwIfAborted();
    this.life.signal.throwIfAborted();
    if (found) return found;
    const isNew = !this.catalog.isFetching(id);
    const earlier = this.catalog.failures.get(id);
    const download = this.catalog.fetch(id);
    if (priority !== "passage" && !this.options.waitForDownloads) {
      const ended = download.catch(() => undefined);
      const model = isNew && (await Promise.race([ended, sleep(FAILURE_MILLISECONDS)]));
      if (model) return model;
      const failure = this.catalog.failures.get(id) ?? earlier;
      const state = failure
        ? `is not on this device. ${failure.message}`
        : "is still being downloaded.";
      throw newError("model-not-ready", `The model ${nameOf(id)} ${state}`);
    }
    const job = { id, priority };
    this.waiting.add(job);
    return unlessAborted(signal, download).finally(() => this.waiting.delete(job));
  }

  private async files(id: string): Promise<ModelFiles> {
    const model = await this.catalog.find(id);
    if (!model) throw newError("model-damaged", `${nameOf(id)} is no longer stored.`);
    const { weights, ...others } = await this.catalog.read(model);
    return { ...others, weights: move(weights), settings: model.manifest };
  }
}
