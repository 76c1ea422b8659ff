import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { deleteFolder, folderStore } from "./folder.ts";
import { removeTicket } from "./folder-lock.ts";
import { isWebAddress, urlLocation } from "./layout.ts";
import type { Storage } from "./types.ts";

export const storage: Storage = {
  locate(name) {
    if (isWebAddress(name)) return urlLocation(new URL(name));
    return { kind: "folder", path: resolve(name instanceof URL ? fileURLToPath(name) : name) };
  },
  openFolder: folderStore,
  abandon: (location, owner) =>
    void (location.kind === "folder" && removeTicket(location.path, owner)),
  announce() {},
  delete: async (location) =>
    void (location.kind === "folder" && (await deleteFolder(location.path))),
};
