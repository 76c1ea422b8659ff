// How the engine fetches a library from a host: with the caller's headers, and with a cache for the
// ranges of packs, which a browser's own cache would not keep.

import { blobId } from "./layout.ts";

type HeadersFor = (url: string) => Promise<Record<string, string>>;

const cacheName = (base: string) => `citelet-ranges ${base}`;

/** Node has none, and a browser may refuse it. */
const cacheOf = async (base: string) => globalThis.caches?.open(cacheName(base)).catch(() => {});

export function hostedFetch(base: string, headersFor?: HeadersFor) {
  let opening: ReturnType<typeof cacheOf> | undefined;

  async function send(url: string, init: RequestInit) {
    if (!headersFor) return fetch(url, init);
    // A redirect would take the headers to a host that the caller did not choose.
    const headers = { ...(await headersFor(url)), ...init.headers };
    return fetch(url, { ...init, headers, redirect: "error" });
  }

  return async (url: string, init: RequestInit): Promise<Response> => {
    const range = new Headers(init.headers).get("range");
    const cache = range && (await (opening ??= cacheOf(base)));
    if (!cache) return send(url, init);
    const key = `${url}?${range}`;
    const kept = await cache.match(key).catch(() => {});
    if (kept) return new Response(kept.body, { status: 206 });
    const response = await send(url, init);
    if (response.status !== 206) return response;
    const bytes = await response.arrayBuffer();
    // A cache takes no partial response.
    cache.put(key, new Response(bytes)).catch(() => {});
    return new Response(bytes, { status: 206 });
  };
}

/** Drops the ranges of all blobs, or of all but those that `needed` gives. */
export async function forgetRanges(base: string, needed?: () => string[]): Promise<void> {
  if (!(await globalThis.caches?.has(cacheName(base)))) return;
  if (!needed) return void (await caches.delete(cacheName(base)));
  const [cache, ids] = [await caches.open(cacheName(base)), new Set(needed())];
  for (const key of await cache.keys())
    if (!ids.has(blobId(new URL(key.url).pathname.split("/").pop()!)!)) await cache.delete(key);
}
