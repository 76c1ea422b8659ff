// The engine's worker. Its results take their types from the bindings, and so from Rust.

import { platform } from "#platform";
import { storage } from "#storage";
import type {
  DocumentInfo,
  Endpoint,
  Extras,
  Hit,
  ModelIdentity,
  Question,
} from "../generated/core.ts";
import init, * as wasm from "../generated/engine.js";
import { toFailure } from "../runtime/errors.ts";
import { connect, move, type Bytes, type Remote } from "../runtime/rpc.ts";
import { blobPath, MANIFEST } from "../stores/layout.ts";
import type { PageOptions } from "../types/documents.ts";
import type { ExportDetails } from "../types/library.ts";
import type { AnyFilter, Curation, SearchOptions } from "../types/search.ts";
import { bindJob, transport } from "./job.ts";
import { OpenLibraries, placeOf } from "./libraries.ts";
import type {
  Addition,
  Address,
  EngineHost,
  Job,
  Reach,
  RepairHost,
  Settings,
  ZipHost,
} from "./protocol.ts";

let libraries: OpenLibraries;
let upkeep: wasm.Upkeep;

const own = () => libraries.own();
const change = <T>(work: (library: wasm.Library) => Promise<T>) => libraries.change(work);

/** The core keeps text apart from other values, as the first release's Rust programs expect. */
function withAllMetadata({ typedMetadata, ...info }: DocumentInfo & { typedMetadata?: object }) {
  return { ...info, metadata: { ...info.metadata, ...typedMetadata } };
}

const zip = {
  getLength: () => host.zipLength(),
  read: (offset: number, length: number) => host.readZip(offset, length),
};

const withoutLibrary = {
  start: async (module: WebAssembly.Module) => void (await init({ module_or_path: module })),
  buildGraph: (values: Bytes) => move(wasm.buildGraph(values) as Bytes),
  listModels: (endpoint: Endpoint) => wasm.listModels(endpoint, transport),
  testConnection: (endpoint: Endpoint) => wasm.testConnection(endpoint, transport),
  embedAt: (endpoint: Endpoint, purpose: string, prefix: string | undefined, texts: string[]) =>
    wasm.embedAt(endpoint, purpose, prefix, texts, transport),
  repair: async (address: Address, owner: string) =>
    (await placeOf(address, owner, host)).repair(address.name, host),

  describeExport: async () => (await import("../stores/zip.ts")).detailsOf(zip),
  exportedChats: async () => (await import("../stores/zip.ts")).chatsOf(zip),

  async import(address: Address, owner: string) {
    const source = await (await import("../stores/zip.ts")).zipReader(zip);
    await (await placeOf(address, owner, host)).import(source);
  },

  async open(address: Address, owner: string, { embeds, memoryBudget, share }: Settings) {
    libraries = new OpenLibraries(address, owner, host, memoryBudget);
    if (share) (await own()).takeShare(share);
    upkeep = (await own()).upkeep(host, embeds);
  },
};

