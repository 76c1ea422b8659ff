// The part of a library's list that is on the screen. The engine holds the rest.

import { signal } from "@preact/signals";
import type { DocumentPage, Library, PageOptions } from "citelet";

/** The rows in view are fetched with their neighbours, in steps of this many. */
const STEP = 100;

export type Narrowing = Pick<PageOptions, "filter" | "name">;

export class Listing {
  readonly shown = signal<DocumentPage & { offset: number }>({
    documents: [],
    total: 0,
    offset: 0,
  });
  narrowing: Narrowing = { filter: {}, name: "" };
  #offset = 0;
  #limit = 2 * STEP;
  #loading?: Promise<void>;
  #isStale = false;

  constructor(private readonly library: () => Library) {}

  async narrow(narrowing: Narrowing): Promise<void> {
    if (JSON.stringify(narrowing) === JSON.stringify(this.narrowing)) return;
    this.narrowing = narrowing;
    return this.refresh();
  }

  /** Has the rows from `first` up to `end` fetched. */
  async reveal(first: number, end: number): Promise<void> {
    if (Math.max(first, 0) >= this.#offset && end <= this.#offset + this.#limit) return;
    this.#offset = Math.max(0, Math.floor(first / STEP - 0.5)) * STEP;
    this.#limit = Math.max(2, Math.ceil((end - this.#offset) / STEP + 0.5)) * STEP;
    return this.refresh();
  }

  /** One request at a time, and one more for any number of calls made meanwhile. */
  refresh(): Promise<void> {
    this.#isStale = true;
    return (this.#loading ??= this.#load());
  }

  async #load(): Promise<void> {
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const offset = this.#offset;
        const page = await this.library().page({ ...this.narrowing, offset, limit: this.#limit });
        this.shown.value = { ...page, offset };
      }
    } finally {
      this.#loading = undefined;
    }
  }
}
