// Workers that start as work arrives and end when it stops, fed from one queue by priority.
// All who use the same assets share them, each through a lease.

import { toFailure } from "./errors.ts";
import type { Assets } from "./platform/locate.ts";
import type { Connection } from "./rpc.ts";

type Closable = Pick<Connection<unknown>, "close" | "closed">;

export interface PoolOptions<Worker> {
  spawn(): Worker;
  /** How much longer than the others the last idle worker is kept. */
  lingerMilliseconds?: number;
  /** End the workers that are busy with a cancelled job, where a slice may take long. */
  interrupts?: boolean;
}

export interface Job<Worker, Result> {
  /** Each has a worker to itself while it runs, and may close it. */
  slices: ((worker: Worker) => Promise<Result>)[];
  /** The lowest goes first. */
  priority: number;
  /** Names what a worker loads for this job. A worker that has it is preferred. */
  needs: string;
  /** How far the pool may grow for this job, and how many workers its lease may use for `needs`. */
  workers: number;
  signal?: AbortSignal;
}

export interface Lease<Worker> {
  /** The slices' results, in order. The first failure drops the slices that have not started. */
  run<Result>(job: Job<Worker, Result>): Promise<Result[]>;
  /** Fails this lease's jobs with `reason`. Closing the last lease ends the workers. */
  close(reason: Error): void;
}

interface OpenJob<Worker> extends Omit<Job<Worker, unknown>, "slices"> {
  lease: Lease<Worker>;
  unstarted: Job<Worker, void>["slices"];
  onSliceDone(): void;
  fail(error: unknown): void;
}

interface Member<Worker> {
  worker: Worker;
  loaded: Set<string>;
  job?: OpenJob<Worker>;
  timer?: ReturnType<typeof setTimeout>;
}

/** Wasm memory never shrinks, so only ending a worker frees it. A judgement: it outlasts a lull. */
const IDLE_MILLISECONDS = 10_000;

/** Returns the function that leases the pool for some assets. */
export function sharedPool<Worker extends Closable>(
  optionsFor: (assets: Assets) => PoolOptions<Worker>,
): (assets: Assets) => Lease<Worker> {
  const pools = new Map<Assets, Pool<Worker>>();
  return (assets) => {
    const pool = pools.get(assets) ?? new Pool(optionsFor(assets));
    pools.set(assets, pool);
    let closedBy: Error | undefined;
    const lease: Lease<Worker> = {
      run: (job) => (closedBy ? Promise.reject(closedBy) : pool.run(job, lease)),
      close(reason) {
        if (closedBy) return;
        closedBy = reason;
        pool.release(lease, reason);
        if (pool.leases.size === 0) pools.delete(assets);
      },
    };
    pool.leases.add(lease);
    return lease;
  };
}

class Pool<Worker extends Closable> {
  readonly leases = new Set<Lease<Worker>>();
  private jobs: OpenJob<Worker>[] = [];
  private members: Member<Worker>[] = [];

  constructor(private readonly options: PoolOptions<Worker>) {}

  run<Result>({ slices, ...job }: Job<Worker, Result>, lease: Lease<Worker>): Promise<Result[]> {
    return new Promise((resolve, reject) => {
      job.signal?.throwIfAborted();
      const results: Result[] = [];
      let remaining = slices.length;
      if (remaining === 0) return resolve(results);

      const end = () => {
        job.signal?.removeEventListener("abort", abort);
        this.jobs = this.jobs.filter((other) => other !== open);
      };
      const fail = (error: unknown) => {
        end();
        reject(error);
        if (!this.options.interrupts) return;
        for (const member of this.members) if (member.job === open) member.worker.close();
      };
      const abort = () => fail(job.signal?.reason);
      const unstarted = slices.map((slice, index) => async (worker: Worker) => {
        results[index] = await slice(worker);
      });
      const onSliceDone = () => {
        if (--remaining > 0) return;
        end();
        resolve(results);
      };
      const open = { ...job, lease, unstarted, onSliceDone, fail };
      job.signal?.addEventListener("abort", abort);
      this.jobs = [...this.jobs, open].sort((a, b) => a.priority - b.priority);
      this.dispatch();
    });
  }

  release(lease: Lease<Worker>, reason: Error): void {
    this.leases.delete(lease);
    for (const job of this.jobs) if (job.lease === lease) job.fail(reason);
    if (this.leases.size === 0) for (const member of this.members) this.dismiss(member);
  }

  private dispatch(): void {
    this.members = this.members.filter(({ worker, job }) => job || !worker.closed);
    for (const job of this.jobs) {
      try {
        while (job.unstarted.length > 0) {
          const member = this.memberFor(job);
          if (!member) break;
          void this.work(member, job);
        }
      } catch (error) {
        job.fail(error);
      }
    }
  }

  private memberFor({ lease, needs, workers }: OpenJob<Worker>): Member<Worker> | undefined {
    const ready = this.members.filter(({ loaded }) => loaded.has(needs));
    const inUse = ready.filter(({ job }) => job?.lease === lease && job.needs === needs);
    if (inUse.length >= workers) return undefined;
    const idle = [...ready, ...(ready.length < workers ? this.members : [])].find(
      ({ job }) => !job,
    );
    if (idle || this.members.length >= workers) return idle;
    this.members.push({ worker: this.options.spawn(), loaded: new Set() });
    return this.members.at(-1);
  }

  private async work(member: Member<Worker>, job: OpenJob<Worker>): Promise<void> {
    const slice = job.unstarted.shift()!;
    clearTimeout(member.timer);
    member.job = job;
    member.loaded.add(job.needs);
    try {
      await slice(member.worker).catch((error: unknown) => {
        if (toFailure(error).code !== "worker-crashed" || !this.jobs.includes(job)) throw error;
        // A lack of memory, or what earlier work left behind, may end any worker. A second crash,
        // of a new one, is the slice's own doing.
        Object.assign(member, { worker: this.options.spawn(), loaded: new Set([job.needs]) });
        return slice(member.worker);
      });
      // Freed before the job settles, so that its caller's next job needs no further worker.
      member.job = undefined;
      job.onSliceDone();
    } catch (error) {
      member.job = undefined;
      job.fail(error);
    }
    this.dispatch();
    if (!member.job) this.rest(member, IDLE_MILLISECONDS, this.options.lingerMilliseconds);
  }

  private rest(member: Member<Worker>, milliseconds: number, linger?: number): void {
    if (member.worker.closed) return;
    member.timer = setTimeout(() => {
      if (linger && this.members[0] === member) this.rest(member, linger);
      else this.dismiss(member);
    }, milliseconds);
    // Under Node, an idle pool must not keep the process running.
    member.timer.unref?.();
  }

  private dismiss(member: Member<Worker>): void {
    clearTimeout(member.timer);
    member.worker.close();
    this.members = this.members.filter((other) => other !== member);
  }
}
