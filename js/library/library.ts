import { storage } from "#storage";
import { answerEvents } from "./events.ts";
import { jobHooks, startJob } from "./jobs.ts";
import { findAssets } from "../runtime/assets.ts";
import { EngineClient } from "../engine/client.ts";
import type { Question, Report } from "../engine/evaluation.ts";
import type { Address, Engine, EngineStatus, Extras, JobEvent, Reach } from "../engine/protocol.ts";
import { CiteletError, toError } from "../runtime/errors.ts";
import { createReader } from "../formats/index.ts";
import type { Reader } from "../formats/types.ts";
import { createModels } from "../models/index.ts";
import type { Models } from "../models/types.ts";
import type { Remote } from "../runtime/rpc.ts";
import type {
  AskEvent,
  AskOptions,
  NotesEstimate,
  NotesOptions,
  NotesResult,
} from "../types/answers.ts";
import type {
  AddOptions,
  AddResult,
  DocumentInfo,
  DocumentText,
  Input,
} from "../types/documents.ts";
import type {
  Download,
  ModelIdentity,
  OpenOptions,
  RepairResult,
  Status,
} from "../types/library.ts";
import type { Filter, SearchOptions, SearchResult } from "../types/search.ts";
import { AddQueue } from "./adding.ts";
import { repair } from "./repair.ts";
import { Repeater, Upkeep } from "./upkeep.ts";

const END_OF_TEXT = 2 ** 32 - 1;

function addressOf(name: string | URL, readOnly = false): Address {
  if (!(name instanceof URL) && (typeof name !== "string" || name === "")) {
    throw new CiteletError("invalid-option", "A library needs a name, a folder or a URL.");
  }
  const location = storage.locate(name);
  return { name: String(name), location, readOnly: readOnly || location.kind === "url" };
}

function text(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  throw new CiteletError("invalid-input", `The ${name} must be a string.`);
}

/** Documents, with their keyword and vector indexes. All work happens in workers. */
export class Library {
  readonly name: string;
  private readonly engine: EngineClient;
  private readonly reader: Reader;
  private readonly models: Models;
  private readonly addQueue: AddQueue;
  private readonly upkeep: Upkeep;
  private readonly refreshing = new Repeater(() => this.refresh());
  private readonly listeners = new Set<(status: Status) => void>();
  private readonly interimListeners = new Map<number, (value: never) => void>();
  private nextCall = 0;
  private counts: EngineStatus = { generation: 0, documents: 0, chunks: 0, pending: 0 };
  private download?: Download;
  private isReady = false;

  private constructor(
    address: Address,
    private readonly options: OpenOptions,
  ) {
    const assets = findAssets(options.assets);
    this.name = address.name;
    this.reader = createReader(assets);
    this.models = createModels({
      ...options,
      assets,
      waitForDownloads: options.waitForModels ?? typeof location === "undefined",
      onDownload: (download) => {
        this.download = download;
        this.notify();
      },
    });
    this.engine = new EngineClient(assets, address, {
      ...jobHooks,
      embed: (model, purpose, texts) => this.embed(model, purpose, texts),
      rerank: (query, passages) => this.models.rerank(query, passages),
      changed: () => void this.refreshing.request().catch(() => {}),
      interim: (call, value) => this.interimListeners.get(call)?.(value as never),
    });
    this.addQueue = new AddQueue(this.engine, this.reader);
    this.upkeep = new Upkeep(this.engine, options.keywordOnly ? undefined : this.models, () =>
      this.notify(),
    );
  }

  /**
   * Opens a library, and creates it if there is none. In a browser `name` names one in IndexedDB;
   * under Node it is a folder. An http(s) URL opens a published library, read-only.
   */
  static async open(name: string | URL, options: OpenOptions = {}): Promise<Library> {
    return new Library(addressOf(name, options.readOnly), options).start();
  }

  /** Makes a new library from what `export` gave. */
  static async import(name: string, zip: Blob, options: OpenOptions = {}): Promise<Library> {
    if (!(zip instanceof Blob))
      throw new CiteletError("invalid-input", "import takes a Blob or a File.");
    return new Library(addressOf(name), options).start(zip);
  }

