import { platform } from "#platform";
import { CiteletError } from "../runtime/errors.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import { connect, type Connection, type Remote } from "../runtime/rpc.ts";
import { MEGABYTE } from "./limits.ts";
import type { FormatsHost, FormatsWorker } from "./protocol.ts";

const IDLE_MILLISECONDS = 10_000;
/** A wasm memory never shrinks, so a worker that has held a large file is not kept. */
const LARGE_FILE_BYTES = 16 * MEGABYTE;

export interface Task<T> {
  bytes: number;
  /** The time allowed between two signs of life. */
  seconds: number;
  signal?: AbortSignal;
  onPage?(done: number, total: number): void;
  run(worker: Remote<FormatsWorker>): Promise<T>;
}

interface Member {
  connection: Connection<FormatsWorker>;
  host: FormatsHost;
  timer?: ReturnType<typeof setTimeout>;
}

export const cancelled = () => new CiteletError("cancelled", "Cancelled.");

/** Gives each task a worker of its own, so that a crash or a hang costs that task alone. */
export class Pool {
  private readonly size = Math.max(1, Math.min(4, platform.cores(), platform.gigabytes() ?? 4));
  private readonly members = new Set<Member>();
  private readonly idle: Member[] = [];
  private readonly waiting = new Set<() => void>();
  private running = 0;
  private closed = false;

  constructor(private readonly assets: Assets) {}

  async run<T>(task: Task<T>): Promise<T> {
    const isCancelled = () => this.closed || task.signal?.aborted;
    while (this.running >= this.size && !isCancelled()) await this.change(task.signal);
    if (isCancelled()) throw cancelled();
    this.running++;
    try {
      const used = this.idle.pop();
      if (!used) return await this.attempt(this.spawn(), task);
      // What an earlier file left behind must not fail this one.
      return await this.attempt(used, task).catch((error: CiteletError) => {
        if (error.code !== "worker-crashed" || isCancelled()) throw error;
        return this.attempt(this.spawn(), task);
      });
    } finally {
      this.running--;
      for (const wake of this.waiting) wake();
    }
  }

  close(): void {
    this.closed = true;
    this.idle.length = 0;
    for (const member of this.members) this.end(member);
  }

  /** Resolves when a task ends, or on the signal. */
  private change(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        this.waiting.delete(wake);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      this.waiting.add(wake);
      signal?.addEventListener("abort", wake);
    });
  }

  private spawn(): Member {
    const host: FormatsHost = { progress() {} };
    const connection = connect<FormatsWorker>(platform.spawn(this.assets, "formats"), host);
    const member = { connection, host };
    this.members.add(member);
    return member;
  }

  private end(member: Member, reason = cancelled()): void {
    clearTimeout(member.timer);
    member.connection.close(reason);
    this.members.delete(member);
    if (this.idle.includes(member)) this.idle.splice(this.idle.indexOf(member), 1);
  }

  private endAfter(member: Member, milliseconds: number, reason?: CiteletError): void {
    clearTimeout(member.timer);
    member.timer = setTimeout(() => this.end(member, reason), milliseconds);
    // Under Node, a timer would keep the process running.
    (member.timer as { unref?(): void }).unref?.();
  }

  private async attempt<T>(member: Member, task: Task<T>): Promise<T> {
    const overrun = new CiteletError(
      "timeout",
      `Reading made no progress for ${task.seconds} seconds and was stopped. The file may be damaged.`,
    );
    const watch = () => this.endAfter(member, task.seconds * 1000, overrun);
    const abort = () => this.end(member);
    member.host.progress = (done, total) => {
      watch();
      task.onPage?.(done, total);
    };
    watch();
    task.signal?.addEventListener("abort", abort);
    let isSound = task.bytes < LARGE_FILE_BYTES;
    try {
      return await task.run(member.connection.remote);
    } catch (error) {
      // A worker remembers an import that failed, and a fault of ours may have left any state.
      if (/^(asset-|wasm-|internal)/.test((error as CiteletError).code)) isSound = false;
      throw error;
    } finally {
      task.signal?.removeEventListener("abort", abort);
      member.host.progress = () => {};
      if (isSound && !member.connection.closed) {
        this.idle.push(member);
        this.endAfter(member, IDLE_MILLISECONDS);
      } else {
        this.end(member);
      }
    }
  }
}
