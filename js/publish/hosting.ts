// The code and the models that a site or an app hosts, so that its visitors need no other host.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { platform } from "#platform";
import { cacheFolder } from "../models/host/node.ts";
import { fileOf, folderOf, MANIFEST, partsOf } from "../models/manifest.ts";
import { prepareModels } from "../models/prepare.ts";
import { newError } from "../runtime/errors.ts";
import type { OutputFile } from "./output.ts";
import { pathsIn } from "./paths.ts";
import { forDownloads, type OnProgress } from "./progress.ts";

/** The contents of `pkg/`. */
export const PACKAGE = fileURLToPath(platform.resolveAssets());

/** Each of `paths` in the folder `from`, to be written under `prefix`. */
export const copies = (from: string, paths: string[], prefix = ""): OutputFile[] =>
  paths.map((path) => ({ path: prefix + path, read: () => readFileSync(join(from, path)) }));

/** The paths from `root` of the files in its `folder`, without the hidden ones. */
export function visiblePaths(root: string, folder = ""): string[] {
  const paths = pathsIn(join(root, folder)).filter((path) => !basename(path).startsWith("."));
  if (paths.length > 0) return paths.map((path) => folder + path);
  throw newError("asset-missing", `There are no files in ${join(root, folder)}.`);
}

/** Downloads those that the cache lacks. The files go in `models/`, beside the code at `assets`. */
export async function hostedModels(names: string[], assets: string, onProgress?: OnProgress) {
  const { out, manifests } = await prepareModels(names, cacheFolder(), forDownloads(onProgress));
  const paths = manifests.flatMap((manifest) =>
    [...new Set(partsOf(manifest).map(fileOf)), MANIFEST].map(
      (name) => folderOf(manifest.id) + name,
    ),
  );
  return { manifests, files: copies(out, paths, `${assets}/models/`) };
}
