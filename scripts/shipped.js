// An esbuild plugin that fills in js/runtime/platform/shipped.ts. It runs once the files it lists are built.

import { readdir, stat } from "node:fs/promises";

const FOLDERS = ["workers", "wasm", "pdfjs", "ocr"];
/** The site search's modules, licences, and what only the app's page renderer uses. */
const NOT_LOADED = /\/(\.|LICENSE|(search|meaning|stemmers)\.wasm$|.*_nowasm_fallback\.js$)/;
/** Vite would turn a smaller file into a data: URL in the script. */
const INLINED_BYTES = 4096;

async function entriesOf(folder) {
  const entries = [];
  for (const name of (await readdir(`pkg/${folder}`, { recursive: true })).sort()) {
    const path = `${folder}/${name}`;
    const info = await stat(`pkg/${path}`);
    if (!info.isFile() || NOT_LOADED.test(path)) continue;
    const url = `./${path}${info.size < INLINED_BYTES ? "?no-inline" : ""}`;
    entries.push(`"${path}": href(new URL("${url}", import.meta.url))`);
  }
  return entries;
}

export const listShipped = {
  name: "list-shipped",
  setup(plugin) {
    plugin.onLoad({ filter: /platform[\\/]shipped\.ts$/ }, async () => ({
      // Up to Vite 7, the dev server moves the script to its cache, and not the files that it names.
      contents: `
        const href = (url) => url.href.replace("/node_modules/.vite/deps/", "/node_modules/citelet/pkg/");
        export const shipped = () => ({ ${(await Promise.all(FOLDERS.map(entriesOf))).flat()} });`,
    }));
  },
};
