// The upper tier of a site's search: the whole engine, for the model and for answers. It is a file of
// its own, since most visitors never need it.

import { newError } from "../runtime/errors.ts";
import type { Library } from "../library/library.ts";
import type { AskEvent, AskOptions, Source } from "../types/answers.ts";
import { importAsset } from "./import-asset.ts";
import { sectionUrl } from "./results.ts";

export class SiteEngine {
  hasModel = false;
  /** By whether they use the model. */
  private readonly libraries = new Map<boolean, Promise<Library>>();

  constructor(
    private readonly index: URL,
    private readonly root: URL,
    private readonly assets: string,
  ) {}

  async loadModel(isOffered: boolean, onProgress?: (loaded: number, total: number) => void) {
    if (!isOffered) throw newError("no-vectors", "This site was indexed without --embed.");
    const library = await this.library(true);
    const stop = library.subscribe(
      ({ download }) => download && onProgress?.(download.loaded, download.total),
    );
    await library.search("ready", { mode: "semantic", limit: 0 }).finally(stop);
    this.hasModel = true;
  }

  async *ask(question: string, options: AskOptions<Library>): AsyncIterable<AskEvent> {
    const library = await this.library(this.hasModel);
    const linked = <T extends Source>(sources: T[]) =>
      sources.map((source) => ({ ...source, url: sectionUrl(source, this.root) }));
    // The reranker would be a second download, and other strategies many more requests.
    for await (const event of library.ask(question, {
      ...options,
      rerank: false,
      strategy: "retrieve",
    })) {
      if (event.type === "sources") event.sources = linked(event.sources);
      if (event.type === "done") {
        const { answer } = event;
        [answer.sources, answer.citations] = [linked(answer.sources), linked(answer.citations)];
        answer.nearest = linked(answer.nearest);
      }
      yield event;
    }
  }

  async close(): Promise<void> {
    const open = [...this.libraries.values()];
    this.libraries.clear();
    this.hasModel = false;
    await Promise.allSettled(open.map(async (library) => (await library).close()));
  }

  library(usesModel: boolean): Promise<Library> {
    const open = async () => {
      const { Library } = await importAsset<typeof import("../library/library.ts")>(
        `${this.assets}index.js`,
      );
      return Library.open(this.index, {
        assets: this.assets,
        keywordOnly: !usesModel,
        waitForModels: true,
      });
    };
    if (!this.libraries.has(usesModel)) {
      const opening = open();
      this.libraries.set(usesModel, opening);
      opening.catch(() => this.libraries.delete(usesModel));
    }
    return this.libraries.get(usesModel)!;
  }
}
