// The engine's worker. Its results take their types from the bindings, and so from Rust.

import { platform } from "#platform";
import { storage } from "#storage";
import type { Endpoint, Extras, Hit, ModelIdentity, Question } from "../generated/core.ts";
import init, * as wasm from "../generated/engine.js";
import { toFailure } from "../runtime/errors.ts";
import { connect, move, type Bytes, type Remote } from "../runtime/rpc.ts";
import { blobPath, MANIFEST } from "../stores/layout.ts";
import type { ExportDetails } from "../types/library.ts";
import type { Filter, SearchOptions } from "../types/search.ts";
import { bindJob, transport } from "./job.ts";
import { OpenLibraries, placeOf } from "./libraries.ts";
import type { Addition, Address, EngineHost, Job, Reach, RepairHost } from "./protocol.ts";

let libraries: OpenLibraries;
let upkeep: wasm.Upkeep;

const own = () => libraries.own();

const withoutLibrary = {
  start: async (module: WebAssembly.Module) => void (await init({ module_or_path: module })),
  buildGraph: (values: Bytes) => move(wasm.buildGraph(values) as Bytes),
  listModels: (endpoint: Endpoint) => wasm.listModels(endpoint, transport),
  testConnection: (endpoint: Endpoint) => wasm.testConnection(endpoint, transport),
  repair: async (address: Address, owner: string) =>
    (await placeOf(address, owner)).repair(address.name, host),

  describeExport: async (zip: Blob) => (await import("../stores/zip.ts")).detailsOf(zip),

  async import(address: Address, owner: string, zip: Blob) {
    const source = await (await import("../stores/zip.ts")).zipReader(zip);
    await (await placeOf(address, owner)).import(source);
  },

  async open(address: Address, owner: string, embeds: boolean) {
    libraries = new OpenLibraries(address, owner, host);
    upkeep = (await own()).upkeep(host, embeds);
  },
};

const engine = {
  ...withoutLibrary,
  status: async () => (await own()).status(),
  hashOf: async (source: string) => (await own()).hashOf(source),
  isOutdated: async (source: string) => (await own()).isOutdated(source),
  add: async (additions: Addition[]) => (await own()).add(additions),
  remove: async (sources: string[]) => (await own()).remove(sources),
  tag: async (source: string, tags: string[]) => (await own()).tag(source, tags),
  list: async (filter: Filter) => (await own()).list(filter),
  text: async (source: string, from: number, to: number) => (await own()).text(source, from, to),
  locate: async (source: string, text: string, near: number) =>
    (await own()).locate(source, text, near),
  useModel: async (model: ModelIdentity) => (await own()).useModel(model),
  files: async () => [MANIFEST, ...(await own()).blobIds().map(blobPath)],
  publish: async (folder: string, extras: Extras) =>
    (await own()).publish(storage.openFolder(folder, "publish"), extras),

  async original(source: string) {
    const parts: Bytes[] = await (await own()).original(source);
    return parts.length > 0 ? new Blob(parts) : undefined;
  },

  async export(details?: ExportDetails) {
    const { checkExportSize, zipWriter } = await import("../stores/zip.ts");
    const library = await own();
    // Refused before the work. A published library may lack the originals that it counts.
    const sizes = new Map((await library.list({})).map(({ hash, bytes }) => [hash, bytes]));
    const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    checkExportSize(library.blobIds().length + 2, libraries.address.readOnly ? 0 : bytes);
    const zip = zipWriter(details);
    await library.export(zip);
    return zip.finish();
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
  estimateNotes: (filter: Filter, job: Job) =>
    libraries.withSearcher({ also: [] }, (one) => one.estimateNotes(filter, bindJob(job, host))),
  writeNotes: (filter: Filter, job: Job) =>
    libraries.withSearcher({ also: [] }, (one) => one.writeNotes(filter, bindJob(job, host))),
};

export type Engine = typeof engine;

type Host = EngineHost & RepairHost;
const host: Remote<Host> = connect<Host>(platform.parent(), engine).remote;
