// What the screen shows of the files on their way into one library. The queue is the library's own:
// each file is one call of `add`, so that it can be cancelled alone.

import { computed, signal } from "@preact/signals";
import type { AddOptions, AddProgress, DocumentInfo, Library } from "citelet";
import { failureOf } from "../format.ts";
import { report } from "../ui/toasts.tsx";
import type { Problem } from "./database.ts";
import { INTERRUPTED, isInterrupted, Problems } from "./problems.ts";
import { whenWorkEnds } from "./tabs.ts";

export type Reading = Pick<AddOptions, "password" | "ocr" | "embedLargeTables">;

export interface Incoming {
  path: string;
  data: Blob;
  date?: string;
  tags?: string[];
}

export interface Job extends AddProgress {
  /** Absent for a file inside a zip, and after a reload. */
  file?: Incoming;
  reading?: Reading;
  /** The hash of the document that has this path. */
  replaces?: string;
  /** Takes the file out of the library's queue. */
  call?: AbortController;
  /** Called when the file is saved, has failed or is cancelled. */
  settle?(): void;
}

/** A judgement: a redraw copies every job, and thousands report each second. */
const REDRAW_MILLISECONDS = 80;
const STORE_MILLISECONDS = 500;

/** A judgement: so many files are handed over in a few milliseconds, and then the page has a turn. */
const FILES_A_TASK = 100;

const NOT_REPLACED = {
  ...INTERRUPTED,
  message: "The page was closed before the new version was saved. The library has the old one.",
};

/** Small files cost more than their size suggests. The allowance is a judgement. */
const weightOf = (job: Job) => (job.file?.data.size ?? 0) + 20_000;

export const isSaved = ({ state }: Job) => ["saved", "unchanged", "unpacked"].includes(state);
const isFinished = (job: Job) => isSaved(job) || job.state === "failed";

function shareDone(job: Job): number {
  if (isFinished(job)) return 1;
  return 0.9 * (job.state === "indexing" ? 1 : (job.done ?? 0) / (job.total || 1));
}

function progressOf(jobs: Job[]) {
  return {
    filesDone: jobs.filter(isFinished).length,
    files: jobs.length,
    done: jobs.reduce((sum, job) => sum + weightOf(job) * shareDone(job), 0),
    total: jobs.reduce((sum, job) => sum + weightOf(job), 0),
  };
}

