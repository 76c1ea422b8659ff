// Runs a model's jobs for one library: gets the model, and spreads the work over shared workers.

import { unlessAborted } from "../runtime/abort.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import { memoize } from "../runtime/memoize.ts";
import { sharedPool, type Lease } from "../runtime/pool.ts";
import { move, type Remote } from "../runtime/rpc.ts";
import type { ModelOptions } from "../types/library.ts";
import { Catalog, retryIfDamaged, type CatalogOptions, type LocalModel } from "./catalog.ts";
import { nameOf, type Manifest } from "./manifest.ts";
import type { CpuRuntime, ModelFiles, NeuralWorker, Runtime } from "./protocol.ts";
import { defaultWorkers, slices } from "./sizing.ts";
import { createSpawner, type Spawned } from "./spawner.ts";
import { GpuVerdict } from "./webgpu/race.ts";

export type RunnerOptions = Pick<ModelOptions, "runtime" | "workers"> &
  CatalogOptions & { waitForDownloads: boolean };

/** Most pressing first. A question waits for `urgent` passages, but only for so long. */
const PRIORITIES = ["query", "rerank", "urgent", "passage"] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Job<Result> {
  id: string;
  priority: Priority;
  texts: string[];
  call(worker: Remote<NeuralWorker>, texts: string[], runtime: Runtime): Promise<Result>;
}

/** On the GPU, a slice gives nothing if the device has failed. */
type NumericJob = Job<Float32Array | undefined>;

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

function join(results: (Float32Array | undefined)[]): Float32Array | undefined {
  if (!results.every((values) => values !== undefined)) return undefined;
  const joined = new Float32Array(results.reduce((sum, { length }) => sum + length, 0));
  results.reduce((offset, values) => (joined.set(values, offset), offset + values.length), 0);
  return joined;
}

export class Runner {
  readonly catalog: Catalog;
  readonly life = new AbortController();
  private readonly lease: Lease<Spawned>;
  /** The jobs that are waiting for a download. */
  private readonly waiting = new Set<{ id: string; priority: Priority }>();
  private passages = new AbortController();
  /** The models that the GPU has failed to run. */
  private readonly offGpu = new Set<string>();
  private readonly verdictOn = memoize((id: string) =>
    GpuVerdict.recall(id, this.options.workers ?? 0),
  );

  constructor(private readonly options: RunnerOptions) {
    this.catalog = new Catalog(options);
    this.lease = leaseWorkers(options.assets);
  }

  /** One result for each slice of the texts, on the processor. */
  run<Result>(job: Job<Result>): Promise<Result[]> {
    return this.withModel(job, (manifest) => this.dispatch(job, manifest, "auto"));
  }

  /** The slices' numbers end to end, on the runtime that the options ask for. */
  async compute(job: NumericJob): Promise<Float32Array> {
    if (job.texts.length === 0) return new Float32Array();
    const { runtime: wanted = "auto" } = this.options;
    const cpu: CpuRuntime = wanted === "webgpu" || job.priority === "rerank" ? "auto" : wanted;
    return this.withModel(job, async (manifest) => {
      const onCpu = async (texts: string[]) =>
        join(await this.dispatch({ ...job, texts }, manifest, cpu))!;
      // A query is too short to make up for the trip to the GPU.
      const verdict =
        wanted === "auto" && job.priority !== "query" ? await this.verdictOn(job.id) : undefined;
      if (job.priority === "passage") await verdict?.racing;
      if ((wanted === "webgpu" || verdict?.wins) && !this.offGpu.has(job.id)) {
        const parts = slices(job.texts, "webgpu");
        const results = await this.onGpu(job, manifest, wanted === "webgpu");
        return join(await Promise.all(parts.map((texts, at) => results[at] ?? onCpu(texts))))!;
      }
      const values = await onCpu(job.texts);
      const onGpu = async (texts: string[]) => join(await this.onGpu({ ...job, texts }, manifest));
      if (job.priority !== "urgent") verdict?.race(onCpu, onGpu, job.texts);
      return values;
    });
  }

  /** The model's files, but for its weights. */
  async describe(id: string) {
    return retryIfDamaged(async () => {
      const model = await this.obtain(id, "passage", this.signalFor("passage"));
      return { settings: model.manifest, files: await this.catalog.read(model, "weights") };
    });
  }

  signalFor(priority: Priority): AbortSignal {
    return (priority === "passage" ? this.passages : this.life).signal;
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

  /** A model that the GPU cannot run is an error only for an embedder that was told to use it. */
  private async onGpu(job: NumericJob, manifest: Manifest, isAsked = false) {
    const results = await this.dispatch(job, manifest, "webgpu").catch((error: unknown) => {
      const { code } = toFailure(error);
      const isUnfit = code === "gpu-unavailable" || code === "model-unsupported";
      if (isUnfit ? isAsked && job.priority !== "rerank" : code !== "worker-crashed") throw error;
      return [undefined];
    });
    if (results.includes(undefined)) this.offGpu.add(job.id);
    return results;
  }

  private withModel<T>(job: Job<unknown>, work: (manifest: Manifest) => Promise<T>): Promise<T> {
    const signal = this.signalFor(job.priority);
    return retryIfDamaged(async () => {
      const { manifest } = await this.obtain(job.id, job.priority, signal);
      return unlessAborted(signal, work(manifest));
    });
  }

  private dispatch<Result>(job: Job<Result>, manifest: Manifest, runtime: Runtime) {
    const { workers = defaultWorkers(manifest, runtime) } = this.options;
    return this.lease.run({
      slices: slices(job.texts, runtime).map((slice) => ({ parent, remote }) => {
        parent.files = (model) => this.files(model);
        return job.call(remote, slice, runtime);
      }),
      priority: PRIORITIES.indexOf(job.priority),
      needs: `${job.id} ${runtime}`,
      workers: runtime === "webgpu" ? 1 : workers,
      signal: this.signalFor(job.priority),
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
    const { config, tokenizer, weights, ...extras } = await this.catalog.read(model);
    return { config, tokenizer, weights: move(weights), extras, settings: model.manifest };
  }
}
