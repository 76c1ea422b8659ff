import { newError } from "../runtime/errors.ts";
import { forgetRanges } from "./hosted.ts";
import { isBucketAddress, isWebAddress, urlLocation } from "./layout.ts";
import type { Storage } from "./types.ts";

function refuseBucket(): never {
  throw newError(
    "invalid-option",
    "An s3:// address needs Node. A browser opens its https address.",
  );
}

export const storage: Storage = {
  locate(name) {
    if (isWebAddress(name)) return urlLocation(new URL(name));
    if (isBucketAddress(name)) refuseBucket();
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

  openBucket: refuseBucket,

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
      if (location.kind === "url") return resolve(forgetRanges(location.url));
      if (location.kind !== "indexeddb") return resolve();
      const request = indexedDB.deleteDatabase(location.database);
      request.addEventListener("success", () => resolve(storage.announce(location)));
      request.addEventListener("error", () =>
        reject(newError("storage-failed", String(request.error?.message))),
      );
    }),
};
