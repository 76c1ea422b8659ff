import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { listen } from "./models.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/**
 * A plain static host with `folder` under /project/. `paths` records what was asked for, `headers`
 * go on every file, and a request for a path that `drops` matches loses its connection. `instead`, if
 * set, answers every request.
 */
export async function hostFolder(t, folder, headers = {}) {
  const host = { paths: [], headers, drops: undefined };
  const origin = await listen(t, async ({ url }, response) => {
    const { pathname } = new URL(url, "http://host");
    const path = pathname.replace(/^\/project\//, "") || "index.html";
    if (host.instead) return host.instead(response);
    if (host.drops?.test(path)) return response.destroy();
    host.paths.push(path);
    const body = !path.startsWith("/") && (await readFile(join(folder, path)).catch(() => {}));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type, ...host.headers }).end(body || "");
  });
  return Object.assign(host, { url: `${origin}project/` });
}
