import { newError } from "../runtime/errors.ts";
import { isWebAddress, urlLocation } from "./layout.ts";
import type { Storage } from "./types.ts";

export const storage: Storage = {
  locate(name) {
    if (isWebAddress(name)) return urlLocation(new URL(name));
    if (!isSecureContext) {
      throw newError(
        "insecure-context",
        "Browsers allow a stored library only on https or localhost.",
      );
    }
    return { kind: "indexeddb", database: `citelet:${String(name)}` };
  },

  openFolder() {
    throw newError("invalid-option", "A library in a folder needs Node.");
  },

  // The browser frees a worker's locks when it ends.
  abandon() {},

  announce(location) {
    if (location.kind !== "indexeddb") return;
    const tabs = new BroadcastChannel(location.database);
    tabs.postMessage("changed");
    tabs.close();
  },

  delete: (location) =>
    new Promise((resolve, reject) => {
      if (location.kind !== "indexeddb") return resolve();
      const request = indexedDB.deleteDatabase(location.database);
      request.addEventListener("success", () => resolve(storage.announce(location)));
      request.addEventListener("error", () =>
        reject(newError("storage-failed", String(request.error?.message))),
      );
    }),
};
