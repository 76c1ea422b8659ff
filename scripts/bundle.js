// Bundles js/ into pkg/: once for browsers, and once for Node in pkg/node/.

import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build, transform } from "esbuild";

const common = { bundle: true, format: "esm", splitting: true, logLevel: "warning" };
const workers = (await readdir("js/workers"))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replace(/\.ts$/, ""));
const workerEntries = (suffix) =>
  workers.map((name) => ({ in: `js/workers/${name}.ts`, out: `${name}${suffix}` }));

const cssAsText = {
  name: "css-as-text",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    }),
};

await Promise.all(
  ["pkg/workers", "pkg/node"].map((dir) => rm(dir, { recursive: true, force: true })),
);

const browser = { ...common, platform: "browser", target: "es2022", minify: true };
await build({ ...browser, entryPoints: ["js/index.ts"], splitting: false, outdir: "pkg" });
await build({
  ...browser,
  entryPoints: ["js/widget/search.ts", "js/widget/site.ts"],
  splitting: false,
  outdir: "pkg",
});
await build({
  ...browser,
  entryPoints: ["js/widget/widget.ts"],
  format: "iife",
  splitting: false,
  plugins: [cssAsText],
  outdir: "pkg",
});
await build({ ...browser, entryPoints: workerEntries(""), outdir: "pkg/workers" });

await build({
  ...common,
  platform: "node",
  target: "node20",
  entryPoints: [
    { in: "js/index.ts", out: "index" },
    { in: "js/cli/main.ts", out: "cli" },
    ...workerEntries("-worker"),
  ],
  outdir: "pkg/node",
});
await writeFile("pkg/cli.js", '#!/usr/bin/env node\nimport "./node/cli.js";\n', { mode: 0o755 });