export class Intake {
  /** Files that wait, are being read, failed, or are saved but not yet listed. */
  readonly jobs = signal<Job[]>([]);
  readonly progress = signal<ReturnType<typeof progressOf> | undefined>(undefined);
  readonly paused = signal(false);
  readonly #calls = signal(0);
  readonly running = computed(() => this.#calls.value > 0);
  /** For showing a protected PDF. Never stored. */
  readonly passwords = new Map<string, string>();

  readonly #jobs = new Map<string, Job>();
  /** What the progress bar counts: the files given since there was last nothing to do. */
  readonly #counted = new Set<Job>();
  readonly #problems: Problems;
  readonly #life = new AbortController();
  #stored = Promise.resolve();
  #additions = 0;
  #storing?: ReturnType<typeof setTimeout>;
  #redraw?: ReturnType<typeof setTimeout>;

  constructor(
    id: string,
    private readonly library: () => Library,
    /** Brings the list of documents up to date. */
    private readonly refresh: () => Promise<void>,
    private readonly lookUp: (sources: string[]) => Promise<Map<string, DocumentInfo>>,
  ) {
    this.#problems = new Problems(id);
  }

  /** Lists the files that earlier visits and other tabs left unread. */
  async restore(): Promise<void> {
    const { left, elsewhere } = await this.#problems.read();
    const known = await this.lookUp(left.filter(isInterrupted).map(({ source }) => source));
    for (const problem of left.filter(({ source }) => !this.#jobs.has(source))) {
      const { source, error, replaces } = problem;
      this.#problems.adopt(problem);
      const hasArrived = (known.get(source)?.hash ?? replaces) !== replaces;
      if (!hasArrived) this.#jobs.set(source, { source, state: "failed", error });
    }
    this.#store();
    const owners = [...new Set(elsewhere.map(({ owner }) => owner!))];
    if (owners.length === 0) return;
    // If one of those tabs closes, what it had not read is missing after all.
    Promise.race(owners.map((owner) => whenWorkEnds(owner, this.#life.signal)))
      .then(this.refresh)
      .then(() => this.restore())
      .catch(report);
  }

  /** The files that another tab is reading into this library. */
  async elsewhere(): Promise<string[]> {
    return (await this.#problems.read()).elsewhere.map(({ source }) => source);
  }

  /** Resolves when other tabs can see the files that were given so far. */
  stored(): Promise<void> {
    return this.#stored;
  }

  /** Resolves with the paths that are now in the library. */
  async add(files: Incoming[], reading?: Reading): Promise<string[]> {
    const jobs = files.map((file): Job => ({ source: file.path, state: "queued", file, reading }));
    const settled = jobs.map((job) => new Promise<void>((resolve) => (job.settle = resolve)));
    for (const job of jobs) {
      this.#drop(job.source);
      this.#jobs.set(job.source, job);
      this.#counted.add(job);
    }
    this.#additions++;
    this.#publish();
    this.#stored = this.#start(jobs);
    await Promise.all(settled);
    const saved = jobs.filter(isSaved).map(({ source }) => source);
    if (saved.length > 0) await this.refresh();
    if (--this.#additions === 0) this.#counted.clear();
    this.#store();
    return saved;
  }

  /** Files that are being read go on. The others leave the library's queue until it is resumed. */
  setPaused(paused: boolean): void {
    if (paused === this.paused.peek()) return;
    this.paused.value = paused;
    const queued = [...this.#jobs.values()].filter((job) => job.state === "queued");
    if (!paused) return void this.#sendAll(queued);
    for (const job of queued) job.call?.abort();
  }

  /** Takes files off the queue, or failed ones off the list. By default, all that have not failed. */
  cancel(sources?: string[]): void {
    const unfinished = [...this.#jobs.values()].filter((job) => job.state !== "failed");
    for (const source of sources ?? unfinished.map((job) => job.source)) this.#drop(source);
    this.#store();
  }

  /** Runs `list`, which fetches the documents. Their rows then replace those of the saved files. */
  async whileListing(list: () => Promise<void>): Promise<void> {
    const saved = [...this.#jobs.values()].filter((job) => isSaved(job) && !job.call);
    await list();
    for (const job of saved) this.#forget(job);
    if (saved.length > 0) this.#publish();
  }

  async close(): Promise<void> {
    this.#life.abort();
    this.cancel();
    await this.#stored;
    await this.#problems.close();
  }

  #drop(source: string): void {
    const job = this.#jobs.get(source);
    if (!job) return;
    this.#forget(job);
    this.#counted.delete(job);
    job.call?.abort();
    job.settle?.();
  }

  #forget(job: Job): void {
    if (this.#jobs.get(job.source) === job) this.#jobs.delete(job.source);
  }

  /** Notes first what each file replaces, which tells after a reload whether it has arrived. */
  async #start(jobs: Job[]): Promise<void> {
    this.#calls.value++;
    // If the library fails, so will the files, which have rows to say so.
    const known = await this.lookUp(jobs.map(({ source }) => source)).catch(() => undefined);
    for (const job of jobs) job.replaces = known?.get(job.source)?.hash;
    void this.#sendAll(jobs);
    this.#calls.value--;
    if (this.#life.signal.aborted) return;
    this.#store();
    await this.#stored;
  }

  async #sendAll(jobs: Job[]): Promise<void> {
    this.#calls.value++;
    for (const [index, job] of jobs.entries()) {
      if (index % FILES_A_TASK === FILES_A_TASK - 1) await new Promise((go) => setTimeout(go));
      if (this.paused.peek()) break;
      const isWaiting = job.state === "queued" && (job.call?.signal.aborted ?? true);
      if (isWaiting && this.#jobs.get(job.source) === job) void this.#send(job);
    }
    this.#calls.value--;
  }

  async #send(job: Job): Promise<void> {
    const { signal } = (job.call = new AbortController());
    const password = job.reading?.password;
    const fromZip = new Map<string, Job>();
    const onProgress = (progress: AddProgress) => {
      if (signal.aborted) return;
      const { source, state } = progress;
      if (source === job.source) Object.assign(job, progress);
      else for (const jobs of [fromZip, this.#jobs]) jobs.set(source, progress);
      if (password && ["saved", "unchanged"].includes(state)) this.passwords.set(source, password);
      this.#redraw ??= setTimeout(() => this.#publish(), REDRAW_MILLISECONDS);
    };

    this.#calls.value++;
    try {
      const options = { ...job.reading, reread: true, signal, onProgress };
      const { kept = [] } = await this.library().add([job.file!], options);
      // Its row says what reading it again needs.
      for (const { source, error } of kept) {
        this.passwords.delete(source);
        onProgress({ source, state: "failed", error });
      }
    } catch (error) {
      onProgress({ source: job.source, state: "failed", error: failureOf(error) });
    }
    for (const member of fromZip.values()) if (!isFinished(member)) this.#forget(member);
    if (!signal.aborted) {
      job.call = undefined;
      job.settle?.();
    }
    if (--this.#calls.value === 0) this.#store();
    else this.#storing ??= setTimeout(() => this.#store(), STORE_MILLISECONDS);
  }

  #publish(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    this.jobs.value = Array.from(this.#jobs.values(), (job) => ({ ...job }));
    this.progress.value = this.#counted.size > 0 ? progressOf([...this.#counted]) : undefined;
  }

  /** Shows the jobs, and stores them, so that a file which never made it is listed after a reload. */
  #store(): void {
    clearTimeout(this.#storing);
    this.#storing = undefined;
    this.#publish();
    const problemOf = ({ source, error, replaces }: Job): Problem => {
      return { source, replaces, error: error ?? (replaces ? NOT_REPLACED : INTERRUPTED) };
    };
    const unsaved = [...this.#jobs.values()].filter((job) => job.call || !isSaved(job));
    this.#stored = this.#problems.write(unsaved.map(problemOf)).catch(report);
  }
}
