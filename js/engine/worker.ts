import { platform } from "#platform";
import { storage } from "#storage";
import { answering } from "./answering.ts";
import { OpenLibraries, placeOf } from "./libraries.ts";
import type { Engine, EngineHost, RepairHost } from "./protocol.ts";
import init, { buildGraph, type Upkeep } from "../generated/engine.js";
import { toFailure } from "../runtime/errors.ts";
import { connect, move, type Bytes } from "../runtime/rpc.ts";
import { blobPath, MANIFEST } from "../stores/layout.ts";
import type { Hit } from "../types/search.ts";

let libraries: OpenLibraries;
let upkeep: Upkeep;

const engine: Engine = {
  ...answering(() => ({ libraries, host })),
  start: async (module) => void (await init({ module_or_path: module })),
  buildGraph: (values) => move(buildGraph(values) as Bytes),

  async import(address, owner, zip) {
    const { zipReader } = await import("../stores/zip.ts");
    const source = await zipReader(zip);
    await (await placeOf(address, owner)).import(source);
  },

  repair: async (address, owner) => (await placeOf(address, owner)).repair(address.name, host),

  async open(address, owner, embeds) {
    libraries = new OpenLibraries(address, owner, host);
    upkeep = (await libraries.own()).upkeep(host, embeds);
  },

  status: async () => (await libraries.own()).status(),
  hashOf: async (source) => (await libraries.own()).hashOf(source),
  add: async (additions) => (await libraries.own()).add(additions),
  remove: async (sources) => (await libraries.own()).remove(sources),
  tag: async (source, tags) => (await libraries.own()).tag(source, tags),
  list: async (filter) => (await libraries.own()).list(filter),
  text: async (source, start, end) => (await libraries.own()).text(source, start, end),

  async original(source) {
    const parts: Bytes[] = await (await libraries.own()).original(source);
    return parts.length > 0 ? new Blob(parts) : undefined;
  },

  async export() {
    const zip = (await import("../stores/zip.ts")).zipWriter();
    await (await libraries.own()).export(zip);
    return zip.finish();
  },

  files: async () => [MANIFEST, ...(await libraries.own()).blobIds().map(blobPath)],
  publish: async (folder, extras) =>
    (await libraries.own()).publish(storage.openFolder(folder, "publish"), extras),

  search(query, options, reach, search) {
    const show =
      search === undefined ? undefined : (hits: Hit[]) => void host.interim(search, hits);
    return libraries.withSearcher(reach, show, (searcher) => searcher.search(query, options));
  },

  evaluate: (questions, options, budget, reach, call) =>
    libraries.withSearcher(reach, undefined, (searcher) =>
      searcher.evaluate(
        questions,
        options,
        budget,
        (done: number) => void host.interim(call, done),
      ),
    ),

  useModel: async (model) => (await libraries.own()).useModel(model),

  upkeep(isPaused) {
    if (isPaused !== undefined) upkeep.setPaused(isPaused);
    return upkeep.run().then(() => undefined, toFailure);
  },
};

const host = connect<EngineHost & RepairHost>(platform.parent(), engine).remote;
