// The model layer on a page in Chromium, whose host has the default models.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { ASSETS, defaultModels, hubFile, listen, reference } from "./models.js";

const { root } = await defaultModels();
const entryPoints = [fileURLToPath(new URL("../../js/models/index.ts", import.meta.url))];
const [layer] = (await build({ entryPoints, bundle: true, format: "esm", write: false }))
  .outputFiles;

/** A page under /project/. `site.missing` matches the paths that get the host's fallback page. */
export async function openModelPage(t, browser, workerPrefix = "") {
  const site = { requests: [], hubRequests: [], missing: /^$/ };
  const address = await listen(t, async ({ url }, response) => {
    const path = url.replace("/project/", "");
    site.requests.push(path);
    if (site.missing.test(path) || !path.includes("."))
      return response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>");
    const file = path.startsWith("models/") ? join(root, path.slice(7)) : new URL(path, ASSETS);
    const body = path === "layer.js" ? layer.contents : await readFile(file).catch(() => undefined);
    const prefix = path.startsWith("workers/") ? workerPrefix : "";
    response
      .writeHead(
        body ? 200 : 404,
        path.endsWith(".js") ? { "content-type": "text/javascript" } : {},
      )
      .end(prefix ? prefix + body : body);
  });
  const context = await browser.newContext();
  t.after(() => context.close());
  await context.route("https://huggingface.co/**", async (route) => {
    const { pathname } = new URL(route.request().url());
    site.hubRequests.push(pathname);
    if (site.hubIsDown) return route.abort();
    return route.fulfill({
      body: await hubFile(pathname),
      headers: { "access-control-allow-origin": "*" },
    });
  });
  const page = await context.newPage();
  await page.goto(`${address}project/`);

  /** With new models each time, as after a reload. Returns numbers, or the failure. */
  const run = (method, options = {}, texts = reference.passages, times = 1) =>
    page.evaluate(
      async ([method, options, query, passages, times]) => {
        const { Models } = await import(`${location.href}layer.js`);
        const models = new Models({
          assets: location.href,
          waitForDownloads: true,
          onDownload() {},
          ...options,
        });
        const once = async () =>
          method === "rerank"
            ? models.rerank(query, passages)
            : models.embed(await models.choose(), method, passages);
        let work = once();
        while (--times > 0) work = work.then(once);
        return work
          .then(Array.from, ({ code, message }) => ({ code, message }))
          .finally(() => models.close());
      },
      [method, options, reference.query, texts, times],
    );
  const cached = () =>
    page.evaluate(async () =>
      (await (await caches.open("citelet-models")).keys()).map(({ url }) => url),
    );
  return { site, page, run, cached, origin: new URL(address).origin };
}
