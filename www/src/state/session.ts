import { computed, signal, type Signal } from "@preact/signals";
import { Library, type DocumentInfo, type Filter, type Status } from "citelet";
import { report } from "../ui/toasts.tsx";
import type { LibraryRecord } from "./database.ts";
import { Intake } from "./intake.ts";
import { assets } from "./settings.ts";

const collator = new Intl.Collator(undefined, { numeric: true });

const openLibrary = ({ id, published, options }: LibraryRecord) =>
  Library.open(published ? new URL(id) : id, { assets, ...options });

/** An open library, with its state as signals. */
export class Session {
  readonly status: Signal<Status>;
  /** By path. */
  readonly documents = signal<DocumentInfo[]>([]);
  readonly bySource = computed(() => new Map(this.documents.value.map((d) => [d.source, d])));
  readonly tags = computed(() =>
    [...new Set(this.documents.value.flatMap((d) => d.tags))].sort(collator.compare),
  );
  /** What a question is limited to; `sources` are the ticked documents. */
  readonly scope = signal<Filter>({});
  /** The ids of further libraries that a question draws on. */
  readonly also = signal<string[]>([]);
  readonly intake: Intake;
  readonly #holds = signal(0);
  readonly busy = computed(
    () =>
      this.#holds.value > 0 ||
      this.intake.running.value ||
      this.status.value.embedding === "running",
  );

  #unsubscribe = () => {};
  #timer?: ReturnType<typeof setTimeout>;
  #refreshDelay = 200;
  #closed = false;

  private constructor(
    readonly id: string,
    public library: Library,
  ) {
    this.status = signal(library.status);
    this.intake = new Intake(
      id,
      () => this.library,
      () => this.#refreshOrReport(),
    );
    this.#follow();
  }

  static async open(record: LibraryRecord): Promise<Session> {
    const session = new Session(record.id, await openLibrary(record));
    try {
      await session.refresh();
      await session.intake.restore((source) => session.bySource.value.has(source));
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  #follow(): void {
    this.status.value = this.library.status;
    this.#unsubscribe = this.library.subscribe((status) => {
      const before = this.status.peek();
      this.status.value = status;
      if (status.generation === before.generation && status.pending === before.pending) return;
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        void this.#refreshOrReport();
      }, this.#refreshDelay);
    });
  }

  async #refreshOrReport(): Promise<void> {
    await this.refresh().catch((error) => this.#closed || report(error));
  }

  async refresh(): Promise<void> {
    await this.intake.whileListing(async () => {
      const documents = await this.library.list();
      documents.sort((a, b) => collator.compare(a.source, b.source));
      // A long list is costly to fetch, so it is fetched less often.
      this.#refreshDelay = 200 + documents.length / 3;
      this.documents.value = documents;
    });

    const { sources, tags } = this.scope.peek();
    if (!sources?.length && !tags?.length) return;
    this.narrow({
      sources: sources?.filter((source) => this.bySource.value.has(source)),
      tags: tags?.filter((tag) => this.tags.value.includes(tag)),
    });
  }

  /** While `work` runs, the library stays open and the device awake. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.#holds.value++;
    try {
      return await work();
    } finally {
      this.#holds.value--;
    }
  }

  /** An empty list or date lifts its condition. */
  narrow(change: Filter): void {
    const conditions = Object.entries({ ...this.scope.peek(), ...change });
    this.scope.value = Object.fromEntries(conditions.filter(([, value]) => value?.length));
  }

  /** For new model options. If they are refused, the library stays open as it was. */
  async reopen(record: LibraryRecord): Promise<void> {
    const [old, opened] = [this.library, await openLibrary(record)];
    this.#unsubscribe();
    this.library = opened;
    this.#follow();
    await old.close();
    await this.refresh();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unsubscribe();
    clearTimeout(this.#timer);
    this.intake.cancel();
    await this.library.close();
  }
}
