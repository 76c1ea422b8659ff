// Inside the engine's worker: opens libraries, and keeps them up to date with other writers.

import { storage } from "#storage";
import { Library, Place, Searcher } from "../generated/engine.js";
import { toFailure } from "../runtime/errors.ts";
import type { Remote } from "../runtime/rpc.ts";
import { forgetRanges, hostedFetch } from "../stores/hosted.ts";
import type { Hit } from "../types/search.ts";
import type { Address, EngineHost, Reach } from "./protocol.ts";

/** A bucket is asked for its manifest so often at most, since every call would wait for that. */
const FRESH_MILLISECONDS = 1000;
/** Each loss is another writer's commit, so only a fault would use them all up. */
const ATTEMPTS = 20;

export async function placeOf(
  { location, readOnly, hasHeaders }: Address,
  owner: string,
  host: Remote<Pick<EngineHost, "headers">>,
): Promise<Place> {
  switch (location.kind) {
    case "indexeddb":
      return Place.indexedDb(location.database, !readOnly);
    case "folder":
      return Place.custom(storage.openFolder(location.path, owner), !readOnly);
    case "bucket":
      return Place.custom(storage.openBucket(location.url), !readOnly);
    case "url": {
      const headersFor = hasHeaders ? (url: string) => host.headers(location.url, url) : undefined;
      return Place.url(location.url, hostedFetch(location.url, headersFor));
    }
  }
}

const keyOf = ({ location }: Address) => JSON.stringify(location);

export class OpenLibraries {
  private readonly opened = new Map<string, Promise<Library>>();
  private readonly lastSeen = new WeakMap<Library, number>();
  private warming?: Promise<void>;
  private readonly sharing = new Set<Library>();

  constructor(
    readonly address: Address,
    private readonly owner: string,
    private readonly host: Remote<EngineHost>,
    private readonly memoryBudget: number,
  ) {}

  /** The engine's own library, as it is now. */
  own(): Promise<Library> {
    return this.get(this.address);
  }

  /** Changes the engine's own library. In a bucket, another machine may change the same thing first. */
  async change<T>(work: (library: Library) => Promise<T>): Promise<T> {
    for (let attempt = this.address.location.kind === "bucket" ? 1 : ATTEMPTS; ; attempt++) {
      try {
        return await work(await this.own());
      } catch (error) {
        const isOvertaken = ["write-conflict", "blob-missing"].includes(toFailure(error).code);
        if (!isOvertaken || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Runs `work` on a searcher over the engine's library and those of `reach`. */
  async withSearcher<T>(
    { also, calibration }: Reach,
    work: (searcher: Searcher) => Promise<T>,
    onFirstHits?: (hits: Hit[]) => void,
  ): Promise<T> {
    const libraries = new Set(
      await Promise.all([this.address, ...also].map((address) => this.get(address))),
    );
    const searcher = new Searcher(this.host, calibration, onFirstHits);
    try {
      for (const library of libraries) searcher.include(library);
      return await work(searcher);
    } finally {
      searcher.free();
      // One search suggests more. Not under Node, where a command makes one and ends. A blob that
      // cannot be read is reported by the search that needs it.
      if (this.address.location.kind === "indexeddb") (this.warming ?? this.warm()).catch(() => {});
    }
  }

  /** Reads ahead what searches will want, after any earlier call has. */
  warm(): Promise<void> {
    const warm = async () => (await this.own()).warm();
    return (this.warming = this.warming?.then(warm, warm) ?? warm());
  }

  private async get(address: Address): Promise<Library> {
    const key = keyOf(address);
    const isOwn = key === keyOf(this.address);
    const known = this.opened.get(key);
    if (!known)
      this.opened.set(
        key,
        isOwn ? this.openOwn() : this.open({ ...address, readOnly: true }, () => {}),
      );
    try {
      const library = await this.opened.get(key)!;
      // In a browser, other tabs announce their changes to the engine's own library.
      const { kind } = address.location;
      const isDue =
        kind === "bucket" && performance.now() - this.lastSeen.get(library)! > FRESH_MILLISECONDS;
      const mayBeStale = isDue || kind === "folder" || (kind === "indexeddb" && !isOwn);
      if (known && mayBeStale) await library.refresh();
      if (isDue) this.lastSeen.set(library, performance.now());
      return library;
    } catch (error) {
      if (!isOwn) this.opened.delete(key);
      throw error;
    }
  }

  private async open(address: Address, onCommit: () => void): Promise<Library> {
    const library = await Library.open(
      address.name,
      await placeOf(address, this.owner, this.host),
      onCommit,
    );
    this.lastSeen.set(library, performance.now());
    if (address.location.kind === "url")
      forgetRanges(address.location.url, () => library.blobIds()).catch(() => {});
    this.sharing.add(library);
    for (const one of this.sharing) one.setMemoryBudget(this.memoryBudget / this.sharing.size);
    return library;
  }

  private async openOwn(): Promise<Library> {
    const { location } = this.address;
    const tabs =
      location.kind === "indexeddb" ? new BroadcastChannel(location.database) : undefined;
    const opening = this.open(this.address, () => {
      tabs?.postMessage("changed");
      void this.host.changed();
    });
    tabs?.addEventListener("message", () => {
      // If this fails, so will the next call, which has a caller to tell.
      opening
        .then((library) => library.refresh())
        .then(
          () => this.host.changed(),
          () => {},
        );
    });
    return opening;
  }
}