  /**
   * Checks every stored part of a library, even one that does not open, and rebuilds what is
   * damaged from what is left. A whole library is not changed.
   */
  static async repair(
    name: string,
    options: Pick<OpenOptions, "assets"> = {},
  ): Promise<RepairResult> {
    return repair(findAssets(options.assets), addressOf(name));
  }

  /** Deletes a library and all that it holds. */
  static async delete(name: string): Promise<void> {
    await storage.delete(addressOf(name).location);
  }

  get status(): Status {
    const { generation, documents, chunks, model } = this.counts;
    const { isPaused, isEmbedding, error } = this.upkeep;
    const pending = this.options.keywordOnly ? 0 : this.counts.pending;
    const embedding = error ? "failed" : isPaused ? "paused" : isEmbedding ? "running" : "idle";
    const { readOnly } = this.engine.address;
    const { download } = this;
    return {
      generation,
      readOnly,
      documents,
      chunks,
      pending,
      embedding,
      model: model?.id,
      download,
      error,
    };
  }

  /** Calls `listener` whenever the status changes. Returns the function that ends this. */
  subscribe(listener: (status: Status) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /**
   * Resolves when the documents are saved and keyword search finds them; embedding follows. New
   * bytes at a known path replace the old. A file that fails is listed, and the others go on.
   */
  async add(inputs: Iterable<Input>, options: AddOptions = {}): Promise<AddResult> {
    await this.engine.remote();
    if (this.engine.address.readOnly)
      throw new CiteletError("read-only", `The library "${this.name}" is read-only.`);
    this.upkeep.error = undefined;
    return this.changing(this.addQueue.add(inputs, options));
  }

  /** Hides the documents at once, then purges them in the background. Returns those that were there. */
  async remove(sources: string | readonly string[]): Promise<string[]> {
    return this.changing((await this.engine.remote()).remove([sources].flat()));
  }

  /** Replaces a document's tags. */
  async tag(source: string, tags: string[]): Promise<void> {
    return this.changing((await this.engine.remote()).tag(text(source, "source"), tags));
  }

  /** The documents, by path. */
  async list(filter: Filter = {}): Promise<DocumentInfo[]> {
    return (await this.engine.remote()).list(filter);
  }

  /** A document's cleaned text: all of its blocks, or those that overlap `range`. */
  async read(source: string, range?: { start: number; end: number }): Promise<DocumentText> {
    const [start, end] = [
      Math.max(range?.start ?? 0, 0),
      Math.min(range?.end ?? END_OF_TEXT, END_OF_TEXT),
    ];
    return (await this.engine.remote()).text(text(source, "source"), start, end);
  }

  /** The file as it was added; `undefined` for a record. */
  async original(source: string): Promise<Blob | undefined> {
    return (await this.engine.remote()).original(text(source, "source"));
  }

  /** With `also`, further libraries are searched as one with this. */
  async search(
    query: string,
    options: SearchOptions & { also?: Library[] } = {},
  ): Promise<SearchResult> {
    const { also, onFirstHits, ...settings } = options;
    return this.withInterim(onFirstHits, (engine, call) =>
      engine.search(text(query, "query"), settings, this.reach(also), onFirstHits && call),
    );
  }

  /** @internal The evaluator behind `citelet eval`. */
  evaluate(
    questions: Question[],
    options: SearchOptions,
    budget: number,
    onProgress: (done: number) => void,
  ): Promise<Report> {
    return this.withInterim(onProgress, (engine, call) =>
      engine.evaluate(questions, options, budget, this.reach(), call),
    );
  }

  /** Answers with citations, and ends with a `done` event. With no endpoint, it quotes. */
  ask(question: string, options: AskOptions<Library> = {}): AsyncIterable<AskEvent> {
    const { also, endpoint, approve, signal, ...settings } = options;
    return answerEvents({ endpoint, approve, signal }, async (job) =>
      (await this.engine.remote()).ask(text(question, "question"), settings, this.reach(also), job),
    );
  }

  /** What `writeNotes` would send. This sends no text itself. */
  async estimateNotes(options: NotesOptions): Promise<NotesEstimate> {
    const engine = await this.engine.remote();
    return startJob(
      options,
      () => {},
      (job) => engine.estimateNotes(options.filter ?? {}, job),
    ).result;
  }

  /** Has a model write a note for each chunk that has none. This sends the documents out. */
  async writeNotes(options: NotesOptions): Promise<NotesResult> {
    const engine = await this.engine.remote();
    if (this.engine.address.readOnly)
      throw new CiteletError("read-only", `The library "${this.name}" is read-only.`);
    const onEvent = (event: JobEvent) => {
      if (event.type !== "noted") return;
      const { source, done, total } = event;
      queueMicrotask(() => options.onProgress?.({ source, done, total }));
    };
    return this.changing(
      startJob(options, onEvent, (job) => engine.writeNotes(options.filter ?? {}, job)).result,
    );
  }

  /** Stops embedding. What is done is kept. */
  pause(): void {
    this.upkeep.pause();
    this.notify();
  }

  /** Goes on after `pause`, or tries again after a failure. */
  resume(): void {
    this.upkeep.isPaused = false;
    this.upkeep.error = undefined;
    this.wake();
  }

  /** Resolves when no background work is running: embedding, purging, merging and graphs. */
  async idle(): Promise<void> {
    do {
      await this.upkeep.running;
      await this.refreshing.running;
    } while (this.upkeep.running);
    await this.engine.remote();
    if (this.upkeep.error) throw toError(this.upkeep.error);
  }

  /** The whole library as a zip, original files included. */
  async export(): Promise<Blob> {
    return (await this.engine.remote()).export();
  }

  /** The paths of the files that make up the library on a host, the manifest first. */
  async files(): Promise<string[]> {
    return (await this.engine.remote()).files();
  }

  /** @internal Writes the copy that `citelet publish` hosts into an empty folder. */
  async publish(folder: string, extras: Extras): Promise<void> {
    return (await this.engine.remote()).publish(folder, extras);
  }

  /** Ends the workers. Unfinished background work resumes when the library is next opened. */
  async close(): Promise<void> {
    this.isReady = false;
    this.listeners.clear();
    this.reader.close();
    this.models.close();
    await this.engine.close();
  }

  private async start(zip?: Blob): Promise<this> {
    try {
      if (zip) await this.engine.import(zip);
      const engine = await this.engine.remote();
      if (!this.options.keywordOnly && !this.engine.address.readOnly) {
        await engine.useModel(await this.models.choose((await engine.status()).targetModel));
      }
      this.isReady = true;
      await this.refreshing.request();
      return this;
    } catch (error) {
      await this.close();
      throw toError(error);
    }
  }

  private async withInterim<T>(
    listener: ((value: never) => void) | undefined,
    work: (engine: Remote<Engine>, call: number) => Promise<T>,
  ): Promise<T> {
    const call = this.nextCall++;
    if (listener) this.interimListeners.set(call, listener);
    try {
      return await work(await this.engine.remote(), call);
    } finally {
      this.interimListeners.delete(call);
    }
  }

  private reach(also: Library[] = []): Reach {
    if (!Array.isArray(also) || !also.every((library) => library instanceof Library)) {
      throw new CiteletError("invalid-option", "also must be a list of open libraries.");
    }
    return { also: also.map(({ engine }) => engine.address), useModels: !this.options.keywordOnly };
  }

  private async embed(model: ModelIdentity, purpose: "query" | "passage", texts: string[]) {
    // A batch may have been on its way when the pause came.
    if (purpose === "passage" && this.upkeep.isPaused)
      throw new CiteletError("cancelled", "Paused.");
    return this.models.embed(model, purpose, texts);
  }

  /** The status is up to date by the time that a change resolves. */
  private changing<T>(change: Promise<T>): Promise<T> {
    return change.finally(() => this.refreshing.request().catch(() => {}));
  }

  private async refresh(): Promise<void> {
    this.counts = await (await this.engine.remote()).status();
    this.wake();
  }

  private wake(): void {
    if (this.isReady && !this.engine.address.readOnly) this.upkeep.wake(this.counts);
    this.notify();
  }

  private notify(): void {
    const { status } = this;
    // In a microtask of its own, a listener that throws is reported and stops nothing.
    for (const listener of this.listeners) queueMicrotask(() => listener(status));
  }
}
