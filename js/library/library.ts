import { storage } from "#storage";
import { EngineClient, inOwnWorker, zipHost } from "../engine/client.ts";
import { defaultMemoryBudget } from "../engine/memory.ts";
import type { Address, Reach } from "../engine/protocol.ts";
import type { Engine } from "../engine/worker.ts";
import { createReader, type Reader } from "../formats/index.ts";
import type * as Core from "../generated/core.ts";
import { Models } from "../models/index.ts";
import { checkString } from "../options/check.ts";
import { checkAdd, checkAsk, checkExport, checkNotes } from "../options/library.ts";
import { checkCuration } from "../options/curation.ts";
import { checkFilter } from "../options/filter.ts";
import { checkOpen, checkReread, checkSearch, checkStrings } from "../options/library.ts";
import { checkPage, checkPassage, checkTagChange, historySources } from "../options/library.ts";
import { checkHit, checkSimilar, checkUpdate } from "../options/library.ts";
import { findAssets } from "../runtime/assets.ts";
import { newError, toError } from "../runtime/errors.ts";
import type { Remote } from "../runtime/rpc.ts";
import type { AskEvent, AskOptions, NotesOptions } from "../types/answers.ts";
import type {
  AddOptions,
  AddResult,
  Input,
  PageOptions,
  RereadOptions,
  RereadResult,
  SavedPassage,
  TagChange,
} from "../types/documents.ts";
import type { ExportDetails, ExportOptions, OpenOptions, Status } from "../types/library.ts";
import type { AnyFilter, Curation, SearchOptions, SimilarOptions } from "../types/search.ts";
import type { SavedChat } from "../types/notes.ts";
import type * as Study from "../types/study.ts";
import { briefEvents, estimateBrief } from "./briefing.ts";
import { withLibraryRenamed } from "./chats.ts";
import { Notebook } from "./notebook.ts";
import { estimateReview, reviewEvents } from "./reviewing.ts";
import { AddCall } from "./adding.ts";
import { AddQueue } from "./call.ts";
import { endpointEmbedder } from "./endpoint-embedder.ts";
import { answerEvents } from "./events.ts";
import { blobOf, streamOf } from "./exporting.ts";
import { headersFor, offerHeaders } from "./headers.ts";
import { jobHooks, startJob } from "./jobs.ts";
import { Monitor } from "./monitor.ts";
import { repair } from "./repair.ts";
import { RereadCall } from "./rereading.ts";

/** The most that the core counts. */
const ALL = 2 ** 32 - 1;

function addressOf(name: string | URL, readOnly = false): Address {
  if (!(name instanceof URL) && (typeof name !== "string" || name === "")) {
    throw newError("invalid-option", "A library needs a name, a folder or a URL.");
  }
  const location = storage.locate(name);
  return { name: String(name), location, readOnly: readOnly || location.kind === "url" };
}

function inExport<T>(
  zip: Blob,
  options: OpenOptions | undefined,
  read: (engine: Remote<Engine>) => Promise<T>,
) {
  if (!(zip instanceof Blob)) throw newError("invalid-input", "An export is a Blob or a File.");
  return inOwnWorker(findAssets(checkOpen(options).assets), { host: zipHost(zip) }, read);
}

/** Documents, with their keyword and vector indexes. All work happens in workers. */
export class Library {
  readonly name: string;
  readonly notebook = new Notebook(
    () => this.engine.remote(),
    (change) => this.changing(change),
  );
  private readonly engine: EngineClient;
  private readonly reader: Reader;
  private readonly models: Models;
  private readonly addQueue: AddQueue;
  private readonly monitor: Monitor;
  private readonly interimListeners = new Map<number, (value: never) => unknown>();
  private readonly withdrawHeaders?: () => void;
  private nextCall = 0;

