// The models of one open library: which they are, and what each does with a text.

import type { Calibration, ModelIdentity } from "../generated/core.ts";
import { unlessAborted } from "../runtime/abort.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import type { ModelOptions } from "../types/library.ts";
import { embedWith, fromFunction, rerankWith, type OutsideEmbedder } from "./custom.ts";
import { nameOf, QUERY_WEIGHTS, truncatedId, untruncated, type Settings } from "./manifest.ts";
import { DEFAULT_EMBEDDER, findPreset, presetThresholds, RERANKER } from "./presets.ts";
import type { Alignment, Impact } from "./protocol.ts";
import { Runner, type Priority, type RunnerOptions } from "./runner.ts";
import { entriesOf, queryVocabulary } from "./vocabulary.ts";

type Options = ModelOptions & RunnerOptions & { endpointEmbedder?: OutsideEmbedder };
type Purpose = "query" | "passage";

const KINDS: Record<Settings["kind"], string> = {
  embedder: "an embedding model",
  reranker: "a reranker",
  "late-interaction": "a reranker",
  sparse: "a sparse model",
};

function expectKind(
  { id, settings }: { id: string; settings: Settings },
  wanted: Settings["kind"],
) {
  if (KINDS[settings.kind] === KINDS[wanted]) return;
  const message = `${nameOf(id)} is ${KINDS[settings.kind]}, not ${KINDS[wanted]}.`;
  throw newError("model-unsupported", message);
}

const explainMissingSparse = (id: string) => (error: unknown) => {
  if (toFailure(error).code !== "model-not-found") throw error;
  const remedy =
    "Give its folder or URL as the sparse model, or drop it with sparseModel: false or --sparse-model none.";
  throw newError("model-not-found", `The library's sparse model, ${id}, is not here. ${remedy}`);
};

/** The first dimensions of each vector. The core scales them to unit length again. */
function truncate(values: Float32Array, count: number, dimensions: number): Float32Array {
  const [width, kept] = [values.length / count, new Float32Array(count * dimensions)];
  if (width < dimensions)
    throw newError(
      "invalid-option",
      `The library is set to keep ${dimensions} dimensions, but its model gives ${width}. Set dimensions to ${width} or fewer.`,
    );
  for (let row = 0; row < count; row++)
    kept.set(values.subarray(row * width, row * width + dimensions), row * dimensions);
  return kept;
}

export class Models {
  private readonly runner: Runner;
  private readonly outside?: OutsideEmbedder;
  private reranker: { id: string; settings: Settings } = findPreset(RERANKER)!;
  private hasPrefetched = false;

  constructor(private readonly options: Options) {
    this.runner = new Runner(options);
    this.outside = options.embedder ? fromFunction(options.embedder) : options.endpointEmbedder;
  }

  /** The model that the options ask for; with none asked for, `stored`, else the default. */
  async choose(stored: ModelIdentity | undefined): Promise<ModelIdentity> {
    const { model, dimensions } = this.options;
    const before = stored && untruncated(stored.id);
    const cut = (id: string) =>
      truncatedId(id, dimensions ?? (id === before?.id ? before.dimensions : undefined));
    if (this.outside) return { id: cut(this.outside.id), englishOnly: false };
    if (model === undefined && stored) return { ...stored, id: cut(before!.id) };
    const found = await this.runner.catalog.resolve(model ?? DEFAULT_EMBEDDER, "embedder");
    expectKind(found, "embedder");
    return { id: cut(found.id), englishOnly: found.settings.englishOnly };
  }

  /** The same for the sparse model, of which there is none by default. */
  async chooseSparse(stored: string | undefined): Promise<string | undefined> {
    const { sparseModel: wanted } = this.options;
    if (!wanted) return wanted === false ? undefined : stored;
    const { model, documentOnly } = typeof wanted === "string" ? { model: wanted } : wanted;
    const found = await this.runner.catalog.resolve(
      model,
      documentOnly ? "document-only" : "sparse",
    );
    expectKind(found, "sparse");
    return found.id;
  }

  async chooseReranker(): Promise<void> {
    if (typeof this.options.reranker !== "string") return;
    this.reranker = await this.runner.catalog.resolve(this.options.reranker, "reranker");
    expectKind(this.reranker, "reranker");
  }

