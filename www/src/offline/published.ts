// Keeping a published library on the device. Its blobs are otherwise fetched as queries need them.

import { signal } from "@preact/signals";
import { Library } from "citelet";
import { sha256 } from "../hash.ts";
import type { LibraryRecord } from "../state/database.ts";
import { assets } from "../state/settings.ts";
import { scope } from "./offline.ts";
import { cacheName, LATEST, wholeKey } from "./protocol.ts";

const PARALLEL_DOWNLOADS = 6;
const ATTEMPTS = 3;
const MANIFEST_MILLISECONDS = 15_000;

/** The share that is done, while a library is being saved. */
export const saving = signal<number | undefined>(undefined);

/** The service worker keeps nothing from outside this folder. */
export const canBeSaved = ({ id }: LibraryRecord) => id.startsWith(`${scope}library/`);

const folderOf = ({ id }: LibraryRecord) => id.replace(/\/?$/, "/");
const manifestOf = (record: LibraryRecord) => `${folderOf(record)}manifest.citelet`;
const openCache = () => caches.open(cacheName(scope, "library"));
const hashOf = async (response: Response) => sha256(await response.clone().arrayBuffer());

/** Past the service worker's saved copy. */
const latest = (url: string) =>
  navigator.serviceWorker?.controller && url.startsWith(`${scope}library/`)
    ? url.replace(scope, () => scope + LATEST)
    : url;

async function download(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => undefined);
  if (response?.ok && !response.headers.get("content-type")?.includes("html")) return response;
  throw new Error(`The knowledge base is not saved: ${url} could not be loaded.`);
}

const latestManifest = (record: LibraryRecord) =>
  download(latest(manifestOf(record)), {
    cache: "no-cache",
    signal: AbortSignal.timeout(MANIFEST_MILLISECONDS),
  });

/** What tells the host's version from others, unless the host does not give it. */
export const latestVersion = (record: LibraryRecord) =>
  latestManifest(record)
    .then(hashOf)
    .catch(() => undefined);

export async function savedVersion(record: LibraryRecord): Promise<string | undefined> {
  const saved = await (await openCache()).match(wholeKey(manifestOf(record)));
  return saved && hashOf(saved);
}

/** Runs `work` on the host's version, with the manifest that it was opened from. One tab at a time. */
function withLatest(
  record: LibraryRecord,
  work: (library: Library, urls: string[], manifest: Response) => Promise<void>,
) {
  return navigator.locks.request(`citelet-app saving ${record.id}`, async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      // Read now, since its time limit also ends its body.
      const manifest = new Response(await (await latestManifest(record)).arrayBuffer());
      const version = await hashOf(manifest);
      const options = { assets, ...record.options, waitForModels: true };
      const library = await Library.open(new URL(latest(folderOf(record))), options);
      try {
        const urls = (await library.files()).map((path) => folderOf(record) + path);
        if (version !== (await hashOf(await latestManifest(record)))) continue;
        return await work(library, urls, manifest);
      } finally {
        await library.close();
      }
    }
    throw new Error("The knowledge base is being updated. Try again in a moment.");
  });
}

async function dropAllBut(record: LibraryRecord, urls: string[]): Promise<void> {
  const cache = await openCache();
  const kept = new Set([...urls, wholeKey(manifestOf(record))]);
  for (const request of await cache.keys()) {
    const isStale = request.url.startsWith(folderOf(record)) && !kept.has(request.url);
    if (isStale) await cache.delete(request, { ignoreVary: true });
  }
}

async function saveBlobs(library: Library, urls: string[]): Promise<void> {
  const cache = await openCache();
  const saved = new Set((await cache.keys()).map(({ url }) => url));
  const missing = urls.filter((url) => !saved.has(url));
  const waiting = missing.values();
  let done = 0;
  const work = async () => {
    for (const url of waiting) {
      // The service worker would pass over a full quota in silence.
      await cache.put(url, await download(latest(url)));
      saving.value = ++done / missing.length;
    }
  };
  const lanes = Array.from({ length: PARALLEL_DOWNLOADS }, work);
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  // An export checks every blob.
  await library.export().catch(async (error: unknown) => {
    for (const url of missing) await cache.delete(url, { ignoreVary: true });
    throw error;
  });
}

export async function saveForOffline(record: LibraryRecord): Promise<void> {
  saving.value = 0;
  try {
    await withLatest(record, async (library, urls, manifest) => {
      await saveBlobs(library, urls);
      await (await openCache()).put(wholeKey(manifestOf(record)), manifest);
      await dropAllBut(record, urls);
      void navigator.storage.persist();
      // A search fetches the models that it needs. Settings says if one did not come.
      const [first] = (await library.page({ limit: 1 })).documents;
      if (first) await library.search(first.title, { rerank: true, rerankDepth: 2, limit: 1 });
    });
  } finally {
    saving.value = undefined;
  }
}

/** Brings a saved library up to date. Saved or not, what is no longer published leaves the device. */
export async function refreshSaved(record: LibraryRecord, version: string): Promise<void> {
  if (!canBeSaved(record)) return;
  const saved = await savedVersion(record);
  if (!saved) await withLatest(record, (_, urls) => dropAllBut(record, urls));
  else if (saved !== version) await saveForOffline(record);
}
