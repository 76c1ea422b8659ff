// Builds a site's library from nothing, so that its bytes depend on the pages alone. A build has
// nothing else to do, so the engine runs in this thread.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { platform } from "#platform";
import { compiled } from "../../engine/client.ts";
import type { Addition, EngineHost, EngineStatus, Outcome } from "../../engine/protocol.ts";
import init, { buildGraph, Library, Place } from "../../generated/engine.js";
import { createModels } from "../../models/index.ts";
import { folderOf } from "../../models/manifest.ts";
import { withCachedLibrary } from "../../stores/cache.ts";
import { folderStore } from "../../stores/folder.ts";
import type { Store } from "../../stores/types.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import type { AddResult, DocumentInfo } from "../../types/documents.ts";
import type { Download, ModelOptions } from "../../types/library.ts";

export interface Embedding extends ModelOptions {
  /** Keeps the last build's vectors, in a library for each model. */
  cache: string;
  onDownload(download: Download | undefined): void;
  onProgress(done: number, total: number): void;
}

export interface Indexed {
  documents: DocumentInfo[];
  failed: AddResult["failed"];
  /** How many texts had no vector in the cache. */
  embedded: number;
  model?: string;
}

async function withLibrary<T>(place: Place, work: (library: Library) => Promise<T>): Promise<T> {
  const library = await Library.open("site", place, () => {});
  return work(library).finally(() => library.free());
}

async function rebuild(library: Library, pages: Addition[]): Promise<AddResult["failed"]> {
  const outcomes: Outcome[] = await library.rebuild(pages);
  return outcomes.flatMap((outcome, index) =>
    outcome.state === "failed" ? [{ source: pages[index]!.source, error: outcome.error }] : [],
  );
}

async function copy(library: Library, out: Store): Promise<DocumentInfo[]> {
  const writeManifest = () => out.writeManifest(library.timelessManifest() as Bytes);
  await library.export({ ...out, writeManifest });
  return library.list({});
}

async function indexWithVectors(
  pages: Addition[],
  out: Store,
  embedding: Embedding,
): Promise<Indexed> {
  const models = createModels({
    ...embedding,
    assets: platform.resolveAssets(),
    waitForDownloads: true,
  });
  let [embedded, total] = [0, 0];
  const host: Pick<EngineHost, "embed" | "buildGraph"> = {
    async embed(model, purpose, texts) {
      const vectors = await models.embed(model, purpose, texts);
      embedding.onProgress((embedded += texts.length), total);
      return vectors;
    },
    buildGraph: async (values) => buildGraph(values) as Bytes,
  };
  try {
    const model = await models.choose(undefined);
    const cache = join(embedding.cache, folderOf(model.id));
    const attempt = () =>
      withLibrary(Place.custom(folderStore(cache, randomUUID()), true), async (library) => {
        await library.useModel(model);
        const failed = await rebuild(library, pages);
        total = ((await library.status()) as EngineStatus).pending;
        await library.embedPending(host, () => false);
        await library.tidy();
        while (await library.buildGraph(host));
        return { documents: await copy(library, out), failed, embedded, model: model.id };
      });
    return await withCachedLibrary(cache, attempt);
  } finally {
    models.close();
  }
}

export async function indexPages(
  pages: Addition[],
  out: Store,
  embedding?: Embedding,
): Promise<Indexed> {
  await init({ module_or_path: await compiled(platform.resolveAssets()) });
  if (embedding) return indexWithVectors(pages, out, embedding);
  return withLibrary(Place.memory(), async (library) => {
    const failed = await rebuild(library, pages);
    return { documents: await copy(library, out), failed, embedded: 0 };
  });
}
