// Plain workers, started as work arrives and ended when it stops, fed from one queue by priority.

import { toError } from "../runtime/errors.ts";
import type { Connection, Remote } from "../runtime/rpc.ts";

/** Most pressing first. */
const PRIORITIES = ["query", "rerank", "passage"] as const;

export type Priority = (typeof PRIORITIES)[number];

export interface Job<Api, Result> {
  priority: Priority;
  /** Names what a worker loads for this job. A worker that has it is preferred. */
  needs: string;
  /** How many workers there may be, for this job's sake. */
  workers: number;
  /** Small pieces: one that is running is never interrupted. */
  slices: ((worker: Remote<Api>) => Promise<Result>)[];
  signal?: AbortSignal;
}

interface Task<Api> {
  job: Job<Api, unknown>;
  run(worker: Remote<Api>): Promise<void>;
  fail(error: unknown): void;
  retried?: boolean;
}

interface Member<Api> {
  connection: Connection<Api>;
  loaded: Set<string>;
  busy: boolean;
  timer?: ReturnType<typeof setTimeout>;
}

/** Wasm memory never shrinks, so only ending a worker frees it. The last waits for a next question. */
const IDLE_MILLISECONDS = { spare: 10_000, last: 120_000 };

export class Pool<Api> {
  private queue: Task<Api>[] = [];
  private members: Member<Api>[] = [];
  private closedBy: Error | undefined;

  constructor(private readonly spawn: () => Connection<Api>) {}

  /** The slices' results, in order. The first failure drops the slices that have not started. */
  run<Result>(job: Job<Api, Result>): Promise<Result[]> {
    return new Promise((resolve, reject) => {
      if (this.closedBy) throw this.closedBy;
      job.signal?.throwIfAborted();
      const results: Result[] = [];
      let remaining = job.slices.length;
      if (remaining === 0) return resolve(results);

      const abort = () => fail(job.signal?.reason);
      const fail = (error: unknown) => {
        job.signal?.removeEventListener("abort", abort);
        this.queue = this.queue.filter((task) => task.job !== job);
        reject(error);
      };
      job.signal?.addEventListener("abort", abort);
      job.slices.forEach((slice, index) => {
        const run = async (worker: Remote<Api>) => {
          results[index] = await slice(worker);
          if (--remaining > 0) return;
          job.signal?.removeEventListener("abort", abort);
          resolve(results);
        };
        this.queue.push({ job, run, fail });
      });
      this.queue.sort(
        (a, b) => PRIORITIES.indexOf(a.job.priority) - PRIORITIES.indexOf(b.job.priority),
      );
      this.dispatch();
    });
  }

  close(reason: Error): void {
    this.closedBy = reason;
    while (this.queue[0]) this.queue[0].fail(reason);
    for (const member of this.members) this.dismiss(member);
  }

  private dispatch(): void {
    for (let task = this.queue[0]; task; task = this.queue[0]) {
      try {
        const member = this.memberFor(task.job);
        if (!member) return;
        this.queue.shift();
        void this.work(member, task);
      } catch (error) {
        task.fail(error);
      }
    }
  }

  private memberFor({ needs, workers }: Job<Api, unknown>): Member<Api> | undefined {
    this.members = this.members.filter(({ connection }) => !connection.closed);
    const ready = this.members.filter(({ loaded }) => loaded.has(needs));
    const idle = [...ready, ...(ready.length < workers ? this.members : [])].find(
      ({ busy }) => !busy,
    );
    if (idle || this.members.length >= workers) return idle;
    this.members.push({ connection: this.spawn(), loaded: new Set(), busy: false });
    return this.members.at(-1);
  }

  private async work(member: Member<Api>, task: Task<Api>): Promise<void> {
    clearTimeout(member.timer);
    member.busy = true;
    member.loaded.add(task.job.needs);
    try {
      await task.run(member.connection.remote);
    } catch (error) {
      // A system short of memory may end any worker. A second crash is the task's own doing.
      const retry =
        toError(error).code === "worker-crashed" && !task.retried && !task.job.signal?.aborted;
      if (retry && !this.closedBy) this.queue.unshift({ ...task, retried: true });
      else task.fail(this.closedBy ?? error);
    }
    member.busy = false;
    this.dispatch();
    if (!member.busy) this.rest(member, "spare");
  }

  private rest(member: Member<Api>, stage: keyof typeof IDLE_MILLISECONDS): void {
    if (member.connection.closed) return;
    member.timer = setTimeout(() => {
      if (stage === "spare" && this.members[0] === member) this.rest(member, "last");
      else this.dismiss(member);
    }, IDLE_MILLISECONDS[stage]);
    // Under Node, an idle pool must not keep the process running.
    member.timer.unref?.();
  }

  private dismiss(member: Member<Api>): void {
    clearTimeout(member.timer);
    member.connection.close();
    this.members = this.members.filter((other) => other !== member);
  }
}
