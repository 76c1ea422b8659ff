import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cacheFolder } from "../../models/host/node.ts";
import { partsOf, sizeOf } from "../../models/manifest.ts";
import { DEFAULT_EMBEDDER, findPreset } from "../../models/presets.ts";
import { checkSite } from "../../options/publish.ts";
import { newError, toError, type Failure } from "../../runtime/errors.ts";
import { DESCRIPTOR, type Descriptor } from "../../stores/descriptor.ts";
import { writeFailure } from "../../stores/file-errors.ts";
import { MANIFEST } from "../../stores/layout.ts";
import { copies, hostedModels, PACKAGE, visiblePaths } from "../hosting.ts";
import { writeOutput } from "../output.ts";
import { expectFolder, pathWithin } from "../paths.ts";
import type { BuildSiteOptions, BuildSiteResult } from "../../types/publish.ts";
import { filtersOf, languageFilters, tagLanguages } from "./facets.ts";
import { indexPages, type Embedding } from "./indexing.ts";
import { inject } from "./inject.ts";
import { INDEX_FOLDER, readSite } from "./pages.ts";
import { sortFiles } from "./sorting.ts";

/** Pages name these, so they have fixed names. They only load the rest. */
const ENTRIES = ["widget.js", "search.js"];
const SEARCH_CODE = ["site.js", "wasm/search.wasm"];
/** What an earlier build may have left: code, blobs, and a file that it was killed in writing. */
const OWN_NAMES = /^(assets-[0-9a-f]{16}\/|blobs\/[0-9a-f]{32}\.citelet$)|\.citelet-.{36}\.part$/;

/** What Cloudflare Pages takes on its free plan. */
const HOST_FILES = 20_000;

function limitsPassed(own: number, ours: number): Failure[] {
  if (own + ours <= HOST_FILES) return [];
  const cause =
    own > HOST_FILES
      ? "The site is over that by itself."
      : "Host citelet/ elsewhere, and name its address in the element's index attribute.";
  const message = `The site has ${own} files and its search ${ours}, which is more than the ${HOST_FILES} that Cloudflare Pages takes on its free plan. ${cause}`;
  return [{ code: "many-files", message }];
}

function embeddingOf(site: string, options: BuildSiteOptions): Embedding {
  const { model = DEFAULT_EMBEDDER, runtime, workers, wordVectors, onProgress } = options;
  const own = createHash("sha256").update(site).digest("hex").slice(0, 12);
  const cache = resolve(options.cache ?? join(dirname(cacheFolder()), "sites", own));
  if (pathWithin(site, cache) !== undefined)
    throw newError("usage", "The cache must be outside the site, or it would be published.");
  const isPortable = options.cache !== undefined;
  return { cache, isPortable, model, runtime, workers, wordVectors, onProgress };
}

/** The code that a visitor may come to need. Its folder's name is its hash, so no cache mixes two. */
function assetsFor(model: string | undefined, needsExtras: boolean) {
  const modules = ["stemmers", "engine"];
  if (model) modules.push("neural", "neural-relaxed", "tokenizer");
  if (model && !findPreset(model)) modules.push("tract");
  const wasm = modules.map((name) => `wasm/${name}.wasm`);
  const paths = [
    "index.js",
    "site-engine.js",
    "site-stemmers.js",
    ...visiblePaths(PACKAGE, "workers/"),
    ...wasm,
  ];
  // Only a site that has word vectors, curation or sort keys pays for the code that reads them.
  const search = needsExtras ? ["site-meaning.js", "wasm/meaning.wasm"] : SEARCH_CODE;
  const renamed = copies(PACKAGE, search).map((file, at) => ({ ...file, path: SEARCH_CODE[at]! }));
  const [files, hash] = [[...renamed, ...copies(PACKAGE, paths)], createHash("sha256")];
  for (const file of files) hash.update(file.read());
  const folder = `assets-${hash.digest("hex").slice(0, 16)}`;
  return { folder, files: files.map((file) => ({ ...file, path: `${folder}/${file.path}` })) };
}

async function build(folder: string, given: BuildSiteOptions): Promise<BuildSiteResult> {
  const options = checkSite(given);
  expectFolder(folder, "not-found");
  const site = resolve(folder);
  const out = join(site, INDEX_FOLDER);
  const has = (name: string) => existsSync(join(out, name));
  if (has(MANIFEST) && !has(DESCRIPTOR) && !has("widget.js")) {
    const message = `${out} holds a library that is not a site's index. Move it first.`;
    throw newError("library-exists", message);
  }
  const embedding = options.embed ? embeddingOf(site, options) : undefined;

  const { pages, skipped, failed: unread, others, sortKeys } = await readSite(site);
  const [languages, { curation }] = [tagLanguages(pages), options];
  const { documents, embedded, wordVectors, failed, files } = await indexPages(
    { pages, curation },
    embedding,
  );
  const indexed = new Set(documents.map(({ source }) => source));
  const sorts = sortFiles(
    [...sortKeys].filter(([source]) => indexed.has(source)).map(([, keys]) => keys),
  );
  const isCurated = Boolean(curation?.synonyms?.length || curation?.pins?.length);
  const assets = assetsFor(embedding?.model, wordVectors || isCurated || sorts.size > 0);
  const models =
    embedding && (await hostedModels([embedding.model], assets.folder, options.onProgress));
  const descriptor: Descriptor = {
    assets: assets.folder,
    filters: filtersOf(documents),
    languages: languageFilters(languages, documents),
    hasMeta: documents.some(({ metadata }) => Object.keys(metadata).length > 0),
    hasWordVectors: wordVectors || undefined,
    sorts:
      sorts.size > 0
        ? Object.fromEntries([...sorts].map(([key, { path }]) => [key, path]))
        : undefined,
    modelBytes: models && sizeOf(models.manifests.flatMap(partsOf)),
  };
  // The descriptor switches visitors to the new build, so it comes last.
  const output = [
    ...assets.files,
    ...(models?.files ?? []),
    ...sorts.values(),
    ...files,
    ...copies(PACKAGE, ENTRIES),
  ];
  output.push({ path: DESCRIPTOR, read: () => Buffer.from(JSON.stringify(descriptor)) });
  try {
    writeOutput(out, output, OWN_NAMES);
    const shown = [...pages, ...skipped.filter(({ reason }) => reason !== "redirect")].map(
      ({ source }) => source,
    );
    if (options.inject)
      inject(site, shown, options.inject === true ? "" : options.inject, options.base);
  } catch (error) {
    throw writeFailure(out, error);
  }
  const chunks = documents.reduce((sum, document) => sum + document.chunks, 0);
  const failures = [...unread, ...failed];
  const warnings = limitsPassed(
    pages.length + skipped.length + unread.length + others.length,
    output.length,
  );
  const counts = { pages: documents.length, chunks, embedded, files: output.length };
  return { out, ...counts, wordVectors, skipped, failures, warnings };
}

/**
 * Indexes the built site in `folder`, and writes the index and the search widget to its `citelet/`.
 * The same pages give the same bytes. Rejects with a `CiteletError`.
 */
export function buildSite(folder: string, options?: BuildSiteOptions): Promise<BuildSiteResult> {
  return build(folder, options ?? {}).catch((error) => Promise.reject(toError(error)));
}
