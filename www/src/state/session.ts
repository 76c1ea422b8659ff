import { computed, effect, signal, type Signal } from "@preact/signals";
import { Library, type DocumentInfo, type Filter, type Status } from "citelet";
import { report, toast } from "../ui/toasts.tsx";
import type { LibraryRecord } from "./database.ts";
import { Intake } from "./intake.ts";
import { Rereading } from "./rereading.ts";
import { assets } from "./settings.ts";
import { inTurn, recall, remember } from "./tabs.ts";

const collator = new Intl.Collator(undefined, { numeric: true });

const openLibrary = ({ id, published, options }: LibraryRecord) =>
  Library.open(published ? new URL(id) : id, { assets, ...options });

const scopeKey = (id: string) => `scope ${id}`;
export const forgetScope = (id: string) => remember(scopeKey(id), undefined);

const isAlike = (a: DocumentInfo, b: DocumentInfo) =>
  a.source === b.source &&
  a.hash === b.hash &&
  a.chunks === b.chunks &&
  a.textBytes === b.textBytes &&
  a.outdated === b.outdated &&
  `${a.tags}` === `${b.tags}`;

/** An open library, with its state as signals. */
export class Session {
  readonly status: Signal<Status>;
  /** By path. */
  readonly documents = signal<DocumentInfo[]>([]);
  /** Rises when a search could find something else: a document is added, changed or removed. */
  readonly revision = signal(0);
  readonly bySource = computed(() => new Map(this.documents.value.map((d) => [d.source, d])));
  readonly tags = computed(() =>
    [...new Set(this.documents.value.flatMap((d) => d.tags))].sort(collator.compare),
  );
  /** How many documents an older version read. */
  readonly outdated = computed(() => this.documents.value.filter((d) => d.outdated).length);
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
  ) {
    this.status = signal(library.status);
    this.intake = new Intake(
      id,
      () => this.library,
      () => this.#refreshOrReport(),
      (source) => this.bySource.peek().get(source)?.hash,
    );
    const { scope = {}, also = [] } = JSON.parse(recall(scopeKey(id)) ?? "{}");
    [this.scope.value, this.also.value] = [scope, also];
    this.#stopRemembering = effect(() =>
      remember(scopeKey(id), JSON.stringify({ scope: this.scope.value, also: this.also.value })),
    );
    this.#follow();
  }

  static async open(record: LibraryRecord): Promise<Session> {
    const session = new Session(record.id, await openLibrary(record));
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
      const documents = await this.library.list();
      documents.sort((a, b) => collator.compare(a.source, b.source));
      // A long list is costly to fetch, so it is fetched less often.
      this.#refreshDelay = 200 + documents.length / 3;
      const before = this.documents.peek();
      this.documents.value = documents;
      if (
        before.length !== documents.length ||
        !before.every((d, at) => isAlike(d, documents[at]!))
      )
        this.revision.value++;
    });

    const { sources, tags } = this.scope.peek();
    const left = {
      sources: sources?.filter((source) => this.bySource.value.has(source)),
      tags: tags?.filter((tag) => this.tags.value.includes(tag)),
    };
    if (left.sources?.length === sources?.length && left.tags?.length === tags?.length) return;
    this.narrow(left);
    if (left.sources?.length === 0 || left.tags?.length === 0)
      toast("What the scope named is gone, so questions now reach further documents.");
  }

  /** Starts from the tags that the documents have now, which another tab may have changed. */
  async changeTags(sources: string[], added: string[], removed: string[] = []): Promise<void> {
    await inTurn(`tagging ${this.id}`, async () => {
      for (const { source, tags } of await this.library.list({ sources })) {
        const kept = tags.filter((tag) => !removed.includes(tag));
        await this.library.tag(source, [...new Set([...kept, ...added])]);
      }
    });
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
    this.scope.value = Object.fromEntries(conditions.filter(([, value]) => value?.length));
  }

  /** For new model options. If they are refused, the library stays open as it was. */
  async reopen(record: LibraryRecord): Promise<void> {
    await this.#use(await openLibrary(record));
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
