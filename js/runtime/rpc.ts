// Calls across a worker boundary, in both directions. Unlike Comlink, it fails every open call
// when the worker dies, keeps error codes, and holds no port that would keep Node running.

import { newError, toError, toFailure, type CiteletError, type Failure } from "./errors.ts";
import type { Port } from "./platform/types.ts";

type Methods<T> = { [Name in keyof T]: (...args: never[]) => unknown };

export type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Connection<T> {
  readonly remote: Remote<T>;
  /** True once the worker has been closed or has crashed. */
  readonly closed: boolean;
  /** Ends the worker, and fails its open calls with `reason`. Under Node, awaiting this waits for its end. */
  close(reason?: CiteletError): unknown;
}

type Message =
  | { id: number; method: string; args: unknown[] }
  | { id: number; value: unknown }
  | { id: number; failure: Failure; trapped: boolean };

/** Bytes in a buffer that is not shared, so that they can be moved to a worker. */
export type Bytes = Uint8Array<ArrayBuffer>;

const moved = new WeakSet<object>();

/** Marks bytes, as an argument, a result or a field of either, to be moved instead of copied. */
export function move<T extends ArrayBufferView>(view: T): T {
  moved.add(view);
  return view;
}

function movedBuffers(values: unknown[]): ArrayBuffer[] {
  return values
    .flatMap((value): unknown[] => (value?.constructor === Object ? Object.values(value) : [value]))
    .filter((value): value is ArrayBufferView => ArrayBuffer.isView(value) && moved.has(value))
    .map((view) => view.buffer as ArrayBuffer);
}

/** Serves `local` to the other side of `port`, and returns that side's methods. */
export function connect<Theirs extends Methods<Theirs>>(
  port: Port,
  local: object = {},
  onCrash?: () => void,
): Connection<Theirs> {
  const open = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let nextId = 0;
  let closedBy: CiteletError | undefined;
  let ending: unknown;

  function close(reason = newError("closed", "The worker was closed.")): unknown {
    if (closedBy) return ending;
    closedBy = reason;
    ending = port.close();
    for (const call of open.values()) call.reject(reason);
    open.clear();
    return ending;
  }

  function crash(cause: string): void {
    if (closedBy) return;
    close(newError("worker-crashed", `A worker stopped unexpectedly: ${cause}`));
    if (onCrash) void Promise.resolve(ending).then(onCrash);
  }

  async function serve(id: number, method: string, args: unknown[]): Promise<void> {
    try {
      const value: unknown = await Reflect.apply(Reflect.get(local, method), local, args);
      if (!closedBy) port.post({ id, value }, movedBuffers([value]));
    } catch (error) {
      // After a trap, a wasm module's memory is in no known state.
      const trapped = error instanceof WebAssembly.RuntimeError;
      if (!closedBy) port.post({ id, failure: toFailure(error), trapped }, []);
    }
  }

  port.listen((data) => {
    // Node still delivers what a closed worker had posted. A reply would end `keepAlive`, and the
    // process would exit while `close` is being awaited.
    if (closedBy) return;
    const message = data as Message;
    if ("method" in message) return void serve(message.id, message.method, message.args);
    if ("failure" in message && message.trapped) return crash(message.failure.message);
    const call = open.get(message.id);
    open.delete(message.id);
    port.keepAlive(open.size > 0);
    if ("failure" in message) call?.reject(toError(message.failure));
    else call?.resolve(message.value);
  }, crash);
  port.keepAlive(false);

  function send(method: string, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (closedBy) throw closedBy;
      const id = nextId++;
      port.post({ id, method, args }, movedBuffers(args));
      open.set(id, { resolve, reject });
      port.keepAlive(true);
    });
  }

  const remote = new Proxy({} as Remote<Theirs>, {
    // With no `then`, the proxy can be the result of an async function.
    get: (_, method: string) =>
      method === "then" ? undefined : (...args: unknown[]) => send(method, args),
  });
  return {
    remote,
    close,
    get closed() {
      return closedBy !== undefined;
    },
  };
}
