// The files of a published app.

import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { platform } from "#platform";
import { CiteletError, toError } from "../../runtime/errors.ts";
import { cacheFolder } from "../../models/host/node.ts";
import * as models from "../../models/manifest.ts";
import { prepareModels } from "../../models/prepare.ts";
import { RERANKER } from "../../models/presets.ts";
import { downloadProgress } from "../../cli/models.ts";
import type { OutputFile } from "../output.ts";

export const LIBRARY = "library";
const ASSET_FOLDERS = ["workers", "wasm", "pdfjs", "ocr"];
const LICENCES = "THIRD-PARTY-LICENSES.txt";

export interface Config {
  name: string;
  originals: boolean;
  keywordOnly: boolean;
}

const copied = (path: string, file: string): OutputFile => ({ path, read: () => readFile(file) });

const json = (path: string, value: object): OutputFile => ({
  path,
  read: async () => Buffer.from(`${JSON.stringify(value, null, 2)}\n`),
  overridesEdits: true,
});

export async function readJson(file: string): Promise<Record<string, unknown>> {
  const bytes = await readFile(file).catch(() => undefined);
  return models.parseObject(bytes && new Uint8Array(bytes)) ?? {};
}

async function filesIn(folder: string, prefix: string): Promise<OutputFile[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name))
    .sort()
    .map((file) => copied(prefix + relative(folder, file).replaceAll(sep, "/"), file));
}

/** The embedder with this id, and the reranker. `location` is for one that is not a preset. */
export async function modelFiles(id: string, location?: string): Promise<OutputFile[]> {
  const prepared: models.Manifest[] = [];
  const notHere = new CiteletError(
    "model-not-found",
    `The library was embedded with ${id}. Give that model's folder or URL with --model, or publish with --keyword-only.`,
  );
  if (!models.isModelId(id)) throw notHere;
  const root = await prepareModels([location ?? id, RERANKER], cacheFolder(), {
    onDownload: downloadProgress(),
    onPrepared: (manifest) => prepared.push(manifest),
  }).catch((error: unknown) => {
    throw toError(error).code === "model-not-found" && !location ? notHere : error;
  });
  if (prepared[0]?.id !== id) throw notHere;
  return prepared.flatMap((manifest) =>
    [...new Set(models.partsOf(manifest).map(models.fileOf)), models.MANIFEST]
      .map((name) => models.folderOf(manifest.id) + name)
      .map((path) => copied(`citelet/models/${path}`, join(root, path))),
  );
}

/** Blobs come before the manifest that names them. */
export async function libraryFiles(folder: string): Promise<OutputFile[]> {
  return (await filesIn(folder, `${LIBRARY}/`)).map((file) => ({ ...file, overridesEdits: true }));
}

/** The files that name others come last. What was added to the two JSON files in `out` is kept. */
export async function appFiles(out: string, config: Config): Promise<OutputFile[]> {
  const pkg = fileURLToPath(platform.resolveAssets());
  const app = join(pkg, "app");
  const assets = await Promise.all(
    ASSET_FOLDERS.map((name) => filesIn(join(pkg, name), `citelet/${name}/`)),
  );
  const last = ["config.json", "manifest.webmanifest", "index.html", "sw.js"];
  return [
    ...assets.flat(),
    copied(`citelet/${LICENCES}`, join(pkg, LICENCES)),
    ...(await filesIn(app, "")).filter(({ path }) => !last.includes(path)),
    // Without it, GitHub Pages leaves out the files whose names start with an underscore.
    { path: ".nojekyll", read: async () => new Uint8Array() },
    json("config.json", {
      ...(await readJson(join(out, "config.json"))),
      library: `${LIBRARY}/`,
      ...config,
    }),
    json("manifest.webmanifest", {
      ...(await readJson(join(app, "manifest.webmanifest"))),
      ...(await readJson(join(out, "manifest.webmanifest"))),
      name: config.name,
      short_name: config.name,
    }),
    ...["index.html", "sw.js"].map((name) => copied(name, join(app, name))),
  ];
}