const engine = {
  ...withoutLibrary,
  async status() {
    const library = await own();
    const [sparseModel, notes, instructions] = [
      library.sparseModel(),
      library.noteCount(),
      library.instructions(),
    ];
    return {
      ...(await library.status()),
      ...library.backlog(),
      ...(sparseModel && { sparseModel }),
      ...(notes > 0 && { notes }),
      ...(instructions && { instructions }),
    };
  },
  hashOf: async (source: string) => (await own()).hashOf(source),
  chunkingOf: async (source: string) => (await own()).chunkingOf(source),
  isOutdated: async (source: string) => (await own()).isOutdated(source),
  add: (additions: Addition[]) => change((library) => library.add(additions)),
  remove: (sources: string[]) => change((library) => library.remove(sources)),
  tag: (source: string, tags: string[]) => change((library) => library.tag(source, tags)),
  changeTags: (sources: string[], added: string[], removed: string[]) =>
    change((library) => library.changeTags(sources, added, removed)),
  compact: () => change((library) => library.compact()),
  async page(request: PageOptions) {
    const page = await (await own()).page(request);
    return { ...page, documents: page.documents.map(withAllMetadata) };
  },
  paths: async (request: PageOptions) => (await own()).paths(request),
  counts: async (filter: AnyFilter) => (await own()).counts(filter),
  warm: () => libraries.warm(),
  list: async (filter: AnyFilter) => (await (await own()).list(filter)).map(withAllMetadata),
  text: async (source: string, from: number, to: number) => (await own()).text(source, from, to),
  locate: async (source: string, text: string, near: number) =>
    (await own()).locate(source, text, near),
  outline: async (source: string) => (await own()).outline(source),
  find: async (source: string, text: string) => (await own()).find(source, text),
  update: (sources: string[], changes: object) =>
    change((library) => library.update(sources, changes)),
  notes: async (query: string) => (await own()).notes(query),
  addNote: (note: object) => change((library) => library.addNote(note)),
  updateNote: (id: string, changes: object) => change((library) => library.updateNote(id, changes)),
  removeNotes: (ids: string[]) => change((library) => library.removeNotes(ids)),
  setInstructions: (text: string) => change((library) => library.setInstructions(text)),
  takeShare: async (sources: string[]) => (await own()).takeShare(sources),
  curation: async () => (await own()).curation(),
  curate: (curation: Curation) => change((library) => library.curate(curation)),
  similarPassages: async (source: string, id: string, options: SearchOptions) =>
    (await own()).similarPassages(source, id, options),
  summary: async (source: string) => (await own()).summary(source),
  suggestQuestions: async (filter: AnyFilter) => (await own()).suggestQuestions(filter),
  compare: async (before: string, after: string) => (await own()).compare(before, after),
  similar: (source: string, reach: Reach) =>
    libraries.withSearcher(reach, (one) => one.similar(source)),
  overview: (filter: AnyFilter, reach: Reach) =>
    libraries.withSearcher(reach, (one) => one.overview(filter)),
  useModel: (model: ModelIdentity) => change((library) => library.useModel(model)),
  useSparseModel: (id?: string) => change((library) => library.useSparseModel(id)),
  files: async () => [MANIFEST, ...(await own()).blobIds().map(blobPath)],
  publish: async (folder: string, extras: Extras) =>
    (await own()).publish(storage.openFolder(folder, "publish"), extras),

  async original(source: string) {
    const parts: Bytes[] = await (await own()).original(source);
    return parts.length > 0 ? new Blob(parts) : undefined;
  },

  /** The zip goes to `interim`, a part at a time. */
  async export(call: number, details?: ExportDetails, chats?: unknown) {
    const [{ writeZip }, library] = [await import("../stores/zip.ts"), await own()];
    await writeZip(
      (store) => library.export(store),
      (bytes) => host.interim(call, bytes),
      { details, chats },
    );
  },

  /** Does the background work that there is, and gives the failure that paused it, if any. */
  upkeep(isPaused?: boolean) {
    if (isPaused !== undefined) upkeep.setPaused(isPaused);
    return upkeep.run().then(() => undefined, toFailure);
  },

  /** With a number for the call, its first-stage hits go to `interim`. */
  search(query: string, options: SearchOptions, reach: Reach, call?: number) {
    const show = call === undefined ? undefined : (hits: Hit[]) => void host.interim(call, hits);
    return libraries.withSearcher(reach, (all) => all.search(query, options), show);
  },

  /** The count of questions done goes to `interim`. */
  evaluate(asked: Question[], options: SearchOptions, budget: number, reach: Reach, call: number) {
    const show = (done: number) => void host.interim(call, done);
    return libraries.withSearcher(reach, (all) => all.evaluate(asked, options, budget, show));
  },

  ask: (question: string, options: object, reach: Reach, job: Job) =>
    libraries.withSearcher(reach, (all) => all.ask(question, options, bindJob(job, host))),
  fillColumn: (question: string, options: object, reach: Reach, job: Job) =>
    libraries.withSearcher(reach, (one) => one.fillColumn(question, options, bindJob(job, host))),
  estimateColumn: (question: string, options: object, job: Job) =>
    libraries.withSearcher({ also: [] }, (one) =>
      one.estimateColumn(question, options, bindJob(job, host)),
    ),
  writeBrief: (kind: string, options: object, reach: Reach, job: Job) =>
    libraries.withSearcher(reach, (one) => one.writeBrief(kind, options, bindJob(job, host))),
  estimateBrief: (options: object, job: Job) =>
    libraries.withSearcher({ also: [] }, (one) => one.estimateBrief(options, bindJob(job, host))),
  estimateNotes: (filter: AnyFilter, job: Job) =>
    libraries.withSearcher({ also: [] }, (one) => one.estimateNotes(filter, bindJob(job, host))),
  writeNotes: (filter: AnyFilter, job: Job) =>
    libraries.withSearcher({ also: [] }, (one) => one.writeNotes(filter, bindJob(job, host))),
};

export type Engine = typeof engine;

type Host = EngineHost & RepairHost & ZipHost;
const host: Remote<Host> = connect<Host>(platform.parent(), engine).remote;
