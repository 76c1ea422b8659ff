import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bucketStore, deleteFromBucket } from "./bucket/store.ts";
import { deleteFolder, folderStore } from "./folder.ts";
import { removeTicket } from "./folder-lock.ts";
import { isBucketAddress, isWebAddress, urlLocation } from "./layout.ts";
import type { Storage } from "./types.ts";

export const storage: Storage = {
  locate(name) {
    if (isWebAddress(name)) return urlLocation(new URL(name));
    if (isBucketAddress(name)) return { kind: "bucket", url: String(name).replace(/\/*$/, "/") };
    return { kind: "folder", path: resolve(name instanceof URL ? fileURLToPath(name) : name) };
  },
  openFolder: folderStore,
  openBucket: bucketStore,
  abandon: (location, owner) =>
    void (location.kind === "folder" && removeTicket(location.path, owner)),
  announce() {},
  async delete(location) {
    if (location.kind === "folder") await deleteFolder(location.path);
    if (location.kind === "bucket") await deleteFromBucket(location.url);
  },
};