  private constructor(
    address: Address,
    private readonly options: OpenOptions,
  ) {
    const assets = findAssets(options.assets);
    this.name = address.name;
    if (options.headers && address.location.kind === "url")
      this.withdrawHeaders = offerHeaders(address.location.url, options.headers);
    this.reader = createReader(assets);
    this.models = new Models({
      ...options,
      endpointEmbedder:
        options.embeddingEndpoint && endpointEmbedder(options.embeddingEndpoint, () => this.engine),
      assets,
      waitForDownloads: options.waitForModels ?? typeof location === "undefined",
      onDownload: (download) => {
        this.monitor.download = download;
        this.monitor.notify();
      },
    });
    this.engine = new EngineClient(
      assets,
      { ...address, hasHeaders: Boolean(this.withdrawHeaders) },
      {
        ...jobHooks,
        headers: headersFor,
        embed: (model, purpose, texts) => this.embed(model, purpose, texts),
        embedUrgently: (model, texts) => this.models.embed(model, "passage", texts, "urgent"),
        rerank: (query, passages) => this.models.rerank(query, passages),
        align: (query, passages) => this.models.align(query, passages),
        expand: (model, purpose, texts) => this.models.expand(model, purpose, texts),
        queryVocabulary: (model) => this.models.queryVocabulary(model),
        changed: () => void this.monitor.refresh().catch(() => {}),
        interim: async (call, value) =>
          void (await this.interimListeners.get(call)?.(value as never)),
      },
      {
        embeds: !options.keywordOnly,
        memoryBudget: options.memoryBudget ?? defaultMemoryBudget(),
        share: options.hasShare ? [] : undefined,
      },
    );
    this.addQueue = new AddQueue(this.engine, this.reader);
    this.monitor = new Monitor(this.engine);
  }

  /**
   * Opens a library, and creates it if there is none. In a browser `name` names one in IndexedDB;
   * under Node it is a folder or `s3://bucket/prefix`. An http(s) URL opens a published library, read-only.
   */
  static async open(name: string | URL, options?: OpenOptions): Promise<Library> {
    const checked = checkOpen(options);
    return new Library(addressOf(name, checked.readOnly), checked).start();
  }

  /** Makes a new library from what `export` gave. */
  static async import(name: string, zip: Blob, options?: OpenOptions): Promise<Library> {
    if (!(zip instanceof Blob)) throw newError("invalid-input", "import takes a Blob or a File.");
    return new Library(addressOf(name), checkOpen(options)).start(zip);
  }

  /** The name and settings that `export` stored in a zip. */
  static async describeExport(
    zip: Blob,
    options?: Pick<OpenOptions, "assets">,
  ): Promise<ExportDetails> {
    return inExport(zip, options, (engine) => engine.describeExport());
  }

  /** The chats that `export` stored in a zip. They cite `name`, under which it is imported. */
  static async exportedChats(
    name: string,
    zip: Blob,
    options?: Pick<OpenOptions, "assets">,
  ): Promise<SavedChat[]> {
    const chats = await inExport(zip, options, (engine) => engine.exportedChats());
    return withLibraryRenamed(chats as SavedChat[], "", checkString(name, "name"));
  }

  /**
   * Checks every stored part of a library, even one that does not open, and rebuilds what is
   * damaged from what is left. A whole library is not changed.
   */
  static async repair(
    name: string,
    options?: Pick<OpenOptions, "assets">,
  ): Promise<Core.RepairResult> {
    return repair(findAssets(checkOpen(options).assets), addressOf(name));
  }

  /** Deletes a library and all that it holds. */
  static async delete(name: string): Promise<void> {
    await storage.delete(addressOf(name).location);
  }

  get status(): Status {
    return this.monitor.status;
  }

  /** Calls `listener` whenever the status changes. Returns the function that ends this. */
  subscribe(listener: (status: Status) => void): () => void {
    this.monitor.listeners.add(listener);
    return () => void this.monitor.listeners.delete(listener);
  }

  /**
   * Resolves when the documents are saved and keyword search finds them; embedding follows. New
   * bytes at a known path replace the old. A file that fails is listed, and the others go on.
   */
  async add(inputs: Iterable<Input>, options?: AddOptions): Promise<AddResult> {
    const checked = checkAdd(options);
    await this.writer();
    if (this.status.error) this.monitor.wake(true);
    return this.changing(new AddCall(this.addQueue, checked).run(inputs));
  }

  /**
   * Reads the documents that are `outdated` again, from their stored originals, and with `ocr` also
   * those that have `needsOcr`. Each keeps its details. One that fails is listed, and stays as it was.
   */
  async reread(options?: RereadOptions): Promise<RereadResult> {
    const checked = checkReread(options);
    await this.writer();
    if (this.status.error) this.monitor.wake(true);
    return this.changing(new RereadCall(this.addQueue, checked).run());
  }

  /** Hides the documents at once, then purges them in the background. Returns those that were there. */
  async remove(sources: string | readonly string[]): Promise<string[]> {
    const list = checkStrings([sources].flat(), "sources");
    return this.changing((await this.engine.remote()).remove(list));
  }

