// The files of a published app.

import { join } from "node:path";
import { isModelId, parseObject } from "../../models/manifest.ts";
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

/** The embedder with this id, and the reranker. `model` says where one is that is not a preset. */
async function modelFiles(id: string, { model, onProgress }: PublishAppOptions) {
  const notHere = newError(
    "model-not-found",
    `The library was embedded with ${id}. Give that model's folder or URL as the model, or publish it keyword-only.`,
  );
  if (!isModelId(id)) throw notHere;
  const { manifests, files } = await hostedModels(
    [model ?? id, RERANKER],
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
export async function appFiles(
  library: { folder: string; modelId?: string; defaultName: string },
  options: PublishAppOptions,
): Promise<OutputFile[]> {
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
    ...(modelId ? await modelFiles(modelId, options) : []),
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