  /** `own` is the id of the library's embedder. */
  calibration(own: string | undefined): Calibration {
    const { thresholds = {}, embedder, reranker } = this.options;
    const embedders = { ...presetThresholds() };
    // The caller's function gets no texts of ours to be measured by: it never has.
    const given = thresholds.embedder ?? (embedder && embedders[findPreset(DEFAULT_EMBEDDER)!.id]);
    if (own && given) embedders[own] = given;
    const custom = typeof reranker === "object" ? reranker : undefined;
    const { id, settings } = this.reranker;
    return {
      embedders,
      reranker: thresholds.reranker ?? (custom ? undefined : presetThresholds()[id]),
      rerankerIsEnglishOnly: !custom && settings.englishOnly,
      rerankerAlignsTokens: !custom && settings.kind === "late-interaction",
    };
  }

  /**
   * The texts' vectors, end to end in one array. A text beyond the model's window is embedded in
   * several windows and averaged. A query jumps the queue, and fails with `model-not-ready`
   * (having started the download) rather than wait for one, unless `waitForDownloads` is set.
   */
  async embed(
    model: ModelIdentity,
    purpose: Purpose,
    texts: string[],
    priority: Priority = purpose,
  ) {
    const { outside } = this;
    const { id, dimensions } = model.id === outside?.id ? { id: model.id } : untruncated(model.id);
    if (texts.length === 0) return new Float32Array();
    const values = await (id === outside?.id
      ? unlessAborted(this.runner.signalFor(priority), embedWith(outside, purpose, texts))
      : this.runner.compute({
          id,
          priority,
          texts,
          call: (worker, slice, runtime) => worker.embed(id, runtime, purpose, slice),
        }));
    return dimensions ? truncate(values, texts.length, dimensions) : values;
  }

  /** The reranker's score for each passage. Queues and fails as a query does. */
  async rerank(query: string, texts: string[]): Promise<Float32Array> {
    const [{ reranker }, { id, settings }] = [this.options, this.reranker];
    if (typeof reranker === "object")
      return unlessAborted(this.runner.life.signal, rerankWith(reranker, query, texts));
    if (settings.kind === "late-interaction")
      return Float32Array.from(await this.align(query, texts), ([score]) => score);
    return this.runner.compute({
      id,
      priority: "rerank",
      texts,
      call: (worker, slice, runtime) => worker.rerank(id, runtime, query, slice),
    });
  }

  async align(query: string, texts: string[]): Promise<Alignment[]> {
    const { id } = this.reranker;
    const slices = await this.runner.run({
      id,
      priority: "rerank",
      texts,
      call: (worker, slice) => worker.align(id, query, slice),
    });
    return slices.flat();
  }

  async expand(id: string, priority: Purpose, texts: string[]): Promise<Impact[][]> {
    const slices = await this.runner
      .run({
        id,
        priority,
        texts,
        call: (worker, slice) => worker.expand(id, slice),
      })
      .catch(explainMissingSparse(id));
    return slices.flat();
  }

  /** Nothing for a sparse model that reads queries itself. */
  async queryVocabulary(id: string): Promise<Impact[] | undefined> {
    const { settings, files } = await this.runner.describe(id).catch(explainMissingSparse(id));
    if (!settings.documentOnly) return undefined;
    return queryVocabulary(id, files.tokenizer, files[QUERY_WEIGHTS]);
  }

  /** The entries of an embedder's tokenizer. */
  async vocabulary({ id }: ModelIdentity): Promise<string[]> {
    return entriesOf((await this.runner.describe(untruncated(id).id)).files.tokenizer);
  }

  /** Which of the two can run with no download. */
  async onDevice(id: string | undefined): Promise<{ embedder: boolean; reranker: boolean }> {
    const has = async (wanted: string) => (await this.runner.catalog.find(wanted)) !== undefined;
    const embedder = Boolean(this.outside) || (id !== undefined && (await has(untruncated(id).id)));
    const isCustom = typeof this.options.reranker === "object";
    return { embedder, reranker: isCustom || (await has(this.reranker.id)) };
  }

  /** Starts fetching the reranker, so that it is there for the first question. */
  prefetchReranker(): void {
    // Whoever brings their own embedder expects no download until they ask for reranking.
    if (this.outside || typeof this.options.reranker === "object" || this.hasPrefetched) return;
    this.hasPrefetched = true;
    const [{ id }, { catalog, life }] = [this.reranker, this.runner];
    const prefetch = async () => {
      if (await catalog.find(id)) return;
      // The embedder is needed first, and should have the line to itself.
      await catalog.quiet();
      if (!(await catalog.find(id)) && !life.signal.aborted) await catalog.fetch(id);
    };
    // The first question that needs it reports a failure.
    prefetch().catch(() => {});
  }

  cancelPassages(): void {
    this.runner.cancelPassages();
  }

  close(): void {
    this.runner.close();
  }
}
