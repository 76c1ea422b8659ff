// The queue of files on their way into one library.

import { computed, signal } from "@preact/signals";
import type { AddOptions, AddProgress, Failure, Library } from "citelet";
import { failureOf } from "../format.ts";
import { report } from "../ui/toasts.tsx";
import { database } from "./database.ts";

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
  inBatch?: boolean;
  /** Told whether the file is now in the library. */
  settle?(saved: boolean): void;
}

// Pausing takes effect between batches, so a batch is a few seconds' work.
const BATCH_FILES = 64;
const BATCH_BYTES = 8_000_000;
const REDRAW_MILLISECONDS = 80;

const INTERRUPTED: Failure = {
  code: "interrupted",
  message: "The page was closed before this file was saved.",
};

/** Small files cost more than their size suggests. */
const weightOf = (job: Job) => (job.file ? job.file.data.size + 20_000 : 0);

export const isSaved = ({ state }: Job) => ["saved", "unchanged", "unpacked"].includes(state);
const isFinished = (job: Job) => isSaved(job) || job.state === "failed";

function shareDone(job: Job): number {
  if (isFinished(job)) return 1;
  return 0.9 * (job.state === "indexing" ? 1 : (job.done ?? 0) / (job.total || 1));
}

export class Intake {
  /** Files that wait, are being read, or failed. */
  readonly jobs = signal<Job[]>([]);
  readonly paused = signal(false);
  readonly running = signal(false);
  /** For this run of the queue: how many files are done, and their weight. */
  readonly #done = signal({ files: 0, weight: 0 });
  /** For showing a protected PDF. Never stored. */
  readonly passwords = new Map<string, string>();

  readonly progress = computed(() => {
    const open = this.jobs.value.filter(
      (job) => job.file && (job.state !== "failed" || job.inBatch),
    );
    const { files, weight } = this.#done.value;
    if (open.length === 0) return undefined;

    return {
      filesDone: files + open.filter(isFinished).length,
      files: files + open.length,
      done: open.reduce((sum, job) => sum + weightOf(job) * shareDone(job), weight),
      total: open.reduce((sum, job) => sum + weightOf(job), weight),
    };
  });

  readonly #jobs = new Map<string, Job>();
  #batch = new AbortController();
  #redraw?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly id: string,
    private readonly library: () => Library,
    /** Brings the list of documents up to date. */
    private readonly refresh: () => Promise<void>,
  ) {}

  async restore(isInLibrary: (source: string) => boolean): Promise<void> {
    for (const { source, error } of (await (await database()).get("problems", this.id)) ?? []) {
      if (error.code === INTERRUPTED.code && isInLibrary(source)) continue;
      this.#jobs.set(source, { source, state: "failed", error });
    }
    this.#publish();
  }

  /** Resolves with the paths that are now in the library. */
  async add(files: Incoming[], reading?: Reading): Promise<string[]> {
    const saved: string[] = [];
    const outcomes = files.map(
      (file) =>
        new Promise<void>((resolve) => {
          const settle = (isIn: boolean) => {
            if (isIn) saved.push(file.path);
            resolve();
          };
          this.#drop(file.path);
          this.#jobs.set(file.path, { source: file.path, state: "queued", file, reading, settle });
        }),
    );
    this.#publish();
    this.#remember();
    void this.#run();
    await Promise.all(outcomes);
    return saved;
  }

  setPaused(paused: boolean): void {
    this.paused.value = paused;
    void this.#run();
  }

  /** Takes files off the queue, or failed ones off the list. By default, all that have not failed. */
  cancel(sources?: string[]): void {
    const unfinished = [...this.#jobs.values()].filter((job) => job.state !== "failed");
    for (const source of sources ?? unfinished.map((job) => job.source)) this.#drop(source);
    this.#publish();
    this.#remember();
  }

  #drop(source: string): void {
    const job = this.#jobs.get(source);
    if (!job) return;
    this.#jobs.delete(source);
    job.settle?.(isSaved(job));
    if (job.inBatch && !isFinished(job)) this.#batch.abort();
  }

  #nextBatch(): Job[] {
    const batch: Job[] = [];
    let bytes = 0;
    for (const job of this.#jobs.values()) {
      if (job.state !== "queued" || !job.file) continue;
      bytes += job.file.data.size;
      const first = batch[0];
      if (first && (bytes > BATCH_BYTES || job.reading !== first.reading)) break;
      // A file that is read in a special way, as by OCR, is slow enough to go alone.
      if (batch.push(job) === BATCH_FILES || job.reading) break;
    }
    return batch;
  }

  async #run(): Promise<void> {
    if (this.running.peek()) return;
    this.running.value = true;
    while (!this.paused.peek()) {
      const batch = this.#nextBatch();
      if (batch.length === 0) break;
      await this.#read(batch);
    }
    if (!this.progress.peek()) this.#done.value = { files: 0, weight: 0 };
    this.#remember();
    this.running.value = false;
  }

  async #read(jobs: Job[]): Promise<void> {
    const { signal } = (this.#batch = new AbortController());
    const reading = jobs[0]?.reading;
    const batch = new Map(jobs.map((job) => [job.source, Object.assign(job, { inBatch: true })]));

    const onProgress = (progress: AddProgress) => {
      const job = batch.get(progress.source);
      if (job) Object.assign(job, progress);
      else if (!signal.aborted) {
        // It came out of a zip.
        const unpacked = { ...progress, inBatch: true };
        batch.set(progress.source, unpacked);
        this.#jobs.set(progress.source, unpacked);
      }
      this.#redraw ??= setTimeout(() => this.#publish(), REDRAW_MILLISECONDS);
    };

    let error: Failure | undefined;
    try {
      const files = jobs.flatMap((job) => job.file ?? []);
      await this.library().add(files, { ...reading, signal, onProgress });
    } catch (thrown) {
      error = failureOf(thrown);
    }
    await this.refresh().catch(report);

    let { files, weight } = this.#done.peek();
    for (const job of batch.values()) {
      job.inBatch = false;
      if (this.#jobs.get(job.source) !== job) continue;
      // If another file of the batch was cancelled, what was under way starts again.
      if (signal.aborted && (!isFinished(job) || job.state === "unpacked")) {
        if (job.file) job.state = "queued";
        else this.#jobs.delete(job.source);
        continue;
      }
      if (!isFinished(job)) Object.assign(job, { state: "failed", error });
      if (isSaved(job)) this.#jobs.delete(job.source);
      if (isSaved(job) && reading?.password) this.passwords.set(job.source, reading.password);
      job.settle?.(isSaved(job));
      files += job.file ? 1 : 0;
      weight += weightOf(job);
    }
    this.#done.value = { files, weight };
    this.#publish();
  }

  #publish(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    this.jobs.value = Array.from(this.#jobs.values(), (job) => ({ ...job }));
  }

  /** So that a file which never made it is still listed after a reload. */
  #remember(): void {
    const problems = Array.from(this.#jobs.values(), ({ source, error }) => ({
      source,
      error: error ?? INTERRUPTED,
    }));
    database()
      .then(async (db) => {
        if (problems.length > 0) await db.put("problems", problems, this.id);
        else await db.delete("problems", this.id);
      })
      .catch(report);
  }
}
