// A plain static host, with no Range requests and no special headers.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { until } from "./until.js";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` under `prefix`. `pages` adds HTML by path, `fallback` is the HTML for what is
 * missing, and `served` holds each body that was sent, by path.
 */
export async function serveFolder(
  folder,
  { prefix = "/", pages = {}, headers = {}, fallback } = {},
) {
  const served = new Map();
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://host").pathname);
    const file = join(folder, path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
    const stored = path.startsWith(prefix) ? await readFile(file).catch(() => {}) : undefined;
    const body = stored ?? pages[path] ?? fallback;
    if (body === undefined) return response.writeHead(404).end();
    served.set(path, body);
    const type = stored ? (TYPES[extname(file)] ?? "application/octet-stream") : TYPES[".html"];
    response.writeHead(200, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${prefix}`,
    served,
    /** Resolves once nothing new has been asked for in a while. */
    async quiet() {
      let count;
      const isQuiet = () => {
        const before = count;
        count = served.size;
        return count === before;
      };
      await until("requests to stop", isQuiet, { everyMilliseconds: 400 });
    },
    close: () => (server.close().closeAllConnections(), server),
  };
}
