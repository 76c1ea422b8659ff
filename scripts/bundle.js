// Bundles js/ into pkg/: once for browsers, and once for Node in pkg/node/.

import { readFile, rm, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import { build, transform } from "esbuild";
import { listShipped } from "./shipped.js";

const common = { bundle: true, format: "esm", splitting: true, logLevel: "warning" };
const WORKERS = { engine: "engine", formats: "formats", neural: "models" };
const workerEntries = (suffix) =>
  Object.entries(WORKERS).map(([name, room]) => ({
    in: `js/${room}/worker.ts`,
    out: name + suffix,
  }));

const cssAsText = {
  name: "css-as-text",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    }),
};

const withMeaning = {
  name: "with-meaning",
  setup: (bundler) =>
    bundler.onResolve({ filter: /generated\/search\.js$/ }, () => ({
      path: resolve("js/generated/meaning.js"),
    })),
};

/** undici requires Node's own modules, and an ES module can only import them. */
const requireByImport = {
  name: "require-by-import",
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind, namespace }) => {
      if (kind !== "require-call" || !isBuiltin(path)) return undefined;
      return { path, namespace: namespace === "required" ? "imported" : "required" };
    });
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require("${path}").default;`,
    }));
    bundler.onLoad({ filter: /./, namespace: "imported" }, ({ path }) => ({
      contents: `export { default } from "${path}";`,
    }));
  },
};

for (const folder of ["pkg/node", "pkg/export"]) await rm(folder, { recursive: true, force: true });

const browser = { ...common, platform: "browser", target: "es2022", minify: true };
await build({
  ...browser,
  entryPoints: ["js/widget/site.ts", "js/widget/site-engine.ts", "js/widget/site-stemmers.ts"],
  splitting: false,
  outdir: "pkg",
});
// The same, with the bindings of the search module that reads word vectors.
await build({
  ...browser,
  entryPoints: [{ in: "js/widget/site.ts", out: "site-meaning" }],
  splitting: false,
  plugins: [withMeaning],
  outdir: "pkg",
});
// Not minified, which would drop the comments that keep a user's bundler off its dynamic import.
await build({ ...browser, entryPoints: ["js/widget/search.ts"], minify: false, outdir: "pkg" });
await build({
  ...browser,
  entryPoints: ["js/widget/widget.ts"],
  format: "iife",
  splitting: false,
  plugins: [cssAsText],
  outdir: "pkg",
});
// It runs under Node as it is.
await build({ ...browser, entryPoints: ["js/export/index.ts"], outdir: "pkg/export" });
// Each worker is one file, which a user's bundler can copy under any name.
const whole = { ...browser, splitting: false };
await build({ ...whole, entryPoints: workerEntries(""), outdir: "pkg/workers" });
await build({ ...whole, entryPoints: ["js/index.ts"], outdir: "pkg", plugins: [listShipped] });

await build({
  ...common,
  platform: "node",
  target: "node20",
  plugins: [requireByImport],
  entryPoints: [
    { in: "js/index.ts", out: "index" },
    { in: "js/publish/index.ts", out: "publish" },
    { in: "js/publish/vite.ts", out: "vite" },
    { in: "js/cli/main.ts", out: "cli" },
    ...workerEntries("-worker"),
  ],
  outdir: "pkg/node",
});
await writeFile("pkg/cli.js", '#!/usr/bin/env node\nimport "./node/cli.js";\n', { mode: 0o755 });