  /** Replaces a document's tags. */
  async tag(source: string, tags: string[]): Promise<void> {
    return this.changing(
      (await this.engine.remote()).tag(checkString(source, "source"), checkStrings(tags, "tags")),
    );
  }

  /** Adds tags to and takes tags from each of the documents that is there, all in one step. */
  async changeTags(sources: readonly string[], change: TagChange): Promise<void> {
    const [list, { add = [], remove = [] }] = [
      checkStrings(sources as string[], "sources"),
      checkTagChange(change),
    ];
    return this.changing((await this.engine.remote()).changeTags(list, add, remove));
  }

  /** Corrects, renames or moves documents, with no reading or embedding. Returns their paths as they are now. */
  async update(
    sources: string | readonly string[],
    change: Study.DocumentChange,
  ): Promise<string[]> {
    const list = checkStrings([sources].flat(), "sources");
    return this.changing((await this.engine.remote()).update(list, checkUpdate(change)));
  }

  /** Saves what a model is told whenever it writes from this library. Empty text removes that. */
  async setInstructions(text: string): Promise<void> {
    return this.changing(
      (await this.engine.remote()).setInstructions(checkString(text, "instructions")),
    );
  }

  /** The library's synonyms and pinned results. */
  async curation(): Promise<Required<Curation>> {
    return (await this.engine.remote()).curation();
  }

  /** Replaces all synonyms and pinned results. Nothing is indexed again. */
  async curate(curation: Curation): Promise<void> {
    return this.changing((await this.engine.remote()).curate(checkCuration(curation)));
  }

  /** @internal With `hasShare`, it embeds these documents too. */
  async takeShare(sources: string[]): Promise<void> {
    this.engine.settings.share = sources;
    return this.changing((await this.engine.remote()).takeShare(sources));
  }

  /** Erases the earlier versions of replaced documents now. In a large library they may wait. */
  async compact(): Promise<void> {
    return this.changing((await this.engine.remote()).compact());
  }

  /** Up to `limit` documents (100), in the order of a file manager, and how many there are. */
  async page(options?: PageOptions): Promise<Core.DocumentPage> {
    return (await this.engine.remote()).page(checkPage(options));
  }

  /** As `page`, but only the paths, and by default all of them. */
  async paths(options?: PageOptions): Promise<string[]> {
    return (await this.engine.remote()).paths({ limit: ALL, ...checkPage(options) });
  }

  /** How many documents there are: in all, and for each tag, folder and format. */
  async counts(filter?: AnyFilter): Promise<Core.Counts> {
    return (await this.engine.remote()).counts(checkFilter(filter));
  }

  /** The documents, by path. */
  async list(filter?: AnyFilter): Promise<Core.DocumentInfo[]> {
    return (await this.engine.remote()).list(checkFilter(filter));
  }

  /** A document's cleaned text: all of its blocks, or those that overlap `range`. */
  async read(source: string, range?: { start: number; end: number }): Promise<Core.DocumentText> {
    const [start, end] = [Math.max(range?.start ?? 0, 0), Math.min(range?.end ?? ALL, ALL)];
    return (await this.engine.remote()).text(checkString(source, "source"), start, end);
  }

  /**
   * Where a document has a passage now, or text much like it: for a hit or a citation that was saved
   * before the document changed. `undefined` if the passage is gone.
   */
  async locate(passage: SavedPassage): Promise<Core.Location | undefined> {
    const { source, text, lead, start } = checkPassage(passage);
    return (await this.engine.remote()).locate(source, text.slice(lead), start);
  }

  /** A document's headings, and where each of its pages starts. */
  async outline(source: string): Promise<Core.Outline> {
    return (await this.engine.remote()).outline(checkString(source, "source"));
  }

  /** Where a document has `text`, whatever its case, accents, quotation marks and line breaks. */
  async find(source: string, text: string): Promise<Core.Occurrences> {
    const engine = await this.engine.remote();
    return engine.find(checkString(source, "source"), checkString(text, "text"));
  }

  /** A few of a document's own sentences that say what it is, and its key terms. */
  async summary(source: string): Promise<Study.Summary> {
    return (await this.engine.remote()).summary(checkString(source, "source"));
  }

  /** Up to five documents on the same subject, by their vectors. */
  similar(source: string): Promise<Study.SimilarDocument[]>;
  /** The passages most like a hit, one from each of the other documents. */
  similar(hit: Pick<Core.Hit, "source" | "id">, options?: SimilarOptions): Promise<Core.Hit[]>;
  async similar(given: string | Pick<Core.Hit, "source" | "id">, options?: SimilarOptions) {
    const engine = await this.engine.remote();
    if (typeof given === "string") return engine.similar(given, this.reach());
    const { source, id } = checkHit(given);
    return engine.similarPassages(source, id, checkSimilar(options));
  }

