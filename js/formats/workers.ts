// Gives each task a worker to itself, and watches it, so that a crash or a hang costs that task alone.

import { platform } from "#platform";
import { newError, toFailure } from "../runtime/errors.ts";
import { sharedPool, type Lease } from "../runtime/pool.ts";
import { connect, type Connection, type Remote } from "../runtime/rpc.ts";
import { MEGABYTE } from "./limits.ts";
import type { FormatsHost, FormatsWorker } from "./protocol.ts";

/** Wasm memory never shrinks, so a worker that has held this much is not kept. A judgement. */
const LARGE_FILE_BYTES = 16 * MEGABYTE;
/** A judgement: it bounds memory, with a gigabyte for each, on a device that has many cores. */
const MAX_WORKERS = 4;

type Worker = Connection<FormatsWorker> & { host: Partial<FormatsHost> };

interface Task<T> {
  bytes: number;
  /** The time allowed between two signs of life. */
  seconds: number;
  /** It needs little memory, so it may use every core. */
  isLight?: boolean;
  signal?: AbortSignal;
  onPage?(done: number, total: number): void;
  run(worker: Remote<FormatsWorker>): Promise<T>;
}

export const leaseWorkers = sharedPool<Worker>((assets) => ({
  spawn() {
    const host = {};
    return Object.assign(connect<FormatsWorker>(platform.spawn(assets, "formats"), host), { host });
  },
  interrupts: true,
}));

export async function runTask<T>(lease: Lease<Worker>, task: Task<T>): Promise<T> {
  const most = Math.min(
    task.isLight ? Infinity : MAX_WORKERS,
    platform.cores(),
    platform.gigabytes() ?? Infinity,
  );
  const [result] = await lease.run({
    slices: [(worker) => watched(worker, task)],
    priority: 0,
    needs: "formats",
    workers: Math.max(1, most),
    signal: task.signal,
  });
  return result!;
}

async function watched<T>(worker: Worker, task: Task<T>): Promise<T> {
  const message = `Reading made no progress for ${task.seconds} seconds and was stopped. The file may be damaged.`;
  const watch = () =>
    setTimeout(() => worker.close(newError("timeout", message)), task.seconds * 1000);
  let timer = watch();
  worker.host.progress = (done, total) => {
    clearTimeout(timer);
    timer = watch();
    task.onPage?.(done, total);
  };
  try {
    return await task.run(worker.remote);
  } catch (error) {
    // A worker remembers an import that failed, and a fault of ours may have left any state.
    if (/^(asset-|wasm-|internal)/.test(toFailure(error).code)) worker.close();
    throw error;
  } finally {
    clearTimeout(timer);
    // Which lets go of the task's bytes.
    delete worker.host.progress;
    if (task.bytes >= LARGE_FILE_BYTES) worker.close();
  }
}
