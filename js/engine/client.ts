// The page's end of the engine's worker.

import { platform } from "#platform";
import { storage } from "#storage";
import { newError } from "../runtime/errors.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import { connect, move, type Bytes, type Connection, type Remote } from "../runtime/rpc.ts";
import type { Address, EngineHost, Settings, ZipHost } from "./protocol.ts";
import type { Engine } from "./worker.ts";

/** After these, a crashed worker is replaced only when it is next called. */
const MAX_UNASKED_RESTARTS = 3;

const modules = new Map<Assets, Promise<WebAssembly.Module>>();

export async function compiled(assets: Assets): Promise<WebAssembly.Module> {
  if (!modules.has(assets)) modules.set(assets, platform.compile(assets, "engine"));
  return modules.get(assets)!.catch((error: unknown) => {
    modules.delete(assets);
    throw error;
  });
}

const newOwner = () => Math.random().toString(36).slice(2);

const start = async (connection: Connection<Engine>, assets: Assets) =>
  connection.remote.start(await compiled(assets));

/** Runs `work` in a worker of its own, which the signal ends at once. */
export async function inOwnWorker<T>(
  assets: Assets,
  { host, signal }: { host?: object; signal?: AbortSignal },
  work: (engine: Remote<Engine>) => Promise<T>,
): Promise<T> {
  const connection = connect<Engine>(platform.spawn(assets, "engine"), host);
  const cancel = () => void connection.close(newError("cancelled", "Cancelled."));
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  try {
    await start(connection, assets);
    return await work(connection.remote);
  } finally {
    signal?.removeEventListener("abort", cancel);
    await connection.close();
  }
}

/** The same, as a writer of the library at `address`. */
export function inWriter<T>(
  assets: Assets,
  address: Address,
  host: object,
  work: (engine: Remote<Engine>, owner: string) => Promise<T>,
): Promise<T> {
  const owner = newOwner();
  return inOwnWorker(assets, { host }, (engine) => work(engine, owner)).finally(() =>
    storage.abandon(address.location, owner),
  );
}

export const zipHost = (zip: Blob): ZipHost => ({
  zipLength: () => zip.size,
  readZip: async (offset, length) =>
    move(new Uint8Array(await zip.slice(offset, offset + length).arrayBuffer())),
});

export class EngineClient {
  private readonly life = new AbortController();
  private worker?: { connection: Connection<Engine>; ready: Promise<void>; owner: string };
  private crashes = 0;

  constructor(
    private readonly assets: Assets,
    readonly address: Address,
    private readonly host: Omit<EngineHost, "buildGraph">,
    readonly settings: Settings,
  ) {}

  /** A worker that has crashed is replaced: all that it knew is in the store. */
  async remote(): Promise<Remote<Engine>> {
    this.life.signal.throwIfAborted();
    if (!this.worker || this.worker.connection.closed) {
      // A name of its own, so that freeing the last worker's lock cannot free this one's.
      const owner = newOwner();
      const host: EngineHost = { ...this.host, buildGraph: (values) => this.buildGraph(values) };
      const connection = connect<Engine>(platform.spawn(this.assets, "engine"), host, () =>
        this.afterCrash(owner),
      );
      const ready = start(connection, this.assets).then(() =>
        connection.remote.open(this.address, owner, this.settings),
      );
      ready.catch(() => connection.close());
      this.worker = { connection, ready, owner };
    }
    const { connection, ready } = this.worker;
    await ready;
    return connection.remote;
  }

  import(zip: Blob): Promise<void> {
    return inWriter(this.assets, this.address, zipHost(zip), (engine, owner) =>
      engine.import(this.address, owner),
    );
  }

  async close(): Promise<void> {
    this.life.abort(newError("closed", "The library was closed."));
    await this.worker?.connection.close(this.life.signal.reason);
    if (this.worker) storage.abandon(this.address.location, this.worker.owner);
  }

  private afterCrash(owner: string): void {
    storage.abandon(this.address.location, owner);
    // Reading the status starts a worker, without which other tabs' changes would go unheard.
    if (++this.crashes <= MAX_UNASKED_RESTARTS) this.host.changed();
  }

  /** In a worker of its own, since it takes seconds. */
  private async buildGraph(values: Bytes): Promise<Bytes> {
    const build = (engine: Remote<Engine>) => engine.buildGraph(move(values));
    return move(await inOwnWorker(this.assets, { signal: this.life.signal }, build));
  }
}
