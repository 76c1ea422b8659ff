// The service worker. It serves a file of the app only if it has the hash that this version
// lists, so old and new files never mix. It leaves every other origin alone.

import { sha256 } from "../hash.ts";
import {
  cacheKey,
  cacheName,
  HOSTS_OWN,
  LATEST,
  wholeKey,
  type OfflineFile,
  type WorkerRequest,
} from "./protocol.ts";

// TypeScript's own service worker types cannot be loaded beside the DOM's.
interface Lasting {
  waitUntil(work: Promise<unknown>): void;
}
interface Events {
  install: Lasting;
  activate: Lasting;
  fetch: Lasting & { request: Request; respondWith(response: Promise<Response>): void };
  message: MessageEvent<WorkerRequest>;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof Events>(
    type: Type,
    listener: (event: Events[Type]) => void,
  ): void;
};
declare const FILES: OfflineFile[];

const PARALLEL_DOWNLOADS = 6;
/** A judgement: after this long, a file that is on the device is better than more waiting. */
const PATIENCE_MILLISECONDS = 3000;
const STALL_MILLISECONDS = 30_000;
const { scope } = self.registration;
const filesByPath = new Map(FILES.map((file) => [file.path, file]));
const sleep = (milliseconds: number) => new Promise<void>((wake) => setTimeout(wake, milliseconds));
const openFiles = () => caches.open(cacheName(scope, "files"));

async function download(file: OfflineFile): Promise<Response> {
  // The browser's own cache is tried first, and may hold an older version.
  for (const cache of ["default", "reload"] as const) {
    const response = await fetch(scope + file.path, { cache });
    const bytes = await response.arrayBuffer();
    if (!response.ok || (await sha256(bytes)) !== file.hash) continue;
    const headers = new Headers(response.headers);
    for (const name of ["content-encoding", "content-length", "vary"]) headers.delete(name);
    return new Response(bytes, { headers });
  }
  throw new Error(`${file.path} on the host is not of this version of the app`);
}

async function install(): Promise<void> {
  const cache = await openFiles();
  const keys = (await cache.keys()).map(({ url }) => url);
  const saved = new Set(keys);
  // What was available offline stays so after an update.
  const used = new Set(keys.map((key) => key.replace(/\?.*/, "")));
  const queue = FILES.filter(
    (file) =>
      (file.part === "app" || used.has(scope + file.path)) && !saved.has(cacheKey(scope, file)),
  );
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      await cache.put(cacheKey(scope, file), await download(file));
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, work));
}

async function activate(): Promise<void> {
  const cache = await openFiles();
  const current = new Set(FILES.map((file) => cacheKey(scope, file)));
  const stale = (await cache.keys()).filter(({ url }) => !current.has(url));
  await Promise.all(stale.map((request) => cache.delete(request)));
  await self.clients.claim();
}

async function serveFile(file: OfflineFile): Promise<Response> {
  const cache = await openFiles();
  const saved = await cache.match(cacheKey(scope, file));
  if (saved) return saved;
  try {
    const response = await download(file);
    // A full quota must not keep the file from the page.
    await cache.put(cacheKey(scope, file), response.clone()).catch(() => {});
    return response;
  } catch {
    self.registration.update().catch(() => {});
    return Response.error();
  }
}

const openLibrary = () => caches.open(cacheName(scope, "library"));

/** Some hosts answer for a missing file, or for a visitor who must sign in, with 200 and a page. */
const isSound = ({ status, headers }: Response) =>
  status === 200 && !headers.get("content-type")?.includes("html");

/** What is sound is kept. */
async function fromHost(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => Response.error());
  if (isSound(response)) await (await openLibrary()).put(url, response.clone()).catch(() => {});
  return response;
}

/** Past the browser's cache, where a request that has stalled would hold up the next for the file. */
const latest = (url: string) =>
  fromHost(url, { cache: "no-store", signal: AbortSignal.timeout(STALL_MILLISECONDS) });

/** For the host's own files and a published library. */
async function servePublished(path: string, mode: RequestCache, event: Lasting): Promise<Response> {
  const url = scope + path.replace(new RegExp(`^${LATEST}`), "");
  const cache = await openLibrary();
  const saved = await cache.match(url, { ignoreVary: true });
  // A blob is named by its content, so it never changes.
  if (/[0-9a-f]{16,}[^/]*$/.test(url))
    return saved && mode !== "reload" ? saved : fromHost(url, { cache: mode });
  if (path.startsWith(LATEST)) return latest(url);

  // A library that is saved whole opens at once. The page then looks for a newer one.
  const whole = await cache.match(wholeKey(url));
  if (whole) return whole;
  const fetching = latest(url);
  if (!saved) return fetching;
  event.waitUntil(fetching);
  if (await cache.match(wholeKey(`${scope}library/manifest.citelet`))) return saved;
  const response = await Promise.race([fetching, sleep(PATIENCE_MILLISECONDS)]);
  if (response && isSound(response)) return response;
  // A host that refuses the library is heard. Without its config, the app would show an empty one.
  const isRefusal = response && response.status > 0 && response.status < 500;
  return isRefusal && !HOSTS_OWN.includes(path) ? response : saved;
}

/** For a library that is served as it is stored. Part of a pack is not kept. */
async function serveRange(request: Request, path: string, start: number, last: number) {
  const url = scope + path.replace(new RegExp(`^${LATEST}`), "");
  const saved = await (await openLibrary()).match(url, { ignoreVary: true });
  if (!saved) return fetch(url, { headers: request.headers, cache: "no-store" });
  return new Response((await saved.blob()).slice(start, last + 1), { status: 206 });
}

self.addEventListener("install", (event) => {
  const own = HOSTS_OWN.map((path) => latest(scope + path));
  event.waitUntil(Promise.all([install(), ...own]));
});

self.addEventListener("activate", (event) => event.waitUntil(activate()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  const file = filesByPath.get(path);
  if (file) event.respondWith(serveFile(file));
  else if (HOSTS_OWN.includes(path) || path.startsWith("library/") || path.startsWith(LATEST)) {
    const range = /^bytes=(\d+)-(\d+)$/.exec(request.headers.get("range") ?? "");
    if (range) event.respondWith(serveRange(request, path, Number(range[1]), Number(range[2])));
    else event.respondWith(servePublished(path, request.cache, event));
  }
});

self.addEventListener("message", ({ data, ports }) => {
  if (data.type === "activate") void self.skipWaiting();
  else ports[0]?.postMessage(FILES);
});
