// Node only: puts models in a folder that a site can serve as `models/`.

import { resolve } from "node:path";
import { platform } from "#platform";
import { Catalog, retryIfDamaged, type CatalogOptions } from "./catalog.ts";
import { cacheFolder, folderCache } from "./host/node.ts";
import {
  encodeObject,
  fileOf,
  folderOf,
  isIntact,
  isModelId,
  MANIFEST,
  partsOf,
  type Manifest,
} from "./manifest.ts";
import { DEFAULT_EMBEDDER, RERANKER } from "./presets.ts";
import type { Use } from "./settings.ts";

async function copy(catalog: Catalog, id: string, out: string): Promise<Manifest> {
  const model = (await catalog.find(id)) ?? (await catalog.fetch(id));
  const target = folderCache(() => resolve(out, folderOf(id)));
  for (const part of partsOf(model.manifest)) {
    if (await isIntact(part, await target.get(fileOf(part)))) continue;
    await target.put(fileOf(part), await catalog.readPart(model, part));
  }
  const manifest = encodeObject(model.manifest);
  if (Buffer.compare(manifest, (await target.get(MANIFEST)) ?? new Uint8Array()) !== 0) {
    await target.put(MANIFEST, manifest);
  }
  return model.manifest;
}

/** Downloads what is missing, and puts the models in `out`, by default the cache's own folder. */
export async function prepareModels(
  names: string[] = [DEFAULT_EMBEDDER, RERANKER],
  out: string = cacheFolder(),
  onDownload: CatalogOptions["onDownload"] = () => {},
  use?: Use,
): Promise<{ out: string; manifests: Manifest[] }> {
  const catalog = new Catalog({ assets: platform.resolveAssets(), onDownload });
  const models = await Promise.all(
    names.map(async (name) => (isModelId(name) ? { id: name } : catalog.resolve(name, use))),
  );
  const manifests = [];
  for (const { id } of models) manifests.push(await retryIfDamaged(() => copy(catalog, id, out)));
  return { out: resolve(out), manifests };
}
