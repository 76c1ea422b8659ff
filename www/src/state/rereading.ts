// Reading again what an older version read. The originals are stored, so nothing is lost if the
// page closes meanwhile: the rest are still outdated on the next visit.

import { signal } from "@preact/signals";
import type { AddProgress, Library, RereadOptions, RereadResult } from "citelet";

/** A judgement: thousands of small documents report each second. */
const REDRAW_MILLISECONDS = 80;

export class Rereading {
  /** In documents. `share` counts the pages of those that are being read too. */
  readonly progress = signal<{ done: number; share: number; total: number } | undefined>(undefined);
  /** Why documents stayed as they were. */
  readonly failed = signal<RereadResult["failed"]>([]);
  #call?: AbortController;

  constructor(
    private readonly library: () => Library,
    /** Brings the list of documents up to date. */
    private readonly refresh: () => Promise<void>,
  ) {}

  async run(options: Pick<RereadOptions, "filter" | "password"> = {}): Promise<RereadResult> {
    if (this.#call) throw new Error("Wait until the documents are read, or cancel that.");
    const { signal } = (this.#call = new AbortController());
    const [counts, begun] = [{ done: 0, total: 0 }, new Map<string, number>()];
    const onProgress = ({ source, state, done = 0, total }: AddProgress) => {
      if (state === "queued") counts.total++;
      else if (state === "reading") begun.set(source, (0.9 * done) / (total || 1));
      else if (state !== "indexing" && begun.delete(source)) counts.done++;
    };
    const show = () => {
      const share = [...begun.values()].reduce((sum, part) => sum + part, counts.done);
      this.progress.value = { ...counts, share };
    };
    show();
    const timer = setInterval(show, REDRAW_MILLISECONDS);
    try {
      const result = await this.library().reread({ ...options, signal, onProgress });
      const tried = new Set([...result.updated, ...result.failed.map(({ source }) => source)]);
      const others = this.failed.peek().filter(({ source }) => !tried.has(source));
      this.failed.value = [...others, ...result.failed];
      return result;
    } finally {
      await this.refresh();
      clearInterval(timer);
      this.#call = this.progress.value = undefined;
    }
  }

  cancel(): void {
    this.#call?.abort();
  }
}
