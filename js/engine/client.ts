// The page's end of the engine's worker.

import { platform } from "#platform";
import { storage } from "#storage";
import { CiteletError } from "../runtime/errors.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import { connect, move, type Bytes, type Connection, type Remote } from "../runtime/rpc.ts";
import type { Address, Engine, EngineHost } from "./protocol.ts";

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

/** Runs `work` in a worker of its own, as a writer of the library at `address`. */
export async function inWriter<T>(
  assets: Assets,
  address: Address,
  host: object,
  work: (engine: Remote<Engine>, owner: string) => Promise<T>,
): Promise<T> {
  const owner = newOwner();
  const connection = connect<Engine>(platform.spawn(assets, "engine"), host);
  try {
    await connection.remote.start(await compiled(assets));
    return await work(connection.remote, owner);
  } finally {
    await connection.close();
    storage.abandon(address.location, owner);
  }
}

export class EngineClient {
  private readonly helpers = new Set<Connection<Engine>>();
  private worker?: { connection: Connection<Engine>; ready: Promise<void>; owner: string };
  private closedBy?: CiteletError;
  private crashes = 0;

  constructor(
    private readonly assets: Assets,
    readonly address: Address,
    private readonly host: Omit<EngineHost, "buildGraph">,
  ) {}

  /** A worker that has crashed is replaced: all that it knew is in the store. */
  async remote(): Promise<Remote<Engine>> {
    if (this.closedBy) throw this.closedBy;
    if (!this.worker || this.worker.connection.closed) {
      // A name of its own, so that freeing the last worker's lock cannot free this one's.
      const owner = newOwner();
      const host: EngineHost = { ...this.host, buildGraph: (values) => this.buildGraph(values) };
      const connection = connect<Engine>(platform.spawn(this.assets, "engine"), host, () =>
        this.afterCrash(owner),
      );
      const ready = this.start(connection).then(() => connection.remote.open(this.address, owner));
      ready.catch(() => connection.close());
      this.worker = { connection, ready, owner };
    }
    const { connection, ready } = this.worker;
    await ready;
    return connection.remote;
  }

  import(zip: Blob): Promise<void> {
    return inWriter(this.assets, this.address, {}, (engine, owner) =>
      engine.import(this.address, owner, zip),
    );
  }

  async close(): Promise<void> {
    this.closedBy ??= new CiteletError("closed", "The library was closed.");
    const connections = [...this.helpers, ...(this.worker ? [this.worker.connection] : [])];
    await Promise.all(connections.map((connection) => connection.close(this.closedBy)));
    if (this.worker) storage.abandon(this.address.location, this.worker.owner);
  }

  private afterCrash(owner: string): void {
    storage.abandon(this.address.location, owner);
    // Reading the status starts a worker, without which other tabs' changes would go unheard.
    if (++this.crashes <= MAX_UNASKED_RESTARTS) this.host.changed();
  }

  private async start(connection: Connection<Engine>): Promise<void> {
    await connection.remote.start(await compiled(this.assets));
  }

  private async buildGraph(values: Bytes): Promise<Bytes> {
    return move(await this.inOwnWorker((engine) => engine.buildGraph(move(values))));
  }

  private async inOwnWorker<T>(work: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    if (this.closedBy) throw this.closedBy;
    const connection = connect<Engine>(platform.spawn(this.assets, "engine"));
    this.helpers.add(connection);
    try {
      await this.start(connection);
      return await work(connection.remote);
    } finally {
      this.helpers.delete(connection);
      await connection.close();
    }
  }
}
