// The model layer is not exported by the package, so its tests bundle it themselves.

import { mkdir, readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = new URL("../../", import.meta.url);
export const ASSETS = new URL("pkg/", root).href;

/** Bundles one of the package's own modules for Node, and imports it. */
export async function importInternal(path) {
  const out = new URL(`node_modules/.cache/citelet/${path.replace(/\W/g, "-")}.js`, root);
  await mkdir(new URL(".", out), { recursive: true });
  await build({
    entryPoints: [fileURLToPath(new URL(path, root))],
    outfile: fileURLToPath(out),
    bundle: true,
    format: "esm",
    platform: "node",
  });
  return import(out);
}

let layer;

/** Models that are closed when the test `t` ends, with `embed` bound to the chosen one. */
export async function openModels(t, options = {}) {
  const { createModels } = await (layer ??= importInternal("js/models/index.ts"));
  const models = createModels({
    assets: ASSETS,
    waitForDownloads: true,
    onDownload() {},
    ...options,
  });
  t.after(() => models.close());
  const identity = await models.choose(undefined);
  const embed = async (purpose, texts) =>
    rows(await models.embed(identity, purpose, texts), texts.length);
  return { models, identity, embed };
}

export function rows(joined, count) {
  const width = joined.length / count;
  return Array.from({ length: count }, (_, row) => joined.subarray(row * width, (row + 1) * width));
}

export function cosine(a, b) {
  const dot = (x, y) => x.reduce((sum, value, index) => sum + value * y[index], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Made by tests/fixtures/models/make-reference.py. */
export const reference = JSON.parse(
  await readFile(new URL("tests/fixtures/models/reference.json", root)),
);

export const referenceVector = (base64) =>
  new Int16Array(new Uint8Array(Buffer.from(base64, "base64")).buffer);
