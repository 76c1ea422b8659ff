// A site's search, in its tiers: the small search module first, and the whole engine only for
// the model or for answers.

import { newError, toError } from "../runtime/errors.ts";
import { checkString } from "../options/check.ts";
import { checkFilters, checkSiteSearch } from "../options/site.ts";
import type { Index } from "../generated/search.js";
import type { Library } from "../library/library.ts";
import type { AskEvent, Source } from "../types/answers.ts";
import type { Filter, SearchResult } from "../types/search.ts";
import type {
  SiteAskOptions,
  SiteFilters,
  SiteResults,
  SiteSearch,
  SiteSearchOptions,
} from "../types/site.ts";
import type { Descriptor } from "../stores/descriptor.ts";
import { openIndex, withStemmers } from "./keyword.ts";
import { sectionUrl, toPages } from "./results.ts";

const RANKING = { perDocument: 3, titleWeight: 0.5 };

interface Setting {
  index: URL;
  root: URL;
  descriptor: Descriptor;
  language: string;
}

export async function connect(setting: Setting): Promise<SiteSearch> {
  const assets = new URL(`${setting.descriptor.assets}/`, setting.index).href;
  return new Site(setting, assets, await openIndex(setting.index, assets).catch(rethrow));
}

function rethrow(error: unknown): never {
  throw toError(error);
}

class Site implements SiteSearch {
  readonly filters: Record<string, string[]>;
  readonly modelBytes?: number;
  readonly hasWordVectors: boolean;
  /** By whether they use the model. */
  private readonly libraries = new Map<boolean, Promise<Library>>();
  private hasModel = false;

  constructor(
    private readonly setting: Setting,
    private readonly assets: string,
    private readonly index: Index,
  ) {
    this.filters = setting.descriptor.filters;
    this.modelBytes = setting.descriptor.modelBytes;
    this.hasWordVectors = !!setting.descriptor.hasWordVectors;
  }

  async search(query: string, options?: SiteSearchOptions): Promise<SiteResults> {
    const { limit = 10, prefix = true, filters, keywordOnly, meta } = checkSiteSearch(options);
    checkString(query, "query");
    const filter = this.filterOf(filters);
    const hybrid =
      this.hasModel && !keywordOnly
        ? await (await this.library(true)).search(query, { limit, ...RANKING, prefix, filter })
        : undefined;
    // Vectors always have nearest neighbours, however little those have to do with the query.
    const { hits, corrections } =
      hybrid && hybrid.evidence.verdict !== "none"
        ? hybrid
        : await this.withoutModel(
            query,
            limit,
            prefix,
            filter,
            this.hasWordVectors && !keywordOnly,
          );
    const pages = toPages(hits, this.setting.root);
    for (const page of meta ? pages : []) {
      const pairs =
        this.setting.descriptor.hasMeta && (await this.index.metadata(page.source).catch(rethrow));
      page.meta = Object.fromEntries(pairs || []);
    }
    return { pages, corrections };
  }

  async loadModel(onProgress?: (loaded: number, total: number) => void): Promise<void> {
    if (!this.modelBytes) throw newError("no-vectors", "This site was indexed without --embed.");
    const library = await this.library(true);
    const stop = library.subscribe(
      ({ download }) => download && onProgress?.(download.loaded, download.total),
    );
    await library.search("ready", { mode: "semantic", limit: 0 }).finally(stop);
    this.hasModel = true;
  }

  async *ask(question: string, given?: SiteAskOptions): AsyncIterable<AskEvent> {
    const { filters, ...options } = given ?? {};
    const library = await this.library(this.hasModel);
    const linked = <T extends Source>(sources: T[]) =>
      sources.map((source) => ({ ...source, url: sectionUrl(source, this.setting.root) }));
    // The reranker would be a second download, and other strategies many more requests.
    const settings = {
      ...options,
      filter: this.filterOf(checkFilters(filters ?? {})),
      rerank: false,
      strategy: "retrieve",
    } as const;
    for await (const event of library.ask(question, settings)) {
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

  private withoutModel(
    query: string,
    limit: number,
    prefix: boolean,
    { languages, tagGroups = [] }: Filter,
    byMeaning: boolean,
  ) {
    const groups = tagGroups.map((group) => group.join("\n"));
    const search = (): Promise<Pick<SearchResult, "hits" | "corrections">> =>
      this.index
        .search(query, limit, { ...RANKING, byMeaning }, prefix, languages?.[0], groups)
        // If word vectors fail to load, keywords still answer.
        .catch((error) => (byMeaning ? ((byMeaning = false), search()) : rethrow(error)));
    return withStemmers(this.assets, search).catch(rethrow);
  }

  private filterOf(filters: SiteFilters = {}): Filter {
    const groups = Object.entries(filters).map(([name, values]) =>
      [values].flat().map((value) => `${name}:${value}`),
    );
    const wanted = this.setting.language.toLowerCase();
    const offered = new Map(Object.entries(this.setting.descriptor.languages));
    const { language, tag } = offered.get(wanted) ?? offered.get(wanted.split("-")[0]!) ?? {};
    return {
      languages: language ? [language] : undefined,
      tagGroups: [...groups, tag ? [tag] : []].filter((group) => group.length > 0),
    };
  }

  private library(usesModel: boolean): Promise<Library> {
    const open = async () => {
      const url = `${this.assets}index.js`;
      const { Library }: typeof import("../library/library.ts") = await import(url).catch(() => {
        throw newError("asset-missing", `Could not load ${url}.`);
      });
      return Library.open(this.setting.index, {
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
