import { computed, effect, signal, type Signal } from "@preact/signals";
import { Library, type Counts, type DocumentInfo, type Filter, type Status } from "citelet";
import { report, toast } from "../ui/toasts.tsx";
import type { LibraryRecord } from "./database.ts";
import { Intake } from "./intake.ts";
import { Listing } from "./listing.ts";
import { Rereading } from "./rereading.ts";
import { assets } from "./settings.ts";
import { recall, remember } from "./tabs.ts";

/** The keys of embedding endpoints that are not remembered, by the one URL that each may go to. */
export const passingKeys = new Map<string, string>();

function openLibrary({ id, published, options }: LibraryRecord) {
  const saved = options.embeddingEndpoint;
  const embeddingEndpoint = saved && { apiKey: passingKeys.get(saved.url), ...saved };
  // The app has no way to name the sparse model of an imported library, whose embedding would wait for it.
  const sparseModel = published ? undefined : false;
  return Library.open(published ? new URL(id) : id, {
    assets,
    ...options,
    embeddingEndpoint,
    sparseModel,
  });
}

const scopeKey = (id: string) => `scope ${id}`;
export const positionsKey = (id: string) => `positions ${id}`;

/** Its scope, and where its documents were left. */
export function forgetLibrary(id: string): void {
  for (const key of [scopeKey(id), positionsKey(id)]) remember(key, undefined);
}

const NOTHING: Counts = {
  documents: 0,
  tags: [],
  folders: [],
  formats: [],
  outdated: 0,
  needsOcr: [],
  revision: "",
};

/** An open library, with its state as signals. */
export class Session {
  readonly status: Signal<Status>;
  readonly counts = signal(NOTHING);
  readonly listing = new Listing(() => this.library);
  /** Changes when a search could find something else: a document is added, changed or removed. */
  readonly revision = computed(() => this.counts.value.revision);
  readonly tags = computed(() => this.counts.value.tags.map(({ value }) => value));
  /** How many documents an older version read. */
  readonly outdated = computed(() => this.counts.value.outdated);
  /** What a question is limited to; `sources` are the ticked documents. */
  readonly scope = signal<Filter>({});
  /** The ids of further libraries that a question draws on. */
  readonly also = signal<string[]>([]);
  readonly intake: Intake;
  readonly rereading = new Rereading(
    () => this.library,
    () => this.#refreshOrReport(),
  );
  readonly #holds = signal(0);
  readonly busy = computed(
    () =>
      this.#holds.value > 0 ||
      this.intake.running.value ||
      this.rereading.progress.value !== undefined ||
      this.status.value.embedding === "running",
  );

  #unsubscribe = () => {};
  readonly #stopRemembering: () => void;
  #timer?: ReturnType<typeof setTimeout>;
  #refreshDelay = 200;
  #closed = false;

  private constructor(
    readonly id: string,
    public library: Library,
    /** Those that it was opened with. */
    public options: LibraryRecord["options"],
  ) {
    this.status = signal(library.status);
    this.intake = new Intake(
      id,
      () => this.library,
      () => this.#refreshOrReport(),
      (sources) => this.lookUp(sources),
    );
    const { scope = {}, also = [] } = JSON.parse(recall(scopeKey(id)) ?? "{}");
    [this.scope.value, this.also.value] = [scope, also];
    this.#stopRemembering = effect(() =>
      remember(scopeKey(id), JSON.stringify({ scope: this.scope.value, also: this.also.value })),
    );
    this.#follow();
  }

  static async open(record: LibraryRecord): Promise<Session> {
    const session = new Session(record.id, await openLibrary(record), record.options);
    try {
      await session.refresh();
      await session.intake.restore();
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
      const [counts] = await Promise.all([this.library.counts(), this.listing.refresh()]);
      // A long list is costly to sort again, so it is fetched less often.
      this.#refreshDelay = 200 + counts.documents / 25;
      if (counts.revision !== this.revision.peek()) this.counts.value = counts;
    });

    const ticked = this.scope.peek().sources;
    const there = new Set(ticked && (await this.library.paths({ filter: { sources: ticked } })));
    const gone = new Set(ticked?.filter((source) => !there.has(source)));
    const { sources, tags } = this.scope.peek();
    const left = {
      sources: sources?.filter((source) => !gone.has(source)),
      tags: tags?.filter((tag) => this.tags.value.includes(tag)),
    };
    if (left.sources?.length === sources?.length && left.tags?.length === tags?.length) return;
    this.narrow(left);
    if (left.sources?.length === 0 || left.tags?.length === 0)
      toast("What the scope named is gone, so questions now reach further documents.");
  }

  /** Those of the documents that are in the library, by path. */
  async lookUp(sources: string[]): Promise<Map<string, DocumentInfo>> {
    const found = sources.length > 0 ? await this.library.list({ sources }) : [];
    return new Map(found.map((info) => [info.source, info]));
  }

  async changeTags(sources: string[], add: string[], remove: string[] = []): Promise<void> {
    await this.library.changeTags(sources, { add, remove });
    await this.refresh();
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
    this.scope.value = Object.fromEntries(conditions.filter(([, value]) => Object(value).length));
  }

  /** For new model options. If they are refused, the library stays open as it was. */
  async reopen(record: LibraryRecord): Promise<void> {
    const opened = await openLibrary(record);
    this.options = record.options;
    await this.#use(opened);
  }

  /** For a published library. False if its host still has the version that is open. */
  async reopenIfChanged(record: LibraryRecord): Promise<boolean> {
    const opened = await openLibrary(record);
    const isChanged =
      !this.#closed && `${await opened.files()}` !== `${await this.library.files()}`;
    if (isChanged) await this.#use(opened);
    else await opened.close();
    return isChanged;
  }

  async #use(opened: Library): Promise<void> {
    const old = this.library;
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
    this.#stopRemembering();
    this.rereading.cancel();
    await Promise.all([this.intake.close(), this.library.close()]);
  }
}