  /** The documents grouped by topic, and those that nearly repeat each other. */
  async overview(filter?: AnyFilter): Promise<Study.Overview> {
    return (await this.engine.remote()).overview(checkFilter(filter), this.reach());
  }

  /** Up to four questions that the documents can answer. No model is used. */
  async suggestQuestions(filter?: AnyFilter): Promise<string[]> {
    return (await this.engine.remote()).suggestQuestions(checkFilter(filter));
  }

  /** How the second document differs from the first, in wording and numbers. */
  async compare(before: string, after: string): Promise<Study.Comparison> {
    return (await this.engine.remote()).compare(
      checkString(before, "before"),
      checkString(after, "after"),
    );
  }

  /** The file as it was added; `undefined` for a record of plain text. */
  async original(source: string): Promise<Blob | undefined> {
    return (await this.engine.remote()).original(checkString(source, "source"));
  }

  /** With `also`, further libraries are searched as one with this. */
  async search(
    query: string,
    options?: SearchOptions & { also?: Library[] },
  ): Promise<Core.SearchResult> {
    const { also, onFirstHits, ...settings } = checkSearch(options);
    return this.withInterim(onFirstHits, (engine, call) =>
      engine.search(
        checkString(query, "query"),
        this.heedingPause(settings),
        this.reach(also),
        onFirstHits && call,
      ),
    );
  }

  /** @internal The evaluator behind `citelet eval`. */
  evaluate(
    questions: Core.Question[],
    options: SearchOptions,
    budget: number,
    onProgress: (done: number) => void,
  ): Promise<Core.Report> {
    return this.withInterim(onProgress, (engine, call) =>
      engine.evaluate(questions, checkSearch(options), budget, this.reach(), call),
    );
  }

  /** Answers with citations, and ends with a `done` event. With no endpoint, it quotes. */
  ask(question: string, options?: AskOptions<Library>): AsyncIterable<AskEvent> {
    // The options are read now, but a fault in them is thrown from the loop, like any other.
    const checking = (async () => checkAsk(options))();
    checking.catch(() => {});
    return this.answer(question, checking);
  }

  /** Puts each question to each document, and gives the cells as they are filled. */
  review(
    questions: readonly string[],
    options?: Study.ReviewOptions,
  ): AsyncIterable<Study.ReviewEvent> {
    return reviewEvents(this.engine, () => this.reach(), questions, options);
  }

  /** What `review` would send to a model. This sends nothing. */
  estimateReview(questions: readonly string[], options?: Study.ReviewOptions): Promise<Study.Cost> {
    return estimateReview(this.engine, questions, options);
  }

  /** Has a model write from all that is in scope, with citations, and saves that as a note. */
  async *writeBrief(
    kind: Study.BriefKind,
    options: Study.BriefOptions,
  ): AsyncIterable<Study.BriefEvent> {
    yield* briefEvents(await this.writer(), this.reach(), this.notebook, kind, options);
  }

  /** What `writeBrief` would send. This sends no text itself. */
  async estimateBrief(options: Study.BriefOptions): Promise<Study.Cost> {
    return estimateBrief(await this.engine.remote(), options);
  }

  /** What `writeNotes` would send. This sends no text itself. */
  async estimateNotes(given: NotesOptions): Promise<Core.NotesEstimate> {
    const options = checkNotes(given);
    const engine = await this.engine.remote();
    return startJob(options, undefined, (job) => engine.estimateNotes(options.filter ?? {}, job))
      .result;
  }

