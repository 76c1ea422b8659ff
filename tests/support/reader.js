// The reader is no part of the public API, so tests bundle it themselves. Its workers and wasm
// are those in pkg/.

import { mkdir, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = new URL("../../", import.meta.url);
export const ASSETS = new URL("pkg/", ROOT).href;

const ENTRY = `
  import { loadFormats } from "./js/formats/module.ts";
  import { toJson } from "./js/generated/formats.js";
  export { createReader } from "./js/formats/index.ts";
  export async function decode(assets, document) {
    await loadFormats(assets);
    return JSON.parse(toJson(document, true));
  }`;

export async function bundleReader(platform) {
  const stdin = { contents: ENTRY, resolveDir: fileURLToPath(ROOT) };
  const { outputFiles } = await build({
    stdin,
    platform,
    bundle: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

export async function importReader() {
  const file = new URL("test-results/reader.js", ROOT);
  await mkdir(new URL(".", file), { recursive: true });
  await writeFile(file, await bundleReader("node"));
  const { createReader, decode } = await import(file.href);
  /** All that `reader` makes of a file: `{ path, error }` or `{ path, ...document }`. */
  async function readAll(reader, path, bytes, options = {}) {
    const results = [];
    for await (const parsed of reader.parse(path, new Uint8Array(Buffer.from(bytes)), options)) {
      results.push(
        parsed.error ? parsed : { path: parsed.path, ...(await decode(ASSETS, parsed.document)) },
      );
    }
    return results;
  }
  return { createReader, readAll };
}
