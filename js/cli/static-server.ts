// Serves folders to this machine alone.

import { once } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { newError, toFailure } from "../runtime/errors.ts";
import { report } from "./terminal.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
  ".pdf": "application/pdf",
};

type Target =
  | { folder: string; path: string }
  | { json: unknown }
  /** Fetches the file, or a range of it, from elsewhere. */
  | { relay(range?: string): Promise<{ status: number; headers: Headers; bytes: Uint8Array }> };

/** Takes a request's path without its first slash. */
export type Router = (path: string) => Promise<Target | undefined>;

async function respond(
  route: Router,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  // Another site's name can be made to resolve to this machine, and its pages would read the library.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? ""))
    return response.writeHead(403).end();
  if (request.method !== "GET" && request.method !== "HEAD") return response.writeHead(405).end();
  const path = decodeURIComponent(new URL(request.url!, "http://localhost").pathname).slice(1);
  const target = /(^|[\\/])\./.test(path) ? undefined : await route(path || "index.html");
  if (!target) return response.writeHead(404).end();
  const headers = { "cache-control": "no-cache", "x-content-type-options": "nosniff" };
  if ("json" in target) {
    return response
      .writeHead(200, { ...headers, "content-type": TYPES[".json"] })
      .end(JSON.stringify(target.json));
  }
  if ("relay" in target) {
    const reply = await target
      .relay(request.headers.range)
      .catch((error: unknown) => report(toFailure(error).message));
    if (!reply) return response.writeHead(502).end();
    const range = reply.headers.get("content-range");
    if (range) response.setHeader("content-range", range);
    return response
      .writeHead(reply.status, { ...headers, "content-type": "application/octet-stream" })
      .end(reply.bytes);
  }
  const file = join(target.folder, target.path);
  const info = await stat(file);
  if (!info.isFile()) return response.writeHead(404).end();
  const etag = `"${info.size}-${info.mtimeMs}"`;
  if (request.headers["if-none-match"] === etag)
    return response.writeHead(304, { ...headers, etag }).end();
  const type = TYPES[extname(file)] ?? "application/octet-stream";
  // A library's packs are read by range. Any other form of the header may be ignored.
  const [, start = 0, last = -1] =
    /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "")?.map(Number) ?? [];
  const end = Math.min(last, info.size - 1);
  const range = start <= end ? { start, end } : undefined;
  if (range) response.setHeader("content-range", `bytes ${start}-${end}/${info.size}`);
  const length = range ? end + 1 - start : info.size;
  response.writeHead(range ? 206 : 200, {
    ...headers,
    etag,
    "content-type": type,
    "content-length": length,
  });
  return request.method === "HEAD"
    ? response.end()
    : pipeline(createReadStream(file, range), response);
}

/** Resolves to the server's URL. */
export async function listen(port: number, route: Router): Promise<string> {
  const server = createServer((request, response) => {
    respond(route, request, response).catch(() =>
      response.headersSent ? response.destroy() : response.writeHead(404).end(),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    const cause = error.code === "EADDRINUSE" ? "it is in use" : error.message;
    const message = `Could not listen on port ${port}: ${cause}. Pick another with --port.`;
    throw newError("port-unavailable", message);
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
