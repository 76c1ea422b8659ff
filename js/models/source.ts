// Where a model comes from, and what a folder or URL that the user names turns out to hold.

import { platform } from "#platform";
import { newError } from "../runtime/errors.ts";
import { fetchIfPresent, probe, shown, type RemoteFile } from "./download.ts";
import { HUB } from "./host/types.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import { move } from "../runtime/rpc.ts";
import {
  MANIFEST,
  modelId,
  parseManifest,
  parseObject,
  sha256,
  type ByRole,
  type Manifest,
  type Settings,
} from "./manifest.ts";
import { readSettings, type Use } from "./settings.ts";
import { inOwnWorker } from "./spawner.ts";

/** A model's files as its authors publish them. */
export interface Checkpoint {
  id: string;
  settings: Settings;
  files: ByRole<RemoteFile>;
  mayHaveExternalData?: boolean;
}

/** A folder that `citelet models` wrote. */
export interface Hosted {
  id: string;
  settings: Manifest;
  folder: URL;
}

export type Source = Checkpoint | Hosted;

/** Smallest first; and both runtimes read ONNX. */
const WEIGHTS = [
  "onnx/model_quantized.onnx",
  "model_quantized.onnx",
  "onnx/model.onnx",
  "model.onnx",
  "model.safetensors",
];

/** An ONNX file names its external data by a path, of which no character is a URL's syntax. */
export const externalUrl = (path: string, onnx: URL) =>
  new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, onnx);

export async function findHosted(folder: URL, signal?: AbortSignal): Promise<Hosted | undefined> {
  const url = new URL(MANIFEST, folder);
  const bytes = await fetchIfPresent(url, signal);
  // A fallback page is not always labelled as HTML.
  if (!parseObject(bytes)) return undefined;
  const settings = parseManifest(bytes);
  if (settings) return { id: settings.id, settings, folder };
  throw newError("model-invalid", `${shown(url)} is not a manifest that this version reads.`);
}

/** With what stands for them in the model's id. */
async function findWeights(folder: URL, paths: string[], assets: Assets) {
  for (const url of paths.map((path) => new URL(path, folder))) {
    const response = await probe(url);
    if (!response) continue;
    // Remote weights are known by their URL, so that opening a library does not wait for them.
    if (url.protocol !== "file:") {
      await response.body?.cancel();
      return { file: { url }, marks: [url.href] };
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    const file = { url, size: bytes.length, sha256: await sha256(bytes) };
    const marks = [file.sha256];
    // What is wrong with the file is said when it is installed.
    const names = url.pathname.endsWith(".onnx")
      ? await inOwnWorker(assets, (worker) => worker.externalFiles(move(bytes))).catch(() => [])
      : [];
    for (const name of names) {
      const data = await fetchIfPresent(externalUrl(name, url));
      if (data) marks.push(await sha256(data));
    }
    return { file, marks };
  }
  return undefined;
}

/** A hub's URL ends in `<name>/resolve/<revision>/`. */
function nameFrom(folder: URL): string {
  const last = folder.pathname.replace(/(\/resolve\/[^/]+)?\/$/, "").replace(/.*\//, "");
  return (
    last
      .replace(/(%[0-9a-f]{2}|[^\w.-])+/gi, "-")
      .replace(/^\W+/, "")
      .slice(0, 80) || "model"
  );
}

/** The model in a folder or at a URL: a prepared one, or one laid out as on the Hugging Face hub. */
export async function inspect(
  location: string,
  presetNames: string[],
  assets: Assets,
  use?: Use,
): Promise<Source> {
  const isWeb = /^https?:\/\//i.test(location) && URL.canParse(location);
  const folder = new URL(isWeb ? location.replace(/\/?$/, "/") : platform.resolveAssets(location));
  const hosted = await findHosted(folder);
  if (hosted) return hosted;

  const missing = (file: string) =>
    newError(
      "model-not-found",
      `There is no model at ${shown(folder)}: ${file} is missing. ` +
        `Give ${presetNames.map((name) => `${name}, `).join("")}a folder, or a URL such as ${HUB}OWNER/NAME/resolve/REVISION/.`,
    );
  const pin = async (path: string) => {
    const url = new URL(path, folder);
    const bytes = await fetchIfPresent(url);
    if (!bytes) throw missing(path);
    return [{ url, size: bytes.length, sha256: await sha256(bytes) }, bytes] as const;
  };
  const [config, configBytes] = await pin("config.json");
  const [tokenizer] = await pin("tokenizer.json");
  const { settings, extras } = await readSettings(folder, parseObject(configBytes) ?? {}, use);
  // Exports to ONNX often lack a head, or lose the names of its weights.
  const hasOwnHead = settings.kind === "sparse" || settings.kind === "late-interaction";
  const weights = await findWeights(folder, hasOwnHead ? WEIGHTS.toReversed() : WEIGHTS, assets);
  if (!weights) throw missing("model.safetensors or onnx/model.onnx");
  const files: Checkpoint["files"] = { config, tokenizer, weights: weights.file };
  const marks = [config.sha256, tokenizer.sha256, ...weights.marks];
  for (const [role, path] of Object.entries(extras)) {
    const [file] = await pin(path);
    files[role] = file;
    marks.push(file.sha256);
  }
  const format = weights.file.url.pathname.endsWith(".onnx") ? "onnx" : "safetensors";
  const whole: Settings = { ...settings, format };
  const id = modelId(nameFrom(folder), marks, whole);
  return { id, settings: whole, files, mayHaveExternalData: true };
}
