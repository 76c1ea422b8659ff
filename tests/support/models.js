// The model layer is not exported by the package, so its tests bundle it themselves.

import { once } from "node:events";
import { mkdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { citelet } from "./cli.js";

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
  const { Models } = await (layer ??= importInternal("js/models/index.ts"));
  const models = new Models({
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

let prepared;

/** The folder that holds the default models, and the default embedder's own folder and files. */
export function defaultModels() {
  const load = async () => {
    const { json } = await citelet(["models"]);
    const folder = join(json.out, json.models[0].folder);
    const manifest = JSON.parse(await readFile(join(folder, "model.json")));
    const files = {};
    for (const [role, parts] of Object.entries(manifest.files)) {
      const read = ({ sha256 }) => readFile(join(folder, `${sha256.slice(0, 24)}.bin`));
      files[role] = Buffer.concat(await Promise.all(parts.map(read)));
    }
    return { root: json.out, folder, files };
  };
  return (prepared ??= load());
}

/** The default embedder's file at a path on the hub, if it has one there. */
export async function hubFile(path) {
  const role = {
    "config.json": "config",
    "tokenizer.json": "tokenizer",
    "onnx/model_quantized.onnx": "weights",
  }[/^\/Xenova\/all-MiniLM-L6-v2\/resolve\/[0-9a-f]{40}\/(.*)/.exec(path)?.[1]];
  return (await defaultModels()).files[role];
}

/** Serves `handle` on this machine until the test `t` ends, and returns its address. */
export async function listen(t, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}
