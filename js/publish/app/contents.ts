// The files of a published app.

import { join } from "node:path";
import { isModelId, parseObject, untruncated } from "../../models/manifest.ts";
import { RERANKER } from "../../models/presets.ts";
import { newError, toError } from "../../runtime/errors.ts";
import { copies, hostedModels, PACKAGE, visiblePaths } from "../hosting.ts";
import { readIfThere, type OutputFile } from "../output.ts";
import type { PublishAppOptions } from "../../types/publish.ts";

export const LIBRARY = "library/";
const ASSETS = "citelet";
const ASSET_FOLDERS = ["workers/", "wasm/", "pdfjs/", "ocr/"];

const readJson = (folder: string, name: string) => parseObject(readIfThere(join(folder, name)));

const json = (path: string, value: object): OutputFile => ({
  path,
  read: () => Buffer.from(`${JSON.stringify(value, null, 2)}\n`),
  overridesEdits: true,
});

/** The library's models and the reranker. `model` says where an embedder is that is not a preset. */
export async function modelFiles(
  embedder: string,
  sparse: string | undefined,
  { model, onProgress }: PublishAppOptions,
) {
  const { id } = untruncated(embedder);
  const notHere = newError(
    "model-not-found",
    id.startsWith("endpoint:")
      ? "The library was embedded at an endpoint, which visitors lack. Index it with a model that runs on the device, or publish it keyword-only."
      : `The library was embedded with ${id}. Give that model's folder or URL as the model, or publish it keyword-only.`,
  );
  if (!isModelId(id)) throw notHere;
  const { manifests, files } = await hostedModels(
    [model ?? id, RERANKER, ...(sparse ? [sparse] : [])],
    ASSETS,
    onProgress,
  ).catch((error: unknown) => {
    throw toError(error).code === "model-not-found" && !model ? notHere : error;
  });
  if (manifests[0]?.id !== id) throw notHere;
  return files;
}

/**
 * The app, with the library in `folder`, whose vectors are of `modelId`. The files that name others
 * come last. What was added to the two JSON files in `out` is kept.
 */
export function appFiles(
  library: { folder: string; modelId?: string; defaultName: string },
  options: PublishAppOptions,
): OutputFile[] {
  const { folder, modelId, defaultName } = library;
  const { out, originals = false } = options;
  const app = join(PACKAGE, "app");
  const assets = ASSET_FOLDERS.flatMap((name) => visiblePaths(PACKAGE, name));
  const config = readJson(out, "config.json");
  const name = String(options.name || config?.name || defaultName);
  const last = ["config.json", "manifest.webmanifest", "index.html", "sw.js"];
  const others = visiblePaths(app).filter((path) => !last.includes(path));
  const stored = copies(folder, visiblePaths(folder), LIBRARY);
  return [
    ...stored.map((file) => ({ ...file, overridesEdits: true })),
    ...copies(PACKAGE, [...assets, "THIRD-PARTY-LICENSES.txt"], `${ASSETS}/`),
    ...copies(app, others),
    // Without it, GitHub Pages leaves out the files whose names start with an underscore.
    { path: ".nojekyll", read: () => new Uint8Array() },
    json("config.json", { ...config, library: LIBRARY, name, originals, keywordOnly: !modelId }),
    json("manifest.webmanifest", {
      ...readJson(app, "manifest.webmanifest"),
      ...readJson(out, "manifest.webmanifest"),
      name,
      short_name: name,
    }),
    ...copies(app, ["index.html", "sw.js"]),
  ];
}
