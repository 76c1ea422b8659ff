import { newError, toFailure } from "../../runtime/errors.ts";
import { HUB, type ModelCache, type ModelHost } from "./types.ts";
import type { Bytes } from "../../runtime/rpc.ts";

const CACHE_NAME = "citelet-models";

/** Stands in where the Cache API is refused, as in some private windows. */
const inMemory = new Map<string, Bytes>();

async function open(): Promise<Cache | undefined> {
  try {
    return await caches.open(CACHE_NAME);
  } catch {
    return undefined;
  }
}

// Keys must be http(s) URLs. They are never fetched, and `.invalid` could not be.
const keyOf = (path: string) => `https://models.citelet.invalid/${path}`;

const cache: ModelCache = {
  async get(path) {
    try {
      const response = await (await open())?.match(keyOf(path));
      return response ? new Uint8Array(await response.arrayBuffer()) : inMemory.get(path)?.slice();
    } catch {
      // An entry that cannot be read is fetched again.
      return undefined;
    }
  },

  async put(path, bytes) {
    const store = await open();
    if (!store) return void inMemory.set(path, bytes.slice());
    try {
      await store.put(keyOf(path), new Response(bytes));
    } catch (error) {
      if ((error as Error).name === "QuotaExceededError") {
        throw newError(
          "quota-exceeded",
          "The browser has no room left to store the model. Free some space, then try again.",
        );
      }
      throw newError("storage-failed", `Could not store the model: ${toFailure(error).message}`);
    }
  },

  async delete(path) {
    inMemory.delete(path);
    await (await open())?.delete(keyOf(path));
  },
};

export const host: ModelHost = {
  cache,
  // The HTTP cache would hold a second copy, and could hand back a bad answer for ever.
  fetch: (url, init) => fetch(url, { ...init, cache: "no-store" }),
  hub: () => HUB,
  enableRelaxedSimd() {},
};