  /** Has a model write a note for each chunk that has none. This sends the documents out. */
  async writeNotes(given: NotesOptions): Promise<Core.NotesResult> {
    const options = checkNotes(given);
    const engine = await this.writer();
    const onEvent = (event: Core.JobEvent) => {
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
    this.monitor.isPaused = true;
    this.monitor.wake();
    this.models.cancelPassages();
  }

  /** Goes on after `pause`, or tries again after a failure. */
  resume(): void {
    this.monitor.isPaused = false;
    this.monitor.wake(true);
  }

  /** Resolves when no background work is running: embedding, purging, merging and graphs. */
  async idle(): Promise<void> {
    return this.monitor.idle();
  }

  /** The whole library as a zip, original files included. */
  async export(options?: ExportOptions): Promise<Blob> {
    return blobOf(this.exportStream(options));
  }

  /** The same as a stream, for a library of any size. Changes wait until it has ended or is cancelled. */
  exportStream(options?: ExportOptions): ReadableStream<Uint8Array> {
    const { name, chats } = checkExport(options) ?? {};
    const own = chats && withLibraryRenamed(chats, this.name, "");
    const details = name ? { name, keywordOnly: Boolean(this.options.keywordOnly) } : undefined;
    return streamOf((write) =>
      this.withInterim(write, (engine, call) => engine.export(call, details, own)),
    );
  }

  /**
   * Reads into memory what searches will want, as far as the budget allows. In a browser, the first
   * search starts this.
   */
  async warm(): Promise<void> {
    return (await this.engine.remote()).warm();
  }

  /** Whether each of the library's models is on this device. Nothing is downloaded to find out. */
  async modelsOnDevice(): Promise<{ embedder: boolean; reranker: boolean }> {
    return this.models.onDevice(this.status.model);
  }

  /** The paths of the files that make up the library on a host, the manifest first. Word vectors are left out. */
  async files(): Promise<string[]> {
    return (await this.engine.remote()).files();
  }

  /** @internal Writes the copy that `citelet publish` hosts into an empty folder. */
  async publish(folder: string, extras: Core.Extras): Promise<void> {
    return (await this.engine.remote()).publish(folder, extras);
  }

  /** Ends the workers. Unfinished background work resumes when the library is next opened. */
  async close(): Promise<void> {
    this.monitor.doesUpkeep = false;
    this.monitor.listeners.clear();
    this.withdrawHeaders?.();
    this.reader.close();
    this.models.close();
    await this.engine.close();
  }

  private async start(zip?: Blob): Promise<this> {
    try {
      if (zip) await this.engine.import(zip);
      const engine = await this.engine.remote();
      if (!this.options.keywordOnly) await this.chooseModels(engine);
      this.monitor.doesUpkeep = !this.engine.address.readOnly;
      await this.monitor.refresh();
      return this;
    } catch (error) {
      await this.close();
      throw toError(error);
    }
  }

  private async chooseModels(engine: Remote<Engine>): Promise<void> {
    await this.models.chooseReranker();
    if (this.engine.address.readOnly) {
      // They are only looked for, in case the library needs them. A search says so if it does.
      const { model, sparseModel } = this.options;
      if (model) await this.models.choose(undefined).catch(() => {});
      if (sparseModel) await this.models.chooseSparse(undefined).catch(() => {});
      return;
    }
    const stored = await engine.status();
    const model = await this.models.choose(stored.targetModel);
    await engine.useSparseModel(await this.models.chooseSparse(stored.sparseModel));
    await engine.useModel(model);
  }

  private async *answer(question: string, options: Promise<AskOptions<Library>>) {
    const { also, endpoint, approve, signal, ...settings } = await options;
    yield* answerEvents({ endpoint, approve, signal }, async (job) =>
      (await this.engine.remote()).ask(
        checkString(question, "question"),
        { ...this.heedingPause(settings), historySources: historySources(settings) },
        this.reach(also),
        job,
      ),
    );
  }

  private async writer(): Promise<Remote<Engine>> {
    const engine = await this.engine.remote();
    if (!this.engine.address.readOnly) return engine;
    throw newError("read-only", `The library "${this.name}" is read-only.`);
  }

  private async withInterim<T>(
    listener: ((value: never) => unknown) | undefined,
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

  /** While embedding is paused, a question embeds passages only if it is told to. */
  private heedingPause<T extends { embedBudget?: number }>(options: T): T {
    return this.monitor.isPaused ? { ...options, embedBudget: options.embedBudget ?? 0 } : options;
  }

  private reach(also: Library[] = []): Reach {
    const addresses = also.map(({ engine }) => engine.address);
    if (this.options.keywordOnly) return { also: addresses };
    return { also: addresses, calibration: this.models.calibration(this.status.model) };
  }

  private async embed(model: Core.ModelIdentity, purpose: "query" | "passage", texts: string[]) {
    // A batch may have been on its way when the pause came.
    if (purpose === "passage" && this.monitor.isPaused) throw newError("cancelled", "Paused.");
    if (purpose === "passage") this.models.prefetchReranker();
    return this.models.embed(model, purpose, texts);
  }

  /** The status is up to date by the time that a change resolves. */
  private changing<T>(change: Promise<T>): Promise<T> {
    return change.finally(() => this.monitor.refresh().catch(() => {}));
  }
}
