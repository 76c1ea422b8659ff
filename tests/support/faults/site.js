// A page with the package on it, whose every write to IndexedDB the test decides on.

import { readFile } from "node:fs/promises";
import { ASSETS, listen } from "../models.js";

const PAGE = `<!doctype html><script type="module">
  import { Library } from "/index.js";
  import * as uses from "/faults/library.js";
  Object.assign(window, { Library }, uses);
</script>`;

/**
 * `site.onWrite(kind)` may return the name of an error, or a promise that holds the write up.
 * `site.saved` collects what the page sends to /saved/. `files` are served besides the package.
 */
export async function serveWatched(t, files = {}) {
  const site = { onWrite() {}, saved: [], openTab };
  async function bodyOf(path) {
    const [, first, rest] = /^\/(\w*)\/?(.*)/.exec(path);
    if (first === "write") return (await site.onWrite(rest)) ?? "";
    if (first === "saved") return site.saved.push(rest) && "";
    if (first === "faults") return readFile(new URL(rest, import.meta.url));
    const file = files[path] ?? (await readFile(new URL(`.${path}`, ASSETS)));
    return /^\/workers\/(engine|neural)\.js/.test(path)
      ? `import "/faults/watch-database.js";${file}`
      : file;
  }
  site.url = await listen(t, async ({ url }, response) => {
    const body = url === "/" ? PAGE : await bodyOf(url).catch(() => undefined);
    const type = url === "/" ? "text/html" : url.endsWith(".js") ? "text/javascript" : "text/plain";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body);
  });

  async function openTab(context) {
    const page = await context.newPage();
    await page.goto(site.url);
    return page;
  }
  return site;
}

/** Resolves when the page reaches the `count`th write of a kind, which then waits for ever. */
export function holdAt(site, { kind, count }, letThrough = false) {
  return new Promise((resolve) => {
    site.onWrite = (other) => {
      if (other !== kind || --count !== 0) return undefined;
      resolve(true);
      return letThrough ? undefined : new Promise(() => {});
    };
  });
}
