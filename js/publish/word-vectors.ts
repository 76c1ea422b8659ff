// Adds word vectors to a library that is to be hosted. The engine runs in this thread.

import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { platform } from "#platform";
import { compiled } from "../engine/client.ts";
import type { ModelIdentity } from "../generated/core.ts";
import init, { generalWords, Library, Place } from "../generated/engine.js";
import { cacheFolder } from "../models/host/node.ts";
import { Models } from "../models/index.ts";
import { folderOf } from "../models/manifest.ts";
import { folderStore } from "../stores/folder.ts";
import { blobPath, MANIFEST } from "../stores/layout.ts";
import type { BuildOptions } from "../types/publish.ts";
import type { OutputFile } from "./output.ts";
import { forDownloads } from "./progress.ts";
import { WordCache, type Vectors } from "./word-cache.ts";

export interface WordOptions extends BuildOptions {
  /** A folder that keeps the vectors of the library's own words. */
  cache?: string;
  /** It keeps the general words too, since it may be all that outlasts this machine. */
  isPortable?: boolean;
}

/** Runs `work` with the engine loaded, and the models that a build asks for. */
export async function withModels<T>(options: BuildOptions, work: (models: Models) => Promise<T>) {
  const assets = platform.resolveAssets();
  await init({ module_or_path: await compiled(assets) });
  const { model, runtime, workers, onProgress } = options;
  const onDownload = forDownloads(onProgress);
  const models = new Models({
    model,
    runtime,
    workers,
    assets,
    waitForDownloads: true,
    onDownload,
  });
  return work(models).finally(() => models.close());
}

/** The blobs to add, and then the manifest that names them. None where they would be of no use. */
export async function wordVectorFiles(
  library: Library,
  models: Models,
  model: ModelIdentity,
  { cache, isPortable, onProgress }: WordOptions,
): Promise<OutputFile[]> {
  const general = generalWords(await models.vocabulary(model));
  const name = `${folderOf(model.id).slice(0, -1)}.words`;
  const shared = new WordCache(join(dirname(cacheFolder()), "words"), name);
  const own = cache === undefined ? undefined : new WordCache(cache, name);
  const known: Vectors = new Map([...(await shared.read()), ...((await own?.read()) ?? [])]);
  const used: Vectors = new Map();

  async function embed(_: unknown, purpose: "query", words: string[]) {
    const missing = words.filter((word) => !known.has(word));
    const values = await models.embed(model, purpose, missing);
    const width = values.length / missing.length;
    missing.forEach((word, at) => known.set(word, values.slice(at * width, (at + 1) * width)));
    const size = known.get(words[0]!)!.length;
    const joined = new Float32Array(size * words.length);
    words.forEach((word, at) => {
      used.set(word, known.get(word)!);
      joined.set(known.get(word)!, at * size);
    });
    if (missing.length > 0)
      onProgress?.({ step: "words", done: used.size, total: Math.max(used.size, general.length) });
    return joined;
  }

  const [manifest, blobs] = (await library.wordVectors(general, { embed })) ?? [];
  if (!manifest || !blobs) return [];
  const generalSet = new Set(general);
  await shared.keep(new Map([...used].filter(([word]) => generalSet.has(word))));
  await own?.keep(new Map([...used].filter(([word]) => isPortable || !generalSet.has(word))));
  const files = blobs.map(([id, bytes]) => ({ path: blobPath(id), read: () => bytes }));
  return [...files, { path: MANIFEST, read: () => manifest }];
}

/** For a copy that `Library.publish` has just written, and that nothing else reads yet. */
export function addWordVectors(folder: string, options: WordOptions): Promise<boolean> {
  return withModels(options, async (models) => {
    const place = Place.custom(folderStore(folder, randomUUID()), false);
    const library = await Library.open("copy", place, () => {});
    try {
      const { model } = await library.status();
      if (!model) return false;
      // This tells the catalog where a model is that is no preset.
      await models.choose(model);
      const files = await wordVectorFiles(library, models, model, options);
      for (const { path, read } of files) {
        await mkdir(dirname(join(folder, path)), { recursive: true });
        await writeFile(join(folder, path), read());
      }
      return files.length > 0;
    } finally {
      library.free();
    }
  });
}
