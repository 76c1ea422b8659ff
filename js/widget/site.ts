// A site's search, in its tiers: the small search module first, and the whole engine only for
// the model or for answers.

import { newError, toError } from "../runtime/errors.ts";
import { memoize } from "../runtime/memoize.ts";
import { checkString } from "../options/check.ts";
import { checkFilters, checkSiteSearch } from "../options/site.ts";
import type { Index } from "../generated/search.js";
import type { AskEvent } from "../types/answers.ts";
import type { Filter, SearchResult } from "../types/search.ts";
import type {
  SiteAskOptions,
  SiteFilters,
  SiteResults,
  SiteSearch,
  SiteSearchOptions,
} from "../types/site.ts";
import type { Descriptor } from "../stores/descriptor.ts";
import { importAsset } from "./import-asset.ts";
import { openIndex, withStemmers } from "./keyword.ts";
import { toPages } from "./results.ts";
import type { SiteEngine } from "./site-engine.ts";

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

const placesIn = memoize((url: string): Promise<number[]> =>
  fetch(url)
    .then((response) => response.json())
    .catch(() => Promise.reject(newError("library-unreachable", `Could not load ${url}.`))),
);

class Site implements SiteSearch {
  readonly filters: Record<string, string[]>;
  readonly modelBytes?: number;
  readonly hasWordVectors: boolean;
  private engine?: SiteEngine;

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
    const {
      limit = 10,
      prefix = true,
      filters,
      keywordOnly,
      meta,
      sort,
    } = checkSiteSearch(options);
    checkString(query, "query");
    const [filter, places] = [this.filterOf(filters), await this.placesBy(sort)];
    const hybrid =
      this.engine?.hasModel && !keywordOnly && places.length === 0
        ? await (
            await this.engine.library(true)
          ).search(query, { limit, ...RANKING, prefix, filter })
        : undefined;
    const ranking = { ...RANKING, byMeaning: this.hasWordVectors && !keywordOnly, places };
    // Vectors always have nearest neighbours, however little those have to do with the query.
    const { hits, corrections } =
      hybrid && hybrid.evidence.verdict !== "none"
        ? hybrid
        : await this.withoutModel(query, limit, prefix, filter, ranking);
    const pages = toPages(hits, this.setting.root);
    for (const page of meta ? pages : []) {
      const pairs =
        this.setting.descriptor.hasMeta && (await this.index.metadata(page.source).catch(rethrow));
      page.meta = Object.fromEntries(pairs || []);
    }
    return { pages, corrections };
  }

  async loadModel(onProgress?: (loaded: number, total: number) => void): Promise<void> {
    return (await this.withEngine()).loadModel(!!this.modelBytes, onProgress);
  }

  async *ask(question: string, given?: SiteAskOptions): AsyncIterable<AskEvent> {
    const { filters, ...options } = given ?? {};
    const filter = this.filterOf(checkFilters(filters ?? {}));
    yield* (await this.withEngine()).ask(question, { ...options, filter });
  }

  async close(): Promise<void> {
    await this.engine?.close();
  }

  private async withEngine(): Promise<SiteEngine> {
    const code = await importAsset<typeof import("./site-engine.ts")>(
      `${this.assets}site-engine.js`,
    );
    return (this.engine ??= new code.SiteEngine(
      this.setting.index,
      this.setting.root,
      this.assets,
    ));
  }

  /** Each page's place in the order that was asked for, if one was. */
  private async placesBy(sort: SiteSearchOptions["sort"] = {}): Promise<number[]> {
    const [key, direction] = Object.entries(sort)[0] ?? [];
    if (!key) return [];
    const path = new Map(Object.entries(this.setting.descriptor.sorts ?? {})).get(key);
    if (!path) throw newError("invalid-option", `No page has the sort key "${key}".`);
    const places = await placesIn(new URL(path, this.setting.index).href);
    return direction === "desc"
      ? places.map((place) => place && places.length + 1 - place)
      : places;
  }

  private withoutModel(
    query: string,
    limit: number,
    prefix: boolean,
    { languages, tagGroups = [] }: Filter,
    ranking: { byMeaning: boolean },
  ) {
    const groups = tagGroups.map((group) => group.join("\n"));
    const search = (): Promise<Pick<SearchResult, "hits" | "corrections">> =>
      this.index
        .search(query, limit, ranking, prefix, languages?.[0], groups)
        // If word vectors fail to load, keywords still answer.
        .catch((error) =>
          ranking.byMeaning ? ((ranking.byMeaning = false), search()) : rethrow(error),
        );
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
}
