// Builds a site's library from nothing, so that its bytes depend on the pages alone. A build has
// nothing else to do, so the engine runs in this thread.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { platform } from "#platform";
import { compiled } from "../../engine/client.ts";
import type { Addition, EngineHost } from "../../engine/protocol.ts";
import init, { buildGraph, Library, Place, reserveMemory } from "../../generated/engine.js";
import type { Models } from "../../models/index.ts";
import { folderOf } from "../../models/manifest.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import { withCachedLibrary } from "../../stores/cache.ts";
import { folderStore } from "../../stores/folder.ts";
import { blobPath, MANIFEST, SEARCH_MANIFEST } from "../../stores/layout.ts";
import { noStore } from "../../stores/none.ts";
import type { Store } from "../../stores/types.ts";
import type { Curation } from "../../types/search.ts";
import type { OutputFile } from "../output.ts";
import { withModels, wordVectorFiles, type WordOptions } from "../word-vectors.ts";

export interface Embedding extends WordOptions {
  model: string;
  /** Keeps the last build's vectors, in a library for each model. */
  cache: string;
}

type Host = Pick<EngineHost, "embed" | "buildGraph">;

async function withLibrary<T>(place: Place, work: (library: Library) => Promise<T>): Promise<T> {
  const library = await Library.open("site", place, () => {});
  return work(library).finally(() => library.free());
}

/** About what indexing takes for each byte of a page's text. */
const BYTES_A_BYTE = 10;

interface Contents {
  pages: Addition[];
  curation?: Curation;
}

async function rebuild(library: Library, { pages, curation = {} }: Contents) {
  reserveMemory(
    Math.min(2 ** 30, BYTES_A_BYTE * pages.reduce((sum, page) => sum + page.document!.length, 0)),
  );
  // The cache has the last build's, whose pages may be gone.
  await library.curate({});
  const outcomes = await library.rebuild(pages);
  await library.curate(curation);
  return outcomes.flatMap((outcome, index) =>
    outcome.state === "failed" ? [{ source: pages[index]!.source, error: outcome.error }] : [],
  );
}

/** The blobs come before the manifest that names them. */
async function contentsOf(library: Library) {
  const files: OutputFile[] = [];
  const add = (path: string, bytes: Uint8Array) => void files.push({ path, read: () => bytes });
  await library.export({
    ...noStore,
    writeBlobs: async (blobs) => blobs.forEach(([id, bytes]) => add(blobPath(id), bytes)),
    writeManifest: async () => add(MANIFEST, library.timelessManifest()),
  } satisfies Store);
  return { files, documents: await library.list({}) };
}

/** `files` end in a manifest. The search box has one of its own. */
function withSearchBox(library: Library, files: OutputFile[]): OutputFile[] {
  const [manifest, blobs] = library.forSearchBox(files.at(-1)!.read());
  const own = blobs.map(([id, bytes]) => ({ path: blobPath(id), read: () => bytes }));
  return [...own, ...files, { path: SEARCH_MANIFEST, read: () => manifest }];
}

async function indexWithVectors(contents: Contents, models: Models, options: Embedding) {
  const { cache, onProgress, wordVectors = true } = options;
  let [embedded, total] = [0, 0];
  const host: Host = {
    async embed(model, purpose, texts) {
      const vectors = await models.embed(model, purpose, texts);
      embedded += texts.length;
      onProgress?.({ step: "embed", done: embedded, total });
      return vectors;
    },
    buildGraph: async (values) => buildGraph(values) as Bytes,
  };
  const model = await models.choose(undefined);
  const folder = join(cache, folderOf(model.id));
  return withCachedLibrary(folder, () =>
    withLibrary(Place.custom(folderStore(folder, randomUUID()), true), async (library) => {
      await library.useModel(model);
      const failed = await rebuild(library, contents);
      total = (await library.status()).pending;
      const upkeep = library.upkeep(host, true);
      await upkeep.run().finally(() => upkeep.free());
      const { files, documents } = await contentsOf(library);
      const added = wordVectors ? await wordVectorFiles(library, models, model, options) : [];
      // They bring their own manifest.
      if (added.length > 0) files.splice(-1, 1, ...added);
      return {
        files: withSearchBox(library, files),
        documents,
        failed,
        embedded,
        wordVectors: added.length > 0,
      };
    }),
  );
}

export async function indexPages(contents: Contents, embedding?: Embedding) {
  if (embedding)
    return withModels(embedding, (models) => indexWithVectors(contents, models, embedding));
  await init({ module_or_path: await compiled(platform.resolveAssets()) });
  return withLibrary(Place.memory(), async (library) => {
    const failed = await rebuild(library, contents);
    const { files, documents } = await contentsOf(library);
    return {
      files: withSearchBox(library, files),
      documents,
      failed,
      embedded: 0,
      wordVectors: false,
    };
  });
}
