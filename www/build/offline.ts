// Writes the service worker, with the hash of every file that makes up this version of the app.

import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { build } from "esbuild";
import type { Plugin } from "vite";
import { HOSTS_OWN, type OfflineFile, type Part } from "../src/offline/protocol.ts";

/** The folders of the package that the app loads at run time. Models have a cache of their own. */
const ASSET_FOLDERS = ["workers", "wasm", "pdfjs", "ocr"];

function partOf(path: string): Part {
  if (/^citelet\/ocr\/.*\.traineddata/.test(path)) return "ocr-language";
  if (path.startsWith("citelet/ocr/")) return "ocr";
  if (path === "citelet/wasm/tract.wasm") return "tract";
  // One serves a few unusual models, and the others the site widget.
  return /^citelet\/wasm\/(tokenizer|search|meaning|stemmers)\.wasm$/.test(path) ? "rare" : "app";
}

async function describe(folder: string, prefix: string): Promise<OfflineFile[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  // Many hosts do not serve hidden files.
  const files = entries.filter((entry) => entry.isFile() && !/^(\.|LICENSE)/.test(entry.name));
  return Promise.all(
    files.map(async (entry) => {
      const file = join(entry.parentPath, entry.name);
      const path = prefix + relative(folder, file).replaceAll(sep, "/");
      const bytes = await readFile(file);
      const hash = createHash("sha256").update(bytes).digest("hex");
      return { path, hash, bytes: bytes.length, part: partOf(path) };
    }),
  );
}

export function offline(worker: string, pkg: string): Plugin {
  return {
    name: "citelet-offline",
    async writeBundle({ dir = "" }) {
      const lists = await Promise.all([
        describe(dir, ""),
        ...ASSET_FOLDERS.map((name) => describe(join(pkg, name), `citelet/${name}/`)),
      ]);
      const files = lists
        .flat()
        .filter(({ path }) => !HOSTS_OWN.includes(path))
        .sort((a, b) => (a.path < b.path ? -1 : 1));
      await build({
        entryPoints: [worker],
        outfile: join(dir, "sw.js"),
        bundle: true,
        minify: true,
        target: "es2022",
        banner: { js: `const FILES = ${JSON.stringify(files)};` },
      });
    },
  };
}
